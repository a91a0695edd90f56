"""What the networks should answer for each label of each language."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from phonoscope.columns import FORECAST_MANNERS, FORECAST_PLACES
from phonoscope.phonology import FEATURES, Phone, parse_phone

from .goals import Goals

SILENCE, UNKNOWN = 0, 1  # The first two kinds; each (language, phone) follows.
NOT_KNOWN = -1
MIN_PHONE_EXAMPLES = 10
MIN_MARKED_EXAMPLES = 60


def phone_classes(phone: Phone) -> list[str]:
    """The classes that it could count as, finest first: with aspiration, length or nasality, then without."""
    if "diphthong" in phone.traits:
        return [next(letter for letter in phone.base if parse_phone(letter).is_vowel)]
    letters = phone.base + "\u032f" * ("non_syllabic" in phone.traits)
    if phone.is_vowel:
        quality = "\u0303" * ("nasalised" in phone.traits)
    else:
        quality = ("ʱ" if "voiced" in phone.features else "ʰ") * ("aspirated" in phone.features)
    return list(
        dict.fromkeys([letters + quality + "ː" * ("long" in phone.traits), letters + quality, letters])
    )


def common_phones(counts: Mapping[tuple[str, Phone], int]) -> tuple[str, ...]:
    """The classes with enough examples, after silence."""
    totals: Counter[str] = Counter()
    for (_, phone), count in counts.items():
        totals.update(dict.fromkeys(phone_classes(phone)[:1], count))
        totals.update(dict.fromkeys(phone_classes(phone)[1:][-1:], count))
    plain = {phone_classes(phone)[-1] for _, phone in counts}
    needed = {name: MIN_PHONE_EXAMPLES if name in plain else MIN_MARKED_EXAMPLES for name in totals}
    return ("", *sorted(name for name, total in totals.items() if total >= needed[name]))


def one_hot(classes: np.ndarray, count: int) -> np.ndarray:
    """With a row of zeros where the class is not known."""
    return np.eye(count, dtype=np.float32)[classes] * (classes != NOT_KNOWN)[:, None]


@dataclass(frozen=True)
class Targets:
    """Arrays with a row for each kind of segment."""

    features: np.ndarray  # [kinds, features], 0 or 1
    known: np.ndarray  # [kinds, features], 0 where the label doesn't tell
    phone: np.ndarray  # Its class, or NOT_KNOWN. So too the next four.
    is_consonant: np.ndarray
    place: np.ndarray
    manner: np.ndarray
    is_vowel: np.ndarray
    is_stop: np.ndarray
    is_sonorant: np.ndarray
    is_voiced: np.ndarray
    can_be_held: np.ndarray
    weight: np.ndarray  # Greater for rare sounds.
    may_be: np.ndarray  # [kinds, classes], 1 for its class and those that differ in doubtful features alone.
    class_features: np.ndarray  # [classes, features]
    class_tells: np.ndarray  # [features], 1 where the class settles the feature.


def make_targets(
    counts: Mapping[tuple[str, Phone], int], features: Sequence[str], classes: Sequence[str], goals: Goals
) -> Targets:
    """A column that is neither built in nor among the contrasts is left untaught."""
    phones, contrasts = [phone for _, phone in counts], goals.defined_contrasts()
    tells_aspiration = {language for language, phone in counts if "aspirated" in phone.features}
    tells_aspiration.update(goals.unaspirated)
    class_phones = [parse_phone(name) for name in classes[1:]]

    def has(phone: Phone, feature: str) -> bool:
        return bool(contrasts[feature].classify(phone)) if feature in contrasts else feature in phone.features

    def doubted(language: str, phone: Phone) -> set[str]:
        listed = goals.doubtful.get(language, {})
        found = {name for name, labels in listed.items() if phone in map(parse_phone, labels.split())}
        if language not in tells_aspiration and "stop" in phone.features:
            found.add("aspirated")
        return found

    def may_be(index: int, doubts: set[str]) -> list[bool]:
        if index == NOT_KNOWN:
            return [False] * len(classes)
        own = class_phones[index - 1]
        return [False] + [
            other == own
            or (set() < own.features ^ other.features <= doubts and "long" not in own.traits ^ other.traits)
            for other in class_phones
        ]

    def column(silence: object, unknown: object, values: Sequence, dtype: type) -> np.ndarray:
        return np.array([silence, unknown, *values], dtype)

    def index_in(names: Sequence[str], *choices: str | None) -> int:
        return next((names.index(name) for name in choices if name in names), NOT_KNOWN)

    totals: Counter[str] = Counter()
    for (_, phone), count in counts.items():
        totals[phone_classes(phone)[-1]] += count
    typical = sum(total**2 for total in totals.values()) / totals.total()
    speech_only = [feature == "speech" for feature in features]
    taught = [feature in FEATURES or feature in contrasts for feature in features]
    doubts = [doubted(*kind) for kind in counts]
    known = [
        [each and name not in own for name, each in zip(features, taught, strict=True)] for own in doubts
    ]
    own_class = [index_in(classes, *phone_classes(phone)) for phone in phones]
    place = [index_in(FORECAST_PLACES, phone.place) for phone in phones]
    manner = [
        index_in(FORECAST_MANNERS, phone.manner if phone.place in FORECAST_PLACES else None)
        for phone in phones
    ]
    rarity = [min(2.5, (typical / max(1, totals[phone_classes(phone)[-1]])) ** 0.25) for phone in phones]
    truth = [[has(phone, feature) for feature in features] for phone in phones]
    class_truth = [[feature in phone.features for feature in features] for phone in class_phones]
    has_aspirates = any("aspirated" in phone.features for phone in class_phones)
    return Targets(
        features=column([0] * len(features), speech_only, truth, np.float32),
        known=column([1] * len(features), speech_only, known, np.float32),
        phone=column(0, NOT_KNOWN, own_class, np.int32),
        is_consonant=column(0, NOT_KNOWN, [not phone.is_vowel for phone in phones], np.int32),
        place=column(NOT_KNOWN, NOT_KNOWN, place, np.int32),
        manner=column(NOT_KNOWN, NOT_KNOWN, manner, np.int32),
        is_vowel=column(0, NOT_KNOWN, [phone.is_vowel for phone in phones], np.int32),
        is_stop=column(False, False, [phone.manner == "stop" for phone in phones], bool),
        is_sonorant=column(
            False, False, [phone.manner not in ("stop", "fricative") for phone in phones], bool
        ),
        is_voiced=column(False, False, ["voiced" in phone.features for phone in phones], bool),
        can_be_held=column(
            False, False, [not phone.traits & {"stop", "tap", "glide"} for phone in phones], bool
        ),
        weight=column(0.4, 0.4, rarity, np.float32),
        may_be=column(
            [not name for name in classes],
            may_be(NOT_KNOWN, set()),
            [*map(may_be, own_class, doubts)],
            np.float32,
        ),
        class_features=np.array([[0] * len(features), *class_truth], np.float32),
        class_tells=np.array(
            [feature in FEATURES and (has_aspirates or feature != "aspirated") for feature in features],
            np.float32,
        ),
    )
