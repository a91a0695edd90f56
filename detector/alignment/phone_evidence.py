"""How much each frame sounds like each label, from the `live` network's phone and boundary heads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..bundle import Bundle
from ..errors import AudioError
from ..inference.steps import Steps
from ..manifest import BOUNDARY_HEAD, PHONE_HEAD
from ..phonology import PLACES, Phone, parse_phone
from ..timing import SAMPLE_RATE

MAX_MINUTES = 30
# Retroflex and dental share a score, or boundaries would carry that label into an evaluation of it.
_AS_DENTAL = str.maketrans("ʈɖɳɭʂʐɻɽᶑꞎ", "tdnlszɹɾɗɬ")
_HEIGHTS = ("high", "near_high", "high_mid", "mid", "low_mid", "near_low", "low")
_BACKNESSES = ("front", "central", "back")
_CLOSURES = ("stop", "nasal", "fricative", "lateral", "rhotic", "glide")
# How fast a class counts for less as it differs from the label.
SHARPNESS = 1.2
# How far a common class's frequency is taken out of its probability.
PRIOR_WEIGHT = 0.5


@dataclass(frozen=True)
class PhoneEvidence:
    phones: np.ndarray  # [frames, classes] probabilities; the first class is silence.
    boundaries: np.ndarray  # [frames] log odds that a boundary is near.
    duration_s: float


def phone_evidence(bundle: Bundle, blocks: Iterable[np.ndarray]) -> PhoneEvidence:
    """`blocks` are at 16 kHz."""
    steps = Steps(bundle, [PHONE_HEAD, BOUNDARY_HEAD])
    parts: dict[str, list[np.ndarray]] = {PHONE_HEAD: [], BOUNDARY_HEAD: []}

    def keep_answers() -> None:
        for head, kept in parts.items():
            kept.append(steps.answering(head)[:, steps.spec.outputs(head)].copy())

    for block in blocks:
        if steps.tape.end + len(block) > MAX_MINUTES * 60 * SAMPLE_RATE:
            raise AudioError(
                f"over {MAX_MINUTES} minutes is too long to align at once; cut the recording and its "
                "transcript into parts"
            )
        steps.push(block)
        keep_answers()
    duration_s = steps.tape.end / SAMPLE_RATE
    steps.finish()
    keep_answers()
    phones, boundaries = (np.concatenate(kept) for kept in parts.values())
    phones -= phones.max(1, keepdims=True)
    np.exp(phones, out=phones)
    phones /= phones.sum(1, keepdims=True)
    return PhoneEvidence(phones, boundaries[:, 0], duration_s)


def likeness_matrix(labels: Iterable[str], classes: Sequence[str]) -> np.ndarray:
    """[classes, 2 + labels]: the columns are for a pause, for any speech, and for each label."""
    silence = np.arange(len(classes)) == 0
    return np.array([silence, ~silence, *(likeness(label, classes) for label in labels)], np.float32).T


def label_scores(probabilities: np.ndarray, shares: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Log scores from [frames, labels] probabilities, given the classes' shares and their likeness matrix."""
    return np.log(probabilities + 1e-7) - PRIOR_WEIGHT * np.log(shares @ matrix / shares[0] + 1e-7)


def as_dental(label: str) -> Phone:
    return parse_phone(label.translate(_AS_DENTAL))


@lru_cache(maxsize=1024)
def likeness(label: str, classes: Sequence[str]) -> np.ndarray:
    """[classes] from 0 to 1. The nearest class has 1, so a phone never trained on goes by its features."""
    phone, parts = as_dental(label), [as_dental(label)]
    if "diphthong" in phone.traits:
        parts = [as_dental(letter) for letter in phone.base]
    weights = np.zeros(len(classes), np.float32)
    for part in parts:
        distances = np.array([_distance(part, as_dental(name)) for name in classes[1:]])
        weights[1:] = np.maximum(weights[1:], np.exp(-SHARPNESS * (distances - distances.min())))
    return weights


def _distance(first: Phone, second: Phone) -> float:
    if first.is_vowel and second.is_vowel:
        return _vowel_distance(first, second)
    if first.is_vowel or second.is_vowel:
        vowel, consonant = (first, second) if first.is_vowel else (second, first)
        if "glide" not in consonant.features:
            return 7.0
        return 3 + _vowel_distance(vowel, parse_phone("i" if "palatal" in consonant.features else "u"))
    differing = first.features ^ second.features
    return (
        1.3 * len(differing.intersection(_CLOSURES))
        + 0.6 * len(differing.intersection(PLACES))
        + 1.0 * len(differing & {"voiced", "sibilant", "delayed_release"})
        + 0.2 * (first.base != second.base)
    )


def _vowel_distance(first: Phone, second: Phone) -> float:
    def gap(scale: tuple[str, ...]) -> int:
        ranks = [
            next(rank for rank, name in enumerate(scale) if name in phone.traits) for phone in (first, second)
        ]
        return abs(ranks[0] - ranks[1])

    return 0.5 * gap(_HEIGHTS) + 0.9 * gap(_BACKNESSES) + 0.5 * ("round" in first.traits ^ second.traits)
