"""Vowels' mean formants and trajectories, measured with Praat or with Phonoscope's own tracker."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import parselmouth

from phonoscope.formats.audio import read_speech
from phonoscope.progress import track
from phonoscope.timing import HOP_S, SAMPLE_RATE, frame_times
from phonoscope.voice.tracker import measure_voice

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


def measure_vowels(recordings: Sequence[Recording], vowels: pd.DataFrame, tracker: Tracker) -> pd.DataFrame:
    """The vowels with MEANS and TRAJECTORIES in Hz added: NaN for one in which no frame has all three."""
    measured = np.full((len(vowels), len(MEANS) + len(TRAJECTORIES)), np.nan)
    spans_s = vowels[["start", "end"]].to_numpy()
    shares = np.array(TRAJECTORY_PERCENTS) / 100
    for index, rows in track(vowels.groupby("recording").indices.items(), "Measuring formants"):
        formants = tracker(recordings[index])
        formants = formants[np.isfinite(formants).all(axis=1)]
        for row, (first, last) in zip(rows, np.searchsorted(formants[:, 0], spans_s[rows]), strict=True):
            if first < last:
                times_s, *tracks = formants[first:last].T
                start_s, end_s = spans_s[row]
                points = [np.interp(start_s + shares * (end_s - start_s), times_s, hertz) for hertz in tracks]
                measured[row] = np.concatenate([np.mean(tracks, axis=1), *points])
    return vowels.assign(**dict(zip(MEANS + TRAJECTORIES, measured.T, strict=True)))
