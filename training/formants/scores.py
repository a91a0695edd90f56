"""Scores of a classifier's decisions, each with a 95% bootstrap interval."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..scoring.metrics import (
    RESAMPLES,
    aoc_interval,
    aoc_percent,
    central_interval,
    deal_blocks,
    resampling_groups,
)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def independent_groups(vowels: pd.DataFrame) -> tuple[str, np.ndarray]:
    return resampling_groups(
        {unit: pd.factorize(vowels[unit])[0] for unit in ("speaker", "sentence")}, "vowel"
    )


def estimate_aoc(truth: np.ndarray, scores: np.ndarray, groups: np.ndarray) -> Estimate:
    return Estimate(aoc_percent(truth, scores), *aoc_interval(truth, scores, groups))


def score_decisions(
    truth: np.ndarray, predicted: np.ndarray, groups: np.ndarray
) -> tuple[pd.DataFrame, dict[str, Estimate]]:
    """Class names [vowels] -> the confusion matrix (true class by row), and the scores by name.

    A prediction that names no true class is wrong. With two classes precision, recall and F1 are those of
    the second in the alphabet; with more they are means over the classes.
    """
    names = np.unique(truth)
    rng = np.random.default_rng(0)
    blocks, count = deal_blocks(groups, rng)
    index = pd.Index(names)
    by_block = np.zeros((count, len(names), len(names) + 1))  # The last column takes the -1 of other names.
    np.add.at(by_block, (blocks, index.get_indexer(truth), index.get_indexer(predicted)), 1)
    resampled = np.tensordot(rng.multinomial(count, np.full(count, 1 / count), RESAMPLES), by_block, 1)
    whole = by_block.sum(axis=0)
    spread = _scores(resampled[resampled.sum(axis=2).all(axis=1)])
    estimates = {
        name: Estimate(float(value[0]), *central_interval(spread[name]))
        for name, value in _scores(whole[None]).items()
    }
    return pd.DataFrame(whole[:, :-1].astype(int), names, names), estimates


def _scores(confusions: np.ndarray) -> dict[str, np.ndarray]:
    """[resamples, classes, classes + 1] -> each score [resamples]."""
    right = np.diagonal(confusions, axis1=1, axis2=2)
    true, predicted = confusions.sum(axis=2), confusions.sum(axis=1)[:, :-1]
    reported = slice(1, None) if right.shape[1] == 2 else slice(None)
    return {
        "accuracy": right.sum(axis=1) / true.sum(axis=1),
        "balanced_accuracy": (right / true).mean(axis=1),
        "precision": (right / np.maximum(predicted, 1))[:, reported].mean(axis=1),
        "recall": (right / true)[:, reported].mean(axis=1),
        "f1": (2 * right / (true + predicted))[:, reported].mean(axis=1),
    }
