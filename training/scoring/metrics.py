"""The area over the ROC curve (AOC, 100 − AUC in percent: 0 is perfect, 50 is chance) and its interval."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

# More groups than this are dealt into so many blocks, which are as independent as the groups were.
MAX_BLOCKS = 128
# With fewer groups, resampling gives too few different samples.
MIN_GROUPS = 5
RESAMPLES = 1000


def aoc_percent(truth: ArrayLike, scores: ArrayLike) -> float:
    """How often a negative outscores a positive, ties counting half. NaN without both classes."""
    positive, scores = np.asarray(truth, bool), np.asarray(scores)
    positives, negatives = np.sort(scores[positive]), np.sort(scores[~positive])
    if not len(positives) or not len(negatives) or np.isnan(scores).any():
        return float("nan")
    below = np.searchsorted(positives, negatives, "left").sum()
    below_or_tied = np.searchsorted(positives, negatives, "right").sum()
    return float(50 * (below + below_or_tied) / (len(positives) * len(negatives)))


def resampling_groups(candidates: Mapping[str, np.ndarray], example: str) -> tuple[str, np.ndarray]:
    """What an interval resamples: the first way of grouping that gives enough groups, else each `example`."""
    for unit, groups in candidates.items():
        if len(np.unique(groups)) >= MIN_GROUPS:
            return unit, groups
    return example, np.arange(len(groups))


def deal_blocks(groups: ArrayLike, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """Each example's block, and the number of blocks."""
    group = np.unique(groups, return_inverse=True)[1]
    block = rng.permutation(group.max() + 1)[group] % MAX_BLOCKS
    return block, block.max() + 1


def central_interval(resampled: np.ndarray) -> tuple[float, float]:
    low, high = np.percentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def aoc_interval(truth: ArrayLike, scores: ArrayLike, groups: ArrayLike | None = None) -> tuple[float, float]:
    """A 95% bootstrap interval of the AOC, or of the median AOC of repeats.

    truth, groups: [examples]; scores: [examples] or [repeats, examples].
    Whole groups (speakers, say) are resampled, since their examples are not independent; so are repeats.
    """
    positive, repeats = np.asarray(truth, bool), np.atleast_2d(scores)
    if positive.all() or not positive.any():
        return float("nan"), float("nan")
    rng = np.random.default_rng(0)
    block, count = deal_blocks(np.arange(len(positive)) if groups is None else groups, rng)
    draws = rng.integers(count, size=(RESAMPLES, count)) + count * np.arange(RESAMPLES)[:, None]
    weights = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(float)
    pairs = (weights @ np.bincount(block, positive)) * (weights @ np.bincount(block, ~positive))
    weights, pairs = weights[pairs > 0], pairs[pairs > 0]
    errors = [((weights @ misordered_pairs(positive, row, block)) * weights).sum(axis=1) for row in repeats]
    aocs = 100 * np.array(errors) / pairs
    medians = np.median(np.take_along_axis(aocs, rng.integers(len(aocs), size=aocs.shape), axis=0), axis=0)
    return central_interval(medians)


def misordered_pairs(positive: np.ndarray, scores: np.ndarray, block: np.ndarray) -> np.ndarray:
    """[blocks, blocks]: how many pairs of a positive from one block and a negative from another are wrong.

    With it a bootstrap resample costs one small product, not another pass over the examples.
    """
    count = block.max() + 1
    order = np.argsort(scores[~positive])
    negatives, negative_block = scores[~positive][order], block[~positive][order]
    wrong = np.empty((count, count))
    for index in range(count):
        positives = np.sort(scores[positive & (block == index)])
        beaten = np.searchsorted(positives, negatives, "left") + np.searchsorted(
            positives, negatives, "right"
        )
        wrong[index] = np.bincount(negative_block, beaten, count) / 2
    return wrong
