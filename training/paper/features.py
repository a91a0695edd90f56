"""MFCC frames on disk, computed once and named by the audio's content.

Recordings share files, so that a training set comes from a few mapped files and not from thousands. A file
ends where a recording's digest says so; adding or changing a recording thus recomputes only its own file.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

import msgspec
import numpy as np

from phonoscope.errors import AudioError
from phonoscope.files import atomic_write
from phonoscope.formats.audio import read_speech
from phonoscope.front_end.mfcc import COEFFICIENTS, mfcc_with_deltas
from phonoscope.timing import SAMPLE_RATE

from ..cache import content_digest, digest
from ..corpora.corpus import Recording

MEAN_SHARD_RECORDINGS = 128
MAX_SHARD_AUDIO_BYTES = 256 << 20


@dataclass(frozen=True)
class Shard:
    """The frames of some recordings of one language, end to end."""

    path: Path
    recordings: tuple[Recording, ...]

    @property
    def is_computed(self) -> bool:
        """Sizes are checked, since a power cut can leave a file with its name but not its content."""
        try:
            frames = sum(count for count in self.contents() if isinstance(count, int))
            return self.path.stat().st_size == frames * COEFFICIENTS * 4
        except (FileNotFoundError, msgspec.DecodeError):
            return False

    @property
    def cost(self) -> float:
        return sum(recording.audio.stat().st_size for recording in self.recordings)

    def run(self) -> None:
        contents: list[int | str] = []
        with atomic_write(self.path, "wb") as file:
            for recording in self.recordings:
                try:
                    frames = mfcc_with_deltas(read_speech(recording.audio))
                except AudioError as error:
                    contents.append(str(error).removeprefix(f"{recording.audio}: "))
                else:
                    file.write(frames.astype("<f4").tobytes())
                    contents.append(len(frames))
        with atomic_write(self.path.with_suffix(".json"), "wb") as file:
            file.write(msgspec.json.encode(contents))

    def contents(self) -> list[int | str]:
        """For each recording its number of frames, or why it can't be read."""
        return msgspec.json.decode(self.path.with_suffix(".json").read_bytes(), type=list[int | str])


def plan_shards(recordings: Iterable[Recording], folder: Path) -> list[Shard]:
    """Each sex has its own, so that a run on one sex shares them with a run on both."""
    shards = []
    ordered = sorted(recordings, key=lambda recording: (recording.language, recording.sex, recording.audio))
    for _, group in groupby(ordered, lambda recording: (recording.language, recording.sex)):
        members, digests, size = [], [], 0
        for recording in (group_recordings := list(group)):
            members.append(recording)
            digests.append(content_digest(recording.audio))
            size += recording.audio.stat().st_size
            is_boundary = int(digests[-1], 16) % MEAN_SHARD_RECORDINGS == 0
            if is_boundary or size > MAX_SHARD_AUDIO_BYTES or recording is group_recordings[-1]:
                shards.append(Shard(folder / f"{digest(_front_end(), digests)}.f32", tuple(members)))
                members, digests, size = [], [], 0
    return shards


class MappedShards(Sequence[np.ndarray]):
    """Maps a file only while it is read, so that neither memory nor open files grow with the corpus."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths = paths

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, index: int) -> np.ndarray:  # type: ignore[override]
        return np.asarray(np.memmap(self.paths[index], "<f4", "r")).reshape(-1, COEFFICIENTS)


@cache
def _front_end() -> list[float]:
    """What the front end makes of a chirp, which stands for all of its settings.

    It is rounded, so that machines which differ in the last bits can share a cache.
    """
    time_s = np.arange(SAMPLE_RATE // 4) / SAMPLE_RATE
    frames = mfcc_with_deltas((np.sin(9e4 * time_s**2) ** 3 * (time_s > 0.05)).astype(np.float32))
    return [len(frames), *np.round(np.abs(frames).mean(axis=0, dtype=float), 1).tolist()]
