import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from phonoscope.training.scoring.metrics import aoc_interval, aoc_percent


def noisy_scores(rng, count):
    truth = rng.random(count) < 0.3
    return truth, np.round(truth + rng.normal(size=count), 1)  # rounded, so that there are ties


def test_aoc_matches_scikit_learn():
    truth, scores = noisy_scores(np.random.default_rng(0), 500)
    assert aoc_percent(truth, scores) == pytest.approx(100 - 100 * roc_auc_score(truth, scores))


def test_one_class_or_a_missing_score_has_no_aoc():
    assert np.isnan(aoc_percent([True, True], [0.1, 0.2]))
    assert np.isnan(aoc_percent([True, False], [np.nan, 0.2]))
    assert np.isnan(aoc_interval([True, True], [0.1, 0.2])).all()


def test_interval_matches_a_plain_bootstrap():
    rng = np.random.default_rng(1)
    truth, scores = noisy_scores(rng, 600)
    draws = rng.integers(600, size=(1000, 600))
    plain = np.percentile([aoc_percent(truth[draw], scores[draw]) for draw in draws], [2.5, 97.5])
    assert aoc_interval(truth, scores) == pytest.approx(plain, abs=0.7)


def test_copies_within_a_group_do_not_narrow_the_interval():
    truth, scores = noisy_scores(np.random.default_rng(2), 100)
    copied = aoc_interval(np.repeat(truth, 20), np.repeat(scores, 20), np.repeat(np.arange(100), 20))
    assert copied == pytest.approx(aoc_interval(truth, scores))


def test_repeats_that_disagree_widen_the_interval():
    truth, scores = noisy_scores(np.random.default_rng(3), 2000)
    low, high = aoc_interval(truth, [scores, scores + truth, scores - truth])
    assert low < aoc_percent(truth, scores + truth) + 1
    assert high > aoc_percent(truth, scores - truth) - 1
