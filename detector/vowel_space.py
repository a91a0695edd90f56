"""All the vowels of one speaker that can be trusted, from any number of recordings."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from .voice.normalising import SpeakerNorms
from .vowel_meter import MIDDLE, MeasuredVowels, vowel_and_stress


@dataclass(frozen=True, slots=True)
class VowelSpace:
    """It leaves out vowels with no voice in their middle, and those that somebody else talks over."""

    names: list[str]
    is_unstressed: np.ndarray
    f0: np.ndarray
    formants: np.ndarray  # [vowels, F1 to F3, points]
    left_out_count: int

    @classmethod
    def of(cls, parts: Iterable[MeasuredVowels]) -> "VowelSpace":
        kinds, f0, formants, count = [], [], [], 0
        for part in parts:
            usable = np.isfinite(part.formants[:, 0, MIDDLE]) & ~part.is_overlapped
            kinds += [vowel_and_stress(vowel.label) for vowel in compress(part.vowels, usable)]
            f0.append(part.f0[usable])
            formants.append(part.formants[usable])
            count += len(part.vowels)
        is_unstressed = np.array([stress == "0" for _, stress in kinds], bool)
        names = [name for name, _ in kinds]
        return cls(names, is_unstressed, np.concatenate(f0), np.concatenate(formants), count - len(names))

    def norms(self) -> SpeakerNorms | None:
        return SpeakerNorms.of(self.formants[:, :, MIDDLE], self.names)
