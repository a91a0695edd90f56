"""A row for each phone, with what the frames measured during it."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from .columns import NOT_FEATURES
from .frames import Frames
from .phonology import is_silence
from .timing import FRAME_S

OUTSIDE = "outside the recording"


class Labelled(Protocol):
    @property
    def label(self) -> str: ...
    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float: ...


@dataclass(frozen=True)
class Difference:
    feature: str
    heard: bool  # True if it was heard and not expected; False if it was expected and not heard.
    probability: float  # Of what was heard.

    def __str__(self) -> str:
        return f"{'heard' if self.heard else 'not'} {self.feature}, {self.probability:.2f}"


@dataclass(frozen=True)
class PhoneScore:
    """Times are in seconds. Hertz and features are from the phone's middle half, and else NaN."""

    label: str
    start: float
    end: float
    duration: float
    f0: float
    f1: float
    f2: float
    f3: float
    features: dict[str, float]
    differences: tuple[Difference, ...]
    note: str  # What it sounded like and what to change, or why it could not be judged. Empty if all is well.
    speaker: str = ""  # These two are passed on from phones that have them.
    word: str = ""
    score: float = np.nan  # From 0 to 1.
    heard: str = ""  # The label itself if all is well, and empty if it was left out.

    def __str__(self) -> str:
        return f"{self.label}: {self.note or 'as expected'}"


def measure_phones(frames: Frames, phones: Iterable[Labelled]) -> list[PhoneScore]:
    """A row for each phone that is not silence, as yet with no verdict."""
    spoken = [phone for phone in phones if not is_silence(phone.label)]
    times = np.ascontiguousarray(frames["time"])
    names = [name for name in frames.columns if name not in NOT_FEATURES]
    features = frames.table[:, [frames.columns.index(name) for name in names]]
    scores = []
    for phone in spoken:
        middle = middle_frames(times, phone.start, phone.end)
        f0, f1, f2, f3 = [
            _median(frames[name][middle]) if name in frames else np.nan for name in ("f0", "f1", "f2", "f3")
        ]
        means, note = dict.fromkeys(names, np.nan), OUTSIDE
        if middle.stop > middle.start:
            means, note = dict(zip(names, features[middle].mean(0).tolist(), strict=True)), ""
        duration = round(phone.end - phone.start, 6)
        place = phone.label, phone.start, phone.end, duration
        speaker, word = getattr(phone, "speaker", ""), getattr(phone, "word", "")
        scores.append(PhoneScore(*place, f0, f1, f2, f3, means, (), note, speaker, word))
    return scores


def score_as_they_come(pieces: Iterable[Frames], phones: Iterable[Labelled]) -> Iterator[PhoneScore]:
    """As `measure_phones`, keeping only the frames that are still needed. Phones are in order of start."""
    waiting = deque(phones)
    kept: list[Frames] = []
    for piece in pieces:
        frames = Frames.concatenate([*kept, piece])
        ready = []
        while len(frames) and waiting and waiting[0].end <= frames["time"][-1] - FRAME_S:
            ready.append(waiting.popleft())
        yield from measure_phones(frames, ready)
        needed_s = waiting[0].start - 2 * FRAME_S if waiting else np.inf
        kept = [Frames(frames.columns, frames.table[frames["time"] >= needed_s], [])]
    yield from measure_phones(kept[0], waiting)


def middle_frames(times: np.ndarray, start_s: float, end_s: float) -> slice:
    """The frames in the middle half of an interval, or else the nearest one; none if it is outside them."""
    if not len(times) or start_s > times[-1] + FRAME_S or end_s < times[0] - FRAME_S:
        return slice(0, 0)
    centre, reach = (start_s + end_s) / 2, (end_s - start_s) / 4
    first, last = int(times.searchsorted(centre - reach)), int(times.searchsorted(centre + reach, "right"))
    if first < last:
        return slice(first, last)
    nearest = min(max(first - 1, 0), min(first, len(times) - 1), key=lambda index: abs(times[index] - centre))
    return slice(nearest, nearest + 1)


def _median(values: np.ndarray) -> float:
    known = np.sort(values[~np.isnan(values)])
    return float(known[(len(known) - 1) // 2] + known[len(known) // 2]) / 2 if len(known) else np.nan
