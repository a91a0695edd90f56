"""Stretches of recordings, cut out as WAV files to listen to."""

import os
import re
import wave
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phonoscope.errors import OutputError, SettingsError
from phonoscope.formats.audio import AudioFile
from phonoscope.results import Results

from .jobs import Job, file_name
from .runner import Batch, Report

MARGIN_S = 0.25  # A phone by itself is too short to be recognised.
_CLIP_NAME = re.compile(r"\d{4,}_.*_\d+\.\d\ds\.wav")


class Clip(NamedTuple):
    start: float
    end: float
    channel: int | None
    path: str


@dataclass(frozen=True, slots=True)
class _ClipJob(Job):
    clips: tuple[Clip, ...] = ()


def clip_name(rank: int, job: Job, start_s: float) -> str:
    """The rank comes first, so that a player takes the best first."""
    return f"{rank:04}_{file_name(job.stem.as_posix())}_{max(0, start_s):.2f}s.wav"


def prepare_clips(batch: Batch, folder: Path) -> None:
    """Refuses what would fail after the search, and takes an earlier search's clips out of the batch."""
    if os.path.isfile(folder):  # noqa: PTH113
        raise OutputError(f"{folder}: is a file, and --clips needs a folder")
    for job in batch.jobs:
        if os.path.exists(job.source) and job.source.is_fifo():  # noqa: PTH110
            raise SettingsError(f"{job.source}: is a pipe, and --clips needs a file to read again")
    batch.jobs = [
        job
        for job in batch.jobs
        if not (_CLIP_NAME.fullmatch(job.source.name) and job.source.parent.resolve() == folder.resolve())
    ]


def cut_clips(batch: Batch, results: Results, clips: Mapping[Job, list[Clip]]) -> int:
    """Returns how many were written."""
    batch.protect_inputs(Path(clip.path) for own in clips.values() for clip in own)
    batch.jobs = [
        _ClipJob(job.source, job.place, job.stem, job.size, clips=tuple(own)) for job, own in clips.items()
    ]
    counts: list[int] = []
    batch.run(partial(_cut, results), lambda _, count: counts.append(count))
    if sum(counts) < sum(map(len, clips.values())):
        batch.status = 1
    return sum(counts)


def _cut(results: Results, job: Job, report: Report) -> int:
    assert isinstance(job, _ClipJob)
    channels = {clip.channel for clip in job.clips}
    count, faults = 0, []
    for channel in channels:
        own = sorted(clip for clip in job.clips if clip.channel == channel)
        with AudioFile(job.source, channel, full_band=True) as audio:
            for clip, samples in _excerpts(report.blocks(audio, 1 / len(channels)), audio.sample_rate, own):
                try:
                    _write(results, clip.path, samples, audio.sample_rate)
                    count += 1
                except OutputError as error:
                    faults.append(str(error))
    if faults:
        report.messages.append(faults[0] + f" (and {len(faults) - 1} more clips)" * (len(faults) > 1))
    return count


def _excerpts(
    blocks: Iterable[np.ndarray], rate: int, clips: list[Clip]
) -> Iterator[tuple[Clip, np.ndarray]]:
    """Clips are in order of start. Only the audio that the next one needs is held."""
    waiting = deque(
        (max(0, round((clip.start - MARGIN_S) * rate)), max(0, round((clip.end + MARGIN_S) * rate)), clip)
        for clip in clips
    )
    held, offset = np.zeros(0, np.float32), 0
    for block in blocks:
        held = np.concatenate([held, block])
        while waiting and waiting[0][1] <= offset + len(held):
            first, last, clip = waiting.popleft()
            yield clip, held[first - offset : last - offset]
        if not waiting:
            return
        dropped = min(len(held), waiting[0][0] - offset)
        held, offset = held[dropped:], offset + dropped
    for first, last, clip in waiting:
        yield clip, held[first - offset : last - offset]


def _write(results: Results, path: str, samples: np.ndarray, rate: int) -> None:
    scale = 32768 / np.abs(samples).max(initial=1)  # floats may lie past full scale
    with results.write(path, "wb") as file, wave.Wave_write(file) as writer:
        writer.setparams((1, 2, rate, len(samples), "NONE", "PCM"))
        writer.writeframes(np.rint(samples * scale).clip(max=32767).astype(np.int16).tobytes())
