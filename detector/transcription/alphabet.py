"""Which of a network's classes speak for which of the labels that may be written."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ..errors import LabelError
from ..lanes import LANES
from ..manifest import PHONE_KINDS, DecoderSettings
from ..phone_distance import letter_distance, marks
from ..phonology import Phone, parse_phone

NEVER = np.float32(-1e30)
_LEAST_WEIGHT = 0.02
_DIPHTHONG_REACH = 1.25  # How unlike its letter each half may sound: ɑ for a, or e for ɪ.
_RAISED_NASALS = str.maketrans("ᵐᶬⁿᶯᶮᵑᶰ", "mɱnɳɲŋɴ")
_GLIDES_AS_VOWELS = str.maketrans("jwɥɰ", "iuyɯ")


class Tables(NamedTuple):
    """A letter is the labels that differ only in marks. Letter 0 and label 0 are silence.

    Letters lie in blocks of LANES that are each of one kind, filled up with letters that are never chosen.
    """

    link_classes: np.ndarray  # [links] A link gives some of a class's probability to a letter.
    link_letters: np.ndarray  # [links]
    link_weights: np.ndarray  # [links]
    priors: np.ndarray  # [letters] Added to the log of each frame's probability.
    kinds: np.ndarray  # [blocks]
    first_labels: np.ndarray  # [letters + 1]
    mark_costs: np.ndarray  # [labels, classes] For the marks that are wrong if the class was said.


class Alphabet(NamedTuple):
    labels: tuple[str, ...]
    tables: Tables
    joins: dict[tuple[str, str], str]  # Two labels in a row that are written as a third.
    first_halves: frozenset[tuple[str, int]]  # The first label of each join, and the kind of the second.


def kind_of(phone: Phone) -> int:
    return PHONE_KINDS.index("vowel" if phone.is_vowel else phone.manner or "glide")


@lru_cache(maxsize=64)
def alphabet(
    classes: tuple[str, ...],
    shares: tuple[float, ...],
    inventory: tuple[str, ...] | None,
    settings: DecoderSettings,
) -> Alphabet:
    heard = [parse_phone(name) for name in classes[1:]]
    spellings = _by_letter(inventory or classes[1:])
    letters = [_letter(each[0]) for each in spellings]
    labels = [label for each in spellings for label in each]
    slots, block_kinds = _slots([0, *map(kind_of, letters)])

    weights = np.zeros((len(block_kinds) * LANES, len(classes)), np.float32)
    weights[0, 0] = 1
    if inventory is None:
        weights[slots[1:], 1:] = [[letter.base == phone.base for phone in heard] for letter in letters]
    else:
        weights[slots[1:], 1:] = _shared_out(heard, letters, settings)
    letter_shares = weights[slots[1:]] @ np.array(shares) + 1e-5
    priors = np.full(len(weights), NEVER)
    priors[slots[1:]] = -settings.prior_weight * np.log(letter_shares / np.mean(letter_shares))
    priors[0] = settings.silence_bias
    label_counts = np.zeros(len(weights) + 1, int)
    label_counts[slots + 1] = [1, *map(len, spellings)]
    mark_costs = np.zeros((1 + len(labels), len(classes)), np.float32)
    mark_costs[1:, 1:] = _mark_costs([_whole(label) for label in labels], heard, settings)
    linked_classes, linked_letters = np.array(np.nonzero(weights.T), np.uint32)
    tables = Tables(
        link_classes=linked_classes,
        link_letters=linked_letters,
        link_weights=weights[linked_letters, linked_classes],
        priors=priors,
        kinds=np.array(block_kinds),
        first_labels=label_counts.cumsum(),
        mark_costs=mark_costs,
    )
    joins = _joins(labels)
    first_halves = frozenset((first, kind_of(_letter(second))) for first, second in joins)
    return Alphabet(("", *labels), tables, joins, first_halves)


def _letter(label: str) -> Phone:
    """What the network is to hear for this label: of a diphthong its start, of `mb` its stop."""
    phone = _whole(label)
    if "diphthong" in phone.traits:
        return parse_phone(phone.base[0])
    return _tied(phone.base[1:]) if "prenasalised" in phone.traits else phone


def _whole(label: str) -> Phone:
    """With the nasal of `ⁿd` as a letter."""
    with suppress(LabelError):
        return parse_phone(label[0].translate(_RAISED_NASALS) + label[1:])
    return parse_phone(label)


def _tied(letters: str) -> Phone:
    """Any letters of one phone are one phone again, with a tie bar."""
    return parse_phone(letters + "\u0361")


def _joins(labels: Sequence[str]) -> dict[tuple[str, str], str]:
    def near(half: str, reach: float) -> list[tuple[float, str]]:
        distances = (letter_distance(*map(_as_vowel, (_tied(half), _letter(each)))) for each in labels)
        return [
            (distance, each) for distance, each in zip(distances, labels, strict=True) if distance <= reach
        ]

    joins: dict[tuple[str, str], tuple[float, str]] = {}
    for label in labels:
        phone = _whole(label)
        is_diphthong = "diphthong" in phone.traits and len(phone.base) == 2
        if is_diphthong or "prenasalised" in phone.traits:
            reach = _DIPHTHONG_REACH if is_diphthong else 0
            for (one, first), (other, second) in product(
                near(phone.base[0], reach), near(phone.base[1:], reach)
            ):
                if one + other < joins.get((first, second), (np.inf,))[0]:
                    joins[first, second] = one + other, label
    return {pair: label for pair, (_, label) in joins.items()}


def _as_vowel(phone: Phone) -> Phone:
    return _tied(phone.base.translate(_GLIDES_AS_VOWELS))


def _by_letter(labels: Sequence[str]) -> list[list[str]]:
    """In order of kind. The plainest label of a letter comes first, and so wins a tie."""
    spellings: dict[str, list[str]] = {}
    for label in sorted(labels, key=_plainness):
        spellings.setdefault(_letter(label).base, []).append(label)
    return sorted(spellings.values(), key=lambda each: kind_of(_letter(each[0])))


def _plainness(label: str) -> tuple[int, int]:
    return len(marks(_whole(label))), len(_whole(label).ipa)


def _slots(kinds: Sequence[int]) -> tuple[np.ndarray, list[int]]:
    """Where each letter lies, and the kind of each block."""
    slots: list[int] = []
    block_kinds: list[int] = []
    for kind in sorted(set(kinds)):
        first, count = len(block_kinds) * LANES, kinds.count(kind)
        slots += range(first, first + count)
        block_kinds += [kind] * -(-count // LANES)
    return np.array(slots), block_kinds


def _shared_out(heard: Sequence[Phone], letters: Sequence[Phone], settings: DecoderSettings) -> np.ndarray:
    """[letters, classes]: a class goes to the letters nearest to it, and counts for less if none is near."""
    distances = np.array([[letter_distance(letter, phone) for phone in heard] for letter in letters])
    nearest = distances.min(0)
    weights = np.exp(-settings.inventory_sharpness * (distances - nearest))
    weights[weights < _LEAST_WEIGHT] = 0
    return weights / weights.sum(0) * np.exp(-settings.outsider_cost * nearest)


def _mark_costs(labels: Sequence[Phone], heard: Sequence[Phone], settings: DecoderSettings) -> np.ndarray:
    written, said = ([marks(phone) for phone in phones] for phones in (labels, heard))
    costs = {
        ours: [len(ours - theirs) + settings.mark_weight * len(theirs - ours) for theirs in said]
        for ours in set(written)
    }
    return np.array([costs[ours] for ours in written])
