"""How much each frame sounds like each label, from the `live` network's phone and boundary heads."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import lru_cache
from tempfile import SpooledTemporaryFile, gettempdir

import numpy as np

from ..bundle import Bundle
from ..errors import OutputError
from ..inference.steps import Steps
from ..manifest import BOUNDARY_HEAD, PHONE_HEAD
from ..phonology import PLACES, Phone, parse_phone
from ..timing import HOP_S, SAMPLE_RATE, frame_count

_MAX_HELD_BYTES = 16 << 20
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

    def __len__(self) -> int:
        return len(self.phones)

    def cut(self, first: int, last: int) -> "PhoneEvidence":
        return PhoneEvidence(self.phones[first:last], self.boundaries[first:last], (last - first) * HOP_S)


def phone_evidence(bundle: Bundle, blocks: Iterable[np.ndarray]) -> PhoneEvidence:
    """All of it in memory, so for an utterance. `blocks` are at 16 kHz."""
    with StoredEvidence(bundle, blocks) as stored:
        return replace(stored.cut(0, len(stored)), duration_s=stored.duration_s)


class StoredEvidence(ExitStack):
    """Of a recording of any length: past a few minutes, it waits in a temporary file."""

    def __init__(self, bundle: Bundle, blocks: Iterable[np.ndarray]) -> None:
        super().__init__()
        steps = Steps(bundle, [PHONE_HEAD, BOUNDARY_HEAD])
        self._class_count = len(bundle.manifest.phones)
        with ExitStack() as stack:
            self._files = {
                head: stack.enter_context(SpooledTemporaryFile(_MAX_HELD_BYTES))
                for head in (PHONE_HEAD, BOUNDARY_HEAD)
            }
            for block in blocks:
                steps.push(block)
                self._keep(steps)
            self.duration_s = steps.tape.end / SAMPLE_RATE
            self._frame_count = frame_count(steps.tape.end)
            steps.finish()
            self._keep(steps)
            self.push(stack.pop_all())

    def __len__(self) -> int:
        return self._frame_count

    def cut(self, first: int, last: int) -> PhoneEvidence:
        logits = self._read(PHONE_HEAD, first, last, self._class_count)
        phones = np.exp(logits - logits.max(1, keepdims=True))
        phones /= phones.sum(1, keepdims=True)
        return PhoneEvidence(phones, self._read(BOUNDARY_HEAD, first, last, 1)[:, 0], (last - first) * HOP_S)

    def _keep(self, steps: Steps) -> None:
        try:
            for head, file in self._files.items():
                file.write(steps.answering(head)[:, steps.spec.outputs(head)].tobytes())
                file.flush()
        except OSError as error:
            raise OutputError(f"{gettempdir()}: can't hold a temporary file: {error.strerror}") from error

    def _read(self, head: str, first: int, last: int, width: int) -> np.ndarray:
        file, row_bytes = self._files[head], 4 * width
        file.seek(first * row_bytes)
        return np.frombuffer(file.read((last - first) * row_bytes), np.float32).reshape(-1, width)


Evidence = PhoneEvidence | StoredEvidence


def likeness_matrix(labels: Iterable[str], classes: Sequence[str]) -> np.ndarray:
    """[classes, 2 + labels]: the columns are for a pause, for any speech, and for each label."""
    silence = np.arange(len(classes)) == 0
    return np.array([silence, ~silence, *(likeness(label, classes) for label in labels)], np.float32).T


def label_scores(probabilities: np.ndarray, shares: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Log scores from [frames, labels] probabilities, given the classes' shares and their likeness matrix."""
    return np.log(probabilities + 1e-7) - PRIOR_WEIGHT * np.log(shares @ matrix / shares[0] + 1e-7)


@lru_cache(maxsize=1024)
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
