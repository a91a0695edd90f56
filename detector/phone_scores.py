"""What was heard during each phone, and how that differs from what its label says."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from .columns import NOT_FEATURES
from .errors import LabelError
from .frames import Frames
from .phonology import FEATURES, Phone, is_silence, parse_phone
from .timing import FRAME_S

# A feature that the label lacks is reported from this mean probability up...
HEARD_PROBABILITY = 0.75
# ...and one that it has, below this. Voicing spills in from the vowels on both sides, so it has a higher bar.
MISSED_PROBABILITY = 0.04
MISSED_PROBABILITIES = {"voiced": 0.2}
# These follow from other features, which say the same more plainly.
_IMPLIED = {"anterior", "high_specified"}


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
    """Times are in seconds. The rest is from the phone's middle half, and NaN where there is none."""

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
    note: str  # The differences in words, or why the phone could not be judged. Empty if all is well.
    speaker: str = ""  # These two are passed on from phones that have them.
    word: str = ""

    def __str__(self) -> str:
        return f"{self.label}: {self.note or 'as expected'}"


def score_phones(frames: Frames, phones: Iterable[Labelled]) -> list[PhoneScore]:
    """A row for each phone that is not silence. A phone is anything with `label`, `start` and `end`."""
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
        differences: tuple[Difference, ...] = ()
        means, note = dict.fromkeys(names, np.nan), "outside the recording"
        if middle.stop > middle.start:
            means = dict(zip(names, features[middle].mean(0).tolist(), strict=True))
            try:
                differences = _differences(parse_phone(phone.label), means)
                note = "; ".join(map(str, differences))
            except LabelError:
                note = "label not understood"
        duration = round(phone.end - phone.start, 6)
        place = phone.label, phone.start, phone.end, duration
        speaker, word = getattr(phone, "speaker", ""), getattr(phone, "word", "")
        scores.append(PhoneScore(*place, f0, f1, f2, f3, means, differences, note, speaker, word))
    return scores


def score_as_they_come(pieces: Iterable[Frames], phones: Iterable[Labelled]) -> Iterator[PhoneScore]:
    """As `score_phones`, keeping only the frames that are still needed. Phones are in order of start."""
    waiting = deque(phones)
    kept: list[Frames] = []
    for piece in pieces:
        frames = Frames.concatenate([*kept, piece])
        ready = []
        while len(frames) and waiting and waiting[0].end <= frames["time"][-1] - FRAME_S:
            ready.append(waiting.popleft())
        yield from score_phones(frames, ready)
        needed_s = waiting[0].start - 2 * FRAME_S if waiting else np.inf
        kept = [Frames(frames.columns, frames.table[frames["time"] >= needed_s], [])]
    yield from score_phones(kept[0], waiting)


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


def _differences(phone: Phone, means: dict[str, float]) -> tuple[Difference, ...]:
    """What was heard in its place comes first, as it tells the speaker more."""
    found = []
    for feature, mean in means.items():
        if feature not in FEATURES or feature in _IMPLIED:
            continue
        if feature not in phone.features and mean >= HEARD_PROBABILITY:
            found.append(Difference(feature, True, mean))
        elif feature in phone.features and mean < MISSED_PROBABILITIES.get(feature, MISSED_PROBABILITY):
            found.append(Difference(feature, False, 1 - mean))
    silent = [each for each in found if each.feature == "speech"]
    return tuple(silent or sorted(found, key=lambda each: (not each.heard, -each.probability)))
