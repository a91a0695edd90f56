"""Frames of vowels, each with what came next."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from phonoscope.front_end.bands import BANDS
from phonoscope.front_end.movements import CHANNELS, HISTORY_FRAMES, fill_windows
from phonoscope.timing import FRAME_S, HOP_S

from ..data.examples import Augmenter, Example
from ..data.targets import UNKNOWN, Targets
from ..live.teacher.head import TeacherTargets, teacher_rows

FRAME_END_FRAMES = FRAME_S / 2 / HOP_S  # From a frame's centre to its end.
# A vowel says most about the next consonant near its end, so fewer of its earlier frames are drawn.
_NEAR_FRAMES = 7
_FAR_SHARE, _AFTER_SHARE, _OTHER_SHARE = 0.3, 0.5, 0.04


class Batch(NamedTuple):
    """Arrays with a row for each frame."""

    windows: np.ndarray
    in_time: np.ndarray  # Whether the frame ends within a vowel.
    following: np.ndarray  # The kind after that vowel, or after the one that has just ended; else UNKNOWN.
    teacher_rows: np.ndarray  # Of its middle.


def windows_at(inputs: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Before the first frame there are zeros, as in a stream."""
    windows = np.empty((len(frames), BANDS, CHANNELS), np.float32)
    fill_windows(np.pad(inputs, ((HISTORY_FRAMES, 0), (0, 0))), frames + HISTORY_FRAMES, windows)
    return windows


class Batches(Sequence[Batch]):
    """Windows are six times the size of the inputs, so a batch's are made only when it is read."""

    def __init__(
        self,
        augmenter: Augmenter,
        targets: Targets,
        teacher: TeacherTargets | None,
        rng: np.random.Generator,
        count: int,
        size: int,
    ) -> None:
        drawn, chosen, total, rows = [], [], 0, 0
        while total < count * size:
            drawn.append(augmenter.draw(rng))
            labels = drawn[-1].labels
            in_vowel = targets.is_vowel[labels.kind] == 1
            shares = np.where(labels.frames_left < _NEAR_FRAMES, 1, _FAR_SHARE)
            shares = np.where(in_vowel, shares, np.where(_just_after(in_vowel), _AFTER_SHARE, _OTHER_SHARE))
            chosen.append(rows + np.flatnonzero(rng.random(len(shares)) < shares))
            total, rows = total + len(chosen[-1]), rows + len(shares)
        joined = Example.join(drawn)
        self._inputs, self._labels = np.pad(joined.rows, ((HISTORY_FRAMES, 0), (0, 0))), joined.labels
        self._frames = rng.permutation(np.concatenate(chosen))[: count * size].reshape(count, size)
        self._in_vowel, self._teacher = targets.is_vowel[joined.labels.kind] == 1, teacher
        self._after = _just_after(self._in_vowel)

    def __len__(self) -> int:
        return len(self._frames)

    def __getitem__(self, index: Any) -> Any:
        frames, labels = self._frames[index], self._labels
        windows = np.empty((len(frames), BANDS, CHANNELS), np.float32)
        fill_windows(self._inputs, frames + HISTORY_FRAMES, windows)
        in_vowel, last = self._in_vowel[frames], frames - self._after[frames]
        following = np.where(self._in_vowel[last], labels.following[last], UNKNOWN).astype(np.int32)
        taught = teacher_rows(self._teacher, np.where(following != UNKNOWN, labels.following_s[last], -1))
        in_time = in_vowel * np.clip(labels.frames_left[frames] - FRAME_END_FRAMES + 0.5, 0, 1)
        return Batch(windows, in_time.astype(np.float32), following, taught)


def _just_after(in_vowel: np.ndarray) -> np.ndarray:
    return np.append(False, in_vowel[:-1]) & ~in_vowel
