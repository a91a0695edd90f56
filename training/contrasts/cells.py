"""A cell of a grid: what one model makes of one test set."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from ..paper.sampling import Sample
from ..scoring.metrics import aoc_interval, aoc_percent, misordered_pairs, resampling_groups

# Closer together near 0, where good classifiers differ.
ROC_FALSE_POSITIVE_RATES = np.linspace(0, 1, 41) ** 2


class Counts(msgspec.Struct, frozen=True):
    positives: int
    negatives: int
    speakers: int

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> "Counts":
        return cls(
            sum(int(sample.truth.sum()) for sample in samples),
            sum(int((~sample.truth).sum()) for sample in samples),
            sum(sample.speaker_count for sample in samples),
        )

    def shortage(self, side: str, minimum: int) -> str:
        """Why these are too few to use, or nothing."""
        if min(self.positives, self.negatives) >= minimum:
            return ""
        return (
            f"the {side} side has {self.positives} positive and {self.negatives} negative examples, "
            f"and needs {minimum} of each"
        )


class Confusion(msgspec.Struct, frozen=True, array_like=True):
    """The AOC between two phones alone."""

    positive: str
    negative: str
    positives: int
    negatives: int
    aoc: float


class Cell(msgspec.Struct, frozen=True, omit_defaults=True):
    test: Counts
    train: Counts | None = None  # not known of a bundle
    split: str = "language"  # what keeps the sides apart: language, speaker or sentence
    why_empty: str = ""
    aocs: tuple[float, ...] = ()  # one a repeat
    interval: tuple[float, float] | None = None
    resampled: str = ""
    true_positive_rates: tuple[float, ...] = ()  # at ROC_FALSE_POSITIVE_RATES
    confusions: tuple[Confusion, ...] = ()
    steps: tuple[int, ...] = ()
    searched: dict[str, Any] = {}  # the settings that a search changed

    @property
    def aoc(self) -> float | None:
        return float(np.median(self.aocs)) if self.aocs else None


def measure_cell(samples: Sequence[Sample], scores: np.ndarray, minimum: int, **details: Any) -> Cell:
    """From scores [repeats, examples of the samples in turn]."""
    counts = Counts.of(samples)
    if not np.isfinite(scores).all():
        return Cell(counts, why_empty="the model's scores are not finite", **details)
    truth = np.concatenate([sample.truth for sample in samples])
    candidates = {
        unit: np.concatenate(
            [each.phones[unit] * len(samples) + number for number, each in enumerate(samples)]
        )
        for unit in ("speaker", "passage")
    }
    resampled, groups = resampling_groups(candidates, "phone")
    aocs = [aoc_percent(truth, row) for row in scores]
    typical = scores[np.argsort(aocs)[(len(aocs) - 1) // 2]]
    thresholds = np.quantile(typical[~truth], 1 - ROC_FALSE_POSITIVE_RATES)
    return Cell(
        counts,
        aocs=tuple(aocs),
        interval=aoc_interval(truth, scores, groups),
        resampled=resampled,
        true_positive_rates=tuple((typical[truth, None] > thresholds).mean(axis=0).round(4).tolist()),
        confusions=_confusions(samples[0], typical, minimum) if len(samples) == 1 else (),
        **details,
    )


def _confusions(sample: Sample, scores: np.ndarray, minimum: int) -> tuple[Confusion, ...]:
    label, names = sample.phones["label"], sample.language.labels
    wrong = misordered_pairs(sample.truth, scores, label)
    positives, negatives = (np.bincount(label[sample.truth == side]).tolist() for side in (True, False))
    return tuple(
        Confusion(
            names[one], names[other], ones, others, round(100 * float(wrong[one, other]) / ones / others, 2)
        )
        for one, ones in enumerate(positives)
        for other, others in enumerate(negatives)
        if min(ones, others) >= minimum
    )
