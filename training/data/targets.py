"""What the network should answer for each label of each language."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from phonoscope.columns import FORECAST_MANNERS, FORECAST_PLACES
from phonoscope.contrasts import Contrast
from phonoscope.phonology import FEATURES, Phone, parse_phone

SILENCE, UNKNOWN = 0, 1  # The first two kinds; each (language, phone) follows.
NOT_KNOWN = -1
MIN_PHONE_EXAMPLES = 20


def phone_class(phone: Phone) -> str:
    """Phones are told apart by their letters; length and secondary marks are left to the features."""
    if "diphthong" in phone.traits:
        return next(letter for letter in phone.base if parse_phone(letter).is_vowel)
    return phone.base + "\u032f" * ("non_syllabic" in phone.traits)


def common_phones(counts: Mapping[tuple[str, Phone], int]) -> tuple[str, ...]:
    """The classes with enough examples, after silence."""
    totals: Counter[str] = Counter()
    for (_, phone), count in counts.items():
        totals[phone_class(phone)] += count
    return ("", *sorted(name for name, total in totals.items() if total >= MIN_PHONE_EXAMPLES))


@dataclass(frozen=True)
class Targets:
    """Arrays with a row for each kind of segment."""

    features: np.ndarray  # [kinds, features], 0 or 1
    known: np.ndarray  # [kinds, features], 0 where the label doesn't tell
    phone: np.ndarray  # Its class, or NOT_KNOWN. So too the next three.
    is_consonant: np.ndarray
    place: np.ndarray
    manner: np.ndarray
    is_vowel: np.ndarray
    is_stop: np.ndarray
    can_be_held: np.ndarray
    weight: np.ndarray  # Greater for rare sounds.
    may_be: np.ndarray  # [kinds, classes], 1 for its class and those that differ in doubtful features alone.
    class_features: np.ndarray  # [classes, features]
    class_tells: np.ndarray  # [features], 1 where the class settles the feature.


def make_targets(
    counts: Mapping[tuple[str, Phone], int],
    features: Sequence[str],
    contrasts: Mapping[str, Contrast],
    classes: Sequence[str],
    doubtful: Mapping[str, Mapping[str, str]],
) -> Targets:
    """A column that is neither built in nor among `contrasts` is left untaught."""
    phones = [phone for _, phone in counts]
    marks_aspiration = {language for language, phone in counts if "aspirated" in phone.features}

    def is_known(language: str, phone: Phone, feature: str) -> bool:
        if feature == "aspirated":
            return language in marks_aspiration or not phone.features & {"stop", "fricative"}
        doubted = map(parse_phone, doubtful.get(language, {}).get(feature, "").split())
        return (feature in FEATURES or feature in contrasts) and phone not in doubted

    def may_be(language: str, phone: Phone) -> list[bool]:
        own = parse_phone(phone_class(phone)).features
        doubted = {
            feature for feature in doubtful.get(language, {}) if not is_known(language, phone, feature)
        }
        return [
            name == phone_class(phone)
            or bool(name and doubted and own ^ parse_phone(name).features <= doubted)
            for name in classes
        ]

    def column(silence: object, unknown: object, values: Sequence, dtype: type) -> np.ndarray:
        return np.array([silence, unknown, *values], dtype)

    def index_in(names: Sequence[str], name: str | None) -> int:
        return names.index(name) if name in names else NOT_KNOWN

    totals: Counter[str] = Counter()
    for (_, phone), count in counts.items():
        totals[phone_class(phone)] += count
    typical = sum(total**2 for total in totals.values()) / totals.total()
    speech_only = [feature == "speech" for feature in features]
    place = [index_in(FORECAST_PLACES, phone.place) for phone in phones]
    return Targets(
        features=column(
            [0] * len(features),
            speech_only,
            [[has_feature(phone, feature, contrasts) for feature in features] for phone in phones],
            np.float32,
        ),
        known=column(
            [1] * len(features),
            speech_only,
            [[is_known(language, phone, feature) for feature in features] for language, phone in counts],
            np.float32,
        ),
        phone=column(0, NOT_KNOWN, [index_in(classes, phone_class(phone)) for phone in phones], np.int32),
        is_consonant=column(0, NOT_KNOWN, [not phone.is_vowel for phone in phones], np.int32),
        place=column(NOT_KNOWN, NOT_KNOWN, place, np.int32),
        manner=column(
            NOT_KNOWN,
            NOT_KNOWN,
            [
                NOT_KNOWN if index == NOT_KNOWN else index_in(FORECAST_MANNERS, phone.manner)
                for phone, index in zip(phones, place, strict=True)
            ],
            np.int32,
        ),
        is_vowel=column(0, NOT_KNOWN, [phone.is_vowel for phone in phones], np.int32),
        is_stop=column(False, False, [phone.manner == "stop" for phone in phones], bool),
        can_be_held=column(
            False, False, [not phone.traits & {"stop", "tap", "glide"} for phone in phones], bool
        ),
        weight=column(
            0.4,
            0.4,
            [min(2.5, (typical / totals[phone_class(phone)]) ** 0.25) for phone in phones],
            np.float32,
        ),
        may_be=column(
            [not name for name in classes], [0] * len(classes), [may_be(*kind) for kind in counts], np.float32
        ),
        class_features=np.array(
            [
                [bool(name) and feature in parse_phone(name).features for feature in features]
                for name in classes
            ],
            np.float32,
        ),
        class_tells=np.array(
            [feature in FEATURES and feature != "aspirated" for feature in features], np.float32
        ),
    )


def has_feature(phone: Phone, feature: str, contrasts: Mapping[str, Contrast]) -> bool:
    return bool(contrasts[feature].classify(phone)) if feature in contrasts else feature in phone.features
