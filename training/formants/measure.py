"""Vowels' mean formants and trajectories, measured with Praat or with Phonoscope's own tracker."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import parselmouth

from phonoscope.formats.audio import read_speech
from phonoscope.timing import HOP_S, SAMPLE_RATE, frame_times
from phonoscope.voice.tracker import measure_voice
from phonoscope.voice.trajectories import complete_frames, frames_within, trajectories
from phonoscope.workers import Advance, run_jobs

from ..cache import cached_array, digest
from ..corpora.corpus import Recording

MEANS = ["f1", "f2", "f3"]
TRAJECTORY_PERCENTS = (5, 20, 35, 50, 65, 80, 95)
TRAJECTORIES = [f"{formant}_{percent}" for formant in MEANS for percent in TRAJECTORY_PERCENTS]
# Praat's manual: its default suits women, and men need this one.
MALE_CEILING_HZ, DEFAULT_CEILING_HZ = 5000.0, 5500.0
PRAAT_WINDOW_S = 0.05

# A recording -> [frames, 4]: time in seconds, then F1-F3 in Hz, NaN where there is none.
Tracker = Callable[[Recording], np.ndarray]


def trajectory_columns(vowels: pd.DataFrame) -> list[str]:
    """Those like `f3_80`, a formant at a point of the vowel, by formant and then by point."""
    columns = [column for column in vowels.columns if re.fullmatch(r"f[123]_\d+", column)]
    return sorted(columns, key=lambda column: (column[:2], int(column[3:])))


def phonoscope_track(recording: Recording) -> np.ndarray:
    voice = measure_voice(read_speech(recording.audio))
    return np.column_stack([frame_times(len(voice)), voice[:, 1:]])


def praat_track(recording: Recording, cache: Path | None = None) -> np.ndarray:
    """Burg's method with Praat's defaults. Tracks in the folder `cache` are found by the audio's content."""
    ceiling_hz = MALE_CEILING_HZ if recording.sex == "m" else DEFAULT_CEILING_HZ
    if cache is None:
        return _burg(recording.audio, ceiling_hz)
    name = digest(recording.audio, ceiling_hz, parselmouth.PRAAT_VERSION)
    return np.load(cached_array(cache, name, lambda: _burg(recording.audio, ceiling_hz)))


def _burg(audio: Path, ceiling_hz: float) -> np.ndarray:
    samples = read_speech(audio)
    if len(samples) <= PRAAT_WINDOW_S * SAMPLE_RATE:
        return np.empty((0, 4))
    formant = parselmouth.Sound(samples, SAMPLE_RATE).to_formant_burg(HOP_S, maximum_formant=ceiling_hz)
    hertz = np.array([parselmouth.praat.call(formant, "To Matrix", number).values[0] for number in (1, 2, 3)])
    return np.column_stack([formant.xs(), np.where(hertz > 0, hertz, np.nan).T])


class _RecordedVowels(NamedTuple):
    recording: Recording
    spans_s: np.ndarray  # [vowels, 2]
    size: int  # of the audio, in bytes


def measure_vowels(
    recordings: Sequence[Recording], vowels: pd.DataFrame, tracker: Tracker, worker_count: int = 1
) -> pd.DataFrame:
    """The vowels with MEANS and TRAJECTORIES in Hz added: NaN for one in which no frame has all three."""
    measured = np.empty((len(vowels), len(MEANS + TRAJECTORIES)))
    spans_s, rows_by_recording = vowels[["start", "end"]].to_numpy(), vowels.groupby("recording").indices
    jobs = [
        _RecordedVowels(recordings[index], spans_s[rows], recordings[index].audio.stat().st_size)
        for index, rows in rows_by_recording.items()
    ]
    with run_jobs(partial(_measure, tracker), jobs, worker_count, "Measuring formants") as outcomes:
        for rows, hertz in zip(rows_by_recording.values(), outcomes, strict=True):
            measured[rows] = hertz
    return vowels.assign(**dict(zip(MEANS + TRAJECTORIES, measured.T, strict=True)))


def _measure(tracker: Tracker, job: _RecordedVowels, advance: Advance) -> np.ndarray:
    track = complete_frames(tracker(job.recording))
    measured = np.full((len(job.spans_s), len(MEANS + TRAJECTORIES)), np.nan)
    for row, (start_s, end_s) in enumerate(job.spans_s):
        if len(frames := frames_within(track, start_s, end_s)):
            points = trajectories(frames, start_s, end_s, TRAJECTORY_PERCENTS)
            measured[row] = np.concatenate([np.mean([*frames.T[1:]], axis=1), *points])
    advance(job.size)
    return measured
