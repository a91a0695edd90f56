"""The sounds that a model tells apart, and which of them are right for a label."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..phone_distance import letter_distance, marks
from ..phonology import FEATURES, Phone, parse_phone
from .conventions import SILENCE, Conventions, Position

HEIGHTS = ("high", "near_high", "high_mid", "mid", "low_mid", "near_low", "low")
# How the scorer sees a phone, whatever classes the model has.
TRAITS = (*FEATURES[1:], "near_high", "high_mid", "mid", "low_mid", "near_low", "interdental", "labiodental")
TRAITS += ("trill", "tap", "nasalised", "diphthong", "rhoticised")
SILENCE_DISTANCE = 4.0
_MARK_DISTANCE = 0.8
_FEWEST_SHARE = 2e-4  # Of speech. A rarer sound is seldom named even where it is said.
_UNKNOWN_REACH = 0.5  # A label that the model lacks may sound like anything this far past the nearest sound.
_MARKED_REACH = 1.1  # The same, for a mark that it has no class for.
_HEARD_MARKS = {"aspirated", "long", "nasalised", "dentalised", "diphthong", "non_syllabic", "rhoticised"}


@dataclass(frozen=True, eq=False)
class Target:
    """A label among the model's sounds. Arrays are [sounds]."""

    right: np.ndarray  # 1 for the label's own sounds and their ordinary variants.
    own: np.ndarray
    parts: np.ndarray  # [2, sounds] as `right`, for the start and the end of a diphthong.
    distances: np.ndarray
    traits: np.ndarray  # [TRAITS]
    is_known: bool


class Sounds:
    """The classes of a phone head without their length, which durations tell better. The first is silence."""

    def __init__(
        self, classes: tuple[str, ...], shares: tuple[float, ...], confused: tuple[tuple[str, str], ...]
    ) -> None:
        short = [name.replace("ː", "") for name in classes]
        self.names = list(dict.fromkeys(short))
        self.phones = [parse_phone(name) for name in self.names[1:]]
        # [classes, sounds]
        self.of_class = np.eye(len(self.names), dtype=np.float32)[[self.names.index(name) for name in short]]
        self.of_long_class = self.of_class * np.array(["ː" in name for name in classes])[:, None]
        speech_shares = np.array(shares, np.float32) / max(sum(shares[1:]), 1e-9) + 1e-6
        self.shares = speech_shares @ self.of_class
        self.long_shares = speech_shares @ self.of_long_class
        self.traits = np.array([np.zeros(len(TRAITS)), *map(trait_vector, self.phones)], np.float32)
        self._confused = {*confused, *(pair[::-1] for pair in confused)}
        self.target = lru_cache(maxsize=4096)(self._target)

    def _target(self, phone: Phone, conventions: Conventions, position: Position) -> Target:
        parts = _parts(phone)
        distances = np.array(
            [[np.inf, *(distance(part, each) for each in self.phones)] for part in parts], np.float32
        )
        own = distances <= distances.min(1, keepdims=True) + 1e-6
        right = np.array([self._right(part, conventions, position) for part in parts]) | own
        nearest = distances.min(0)
        nearest[0] = SILENCE_DISTANCE
        return Target(
            right.any(0).astype(np.float32),
            own.any(0).astype(np.float32),
            right[[0, -1]].astype(np.float32),
            nearest,
            trait_vector(phone),
            bool(nearest.min() == 0),
        )

    def _right(self, phone: Phone, conventions: Conventions, position: Position) -> np.ndarray:
        variants = conventions.variants(phone.base, position)
        if "trill" not in conventions.contrasts:
            variants += {"r": ["ɾ"], "ɾ": ["r"]}.get(phone.base, [])
        # A mark that the label has must be heard; one that it lacks may be, unless that makes another word.
        free = {
            mark
            for mark, contrast in (("aspirated", "aspiration"), ("nasalised", "nasal_vowels"))
            if contrast not in conventions.contrasts and mark not in phone.traits
        }
        if marks(phone) & {"ejective", "devoiced", "breathy"} or conventions.language == "en":
            free.add("aspirated")
        apart = np.array([distance(phone, each, frozenset(free)) for each in self.phones])
        common = self.shares[1:] >= min(_FEWEST_SHARE, self.shares[1:].max())
        nearest = apart[common].min()
        reach = nearest + _UNKNOWN_REACH if nearest else 0
        if marks(phone) - _HEARD_MARKS:
            reach = max(reach, _MARKED_REACH)
        own = self.names[1 + int(np.argmin([distance(phone, each) for each in self.phones]))]
        right = [
            gap <= reach
            or (own, name) in self._confused
            or (each.base in variants and not _differing_marks(phone, each) - free)
            for gap, name, each in zip(apart, self.names[1:], self.phones, strict=True)
        ]
        return np.array([SILENCE in variants, *right])


sounds_of = lru_cache(maxsize=8)(Sounds)


def distance(first: Phone, second: Phone, free_marks: frozenset[str] = frozenset()) -> float:
    return letter_distance(first, second) + _MARK_DISTANCE * len(_differing_marks(first, second) - free_marks)


def trait_vector(phone: Phone) -> np.ndarray:
    return np.array([name in phone.traits for name in TRAITS], np.float32)


def _differing_marks(first: Phone, second: Phone) -> frozenset[str]:
    return (first.traits ^ second.traits) & {"aspirated", "nasalised"}


def _parts(phone: Phone) -> list[Phone]:
    if "diphthong" in phone.traits:
        return [*map(parse_phone, phone.base)]
    if "rhoticised" in phone.traits:
        return [phone, parse_phone("ɹ")]
    if "prenasalised" in phone.traits:
        return [parse_phone(phone.base[0]), parse_phone(phone.base[1:])]
    return [phone]
