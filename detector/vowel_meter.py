"""The vowels among a speaker's phones, each with its neighbours, its pitch and its formants."""

import re
import unicodedata
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from .errors import LabelError
from .frames import Frames
from .phone_scores import Labelled
from .phonology import is_arpabet, is_unknown_word, parse_phone
from .transcription.search import MAX_GAP_S
from .voice.trajectories import complete_frames, frames_within, trajectories

PERCENTS = (20, 35, 50, 65, 80)
MIDDLE = PERCENTS.index(50)
REACH_S = 0.02  # A point that is further from any voiced frame would be a guess.
_KEPT_S = 60.0  # A phone that is heard is named only after its end.
# Stress marks, and tones as digits, bars or accents.
_PROSODY = re.compile("[ˈˌ0-9⁰¹²³⁴-⁹˥-˩\u0300-\u0302\u0304\u030b\u030c\u030f\u1dc4-\u1dc9]")


class Vowel(NamedTuple):
    """`before` and `after` are empty at a pause. Only a vowel that was transcribed has a `confidence`."""

    label: str
    word: str
    before: str
    after: str
    start: float
    end: float
    confidence: float


@dataclass(frozen=True, slots=True)
class MeasuredVowels:
    """Hz are to one decimal, and NaN where there is no voice."""

    vowels: list[Vowel]
    f0: np.ndarray  # [vowels]
    formants: np.ndarray  # [vowels, F1 to F3, PERCENTS]
    is_overlapped: np.ndarray  # [vowels]: somebody else is speaking too


@lru_cache(maxsize=4096)
def vowel_and_stress(label: str) -> tuple[str, str]:
    """`AY1` is `AY` and 1; `ˌa˥` is `a` and 2. The stress is empty where the label doesn't give it."""
    vowel = unicodedata.normalize("NFC", _PROSODY.sub("", unicodedata.normalize("NFD", label)))
    if is_arpabet(label):
        return vowel, label[len(vowel) :]
    return vowel, "1" if "ˈ" in label else "2" if "ˌ" in label else ""


def find_vowels(phones: Iterable[Labelled], not_understood: Counter[str]) -> Iterator[Vowel]:
    """In one speaker's phones, in order of time and without silence. Labels that are no phone are counted."""
    before = ""
    for phone, following in pairwise(chain(phones, [None])):
        assert phone is not None
        after = following.label if following and following.start - phone.end <= MAX_GAP_S else ""
        try:
            if not is_unknown_word(phone.label) and parse_phone(phone.label).is_vowel:
                word, confidence = getattr(phone, "word", ""), getattr(phone, "confidence", np.nan)
                yield Vowel(phone.label, word, before, after, phone.start, phone.end, confidence)
        except LabelError:
            not_understood[phone.label] += 1
        before = phone.label if after else ""


class VowelMeter:
    """Measures vowels as a stream's frames pass, which have `time` and the voice's columns, in that order.

    The vowels are those of `phones`, or else those that the stream hears.
    """

    def __init__(self, phones: Sequence[Labelled] | None = None) -> None:
        self.not_understood: Counter[str] = Counter()
        self._is_listening = phones is None
        self._vowels = list(find_vowels(phones or [], self.not_understood))
        self._waiting: deque[Labelled] = deque(self._vowels)
        self._heard: list[Labelled] = []
        self._track = np.zeros((0, 5))
        self._hertz = bytearray()  # f0 and the formants of each vowel in turn

    def push(self, frames: Frames) -> None:
        if self._is_listening:
            self._heard += frames.phones
            self._waiting += (phone for phone in frames.phones if parse_phone(phone.label).is_vowel)
        if len(frames):
            reached_s = frames["time"][-1]
            self._track = np.concatenate([self._track, complete_frames(frames.table)])
            self._measure_until(reached_s)
            needed_s = min(reached_s - _KEPT_S, self._waiting[0].start if self._waiting else np.inf)
            self._track = frames_within(self._track, needed_s, np.inf)

    def finish(self, other_voices: Iterable[Labelled] = ()) -> MeasuredVowels:
        """`other_voices` are the phones of those who are heard on the same channel."""
        self._measure_until(np.inf)
        vowels = self._vowels or list(find_vowels(self._heard, self.not_understood))
        hertz = np.frombuffer(self._hertz).reshape(len(vowels), 1 + 3 * len(PERCENTS)).round(1)
        formants = hertz[:, 1:].reshape(len(vowels), 3, len(PERCENTS))
        return MeasuredVowels(vowels, hertz[:, 0], formants, _overlapped(vowels, other_voices))

    def _measure_until(self, reached_s: float) -> None:
        while self._waiting and self._waiting[0].end <= reached_s:
            vowel = self._waiting.popleft()
            hertz = np.full(1 + 3 * len(PERCENTS), np.nan)
            if len(frames := frames_within(self._track, vowel.start, vowel.end)):
                hertz[0] = median(frames[:, 1].tolist())
                hertz[1:] = trajectories(frames, vowel.start, vowel.end, PERCENTS, REACH_S)[1:].ravel()
            self._hertz += hertz.tobytes()


def _overlapped(vowels: Sequence[Vowel], other_voices: Iterable[Labelled]) -> np.ndarray:
    """Whether another voice is heard between each vowel's first and last point."""
    starts_s, ends_s = np.array(
        [(-np.inf, -np.inf), *sorted((each.start, each.end) for each in other_voices)]
    ).T
    spans_s = np.array([(vowel.start, vowel.end) for vowel in vowels]).reshape(-1, 2)
    first_s, last_s = (spans_s[:, :1] + np.diff(spans_s) * [PERCENTS[0] / 100, PERCENTS[-1] / 100]).T
    return np.maximum.accumulate(ends_s)[starts_s.searchsorted(last_s) - 1] > first_s
