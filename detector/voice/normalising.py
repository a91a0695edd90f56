"""Formants with the size of a speaker's vocal tract taken out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# With less than this there is no vowel space to measure: two vowels would always lie at ±0.71.
MIN_VOWELS, MIN_QUALITIES = 5, 3


@dataclass(frozen=True, slots=True)
class SpeakerNorms:
    """Both methods take and give [vowels, F1 to F3, points]."""

    mean_hz: np.ndarray
    deviation_hz: np.ndarray
    log_mean: float

    @classmethod
    def of(cls, middles_hz: np.ndarray, qualities: Sequence[str]) -> "SpeakerNorms | None":
        """From [vowels, F1 to F3] and each vowel's name. None if they are too few, or all alike."""
        if (
            len(middles_hz) < MIN_VOWELS
            or len({*qualities}) < MIN_QUALITIES
            or not np.ptp(middles_hz, 0).all()
        ):
            return None
        return cls(middles_hz.mean(0), middles_hz.std(0, ddof=1), float(np.log(middles_hz).mean()))

    def lobanov(self, formants_hz: np.ndarray) -> np.ndarray:
        """Lobanov (1971): each formant's z-score."""
        return (formants_hz - self.mean_hz[:, None]) / self.deviation_hz[:, None]

    def nearey(self, formants_hz: np.ndarray) -> np.ndarray:
        """Nearey (1978), with one log-mean for all three formants, which keeps the ratios between them."""
        return np.log(formants_hz) - self.log_mean
