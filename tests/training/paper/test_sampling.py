import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonoscope.training.paper.method import SamplingSettings
from phonoscope.training.paper.phones import PHONE
from phonoscope.training.paper.sampling import Sample, draw_test, draw_training, split_language


def pool(negatives, positives):
    return Sample(None, np.zeros(negatives + positives, PHONE), np.arange(negatives + positives) >= negatives)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [[330, 10], [330, 50], [0, 600]]),
        ({"max_train": 120}, [[30, 10], [30, 25], [0, 25]]),
        ({"max_train": 132, "equal_languages": False}, [[44, 1], [22, 5], [0, 60]]),
        ({"balance_classes": False}, [[1000, 10], [500, 50], [0, 600]]),
    ],
)
def test_training_shares(settings, expected):
    pools = [pool(1000, 10), pool(500, 50), pool(0, 600)]
    drawn = draw_training(pools, SamplingSettings(**settings), np.random.default_rng(0))
    assert [sample.class_counts.tolist() for sample in drawn] == expected


def test_a_limited_test_set_keeps_the_rare_class():
    drawn = draw_test(pool(5000, 30), SamplingSettings(max_test=100), np.random.default_rng(0))
    assert drawn.class_counts.tolist() == [70, 30]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 12)), max_size=80), st.integers(0, 99))
def test_the_diagonal_shares_no_sentence_and_no_speaker(said, seed):
    phones = np.zeros(len(said), PHONE)
    phones["speaker"], phones["sentence"] = np.array(said, int).reshape(-1, 2).T
    training, test = (phones[rows] for rows in split_language(phones, 0.3, np.random.default_rng(seed)))
    assert not set(training["sentence"]) & set(test["sentence"])
    if len(set(phones["speaker"])) > 1:
        assert not set(training["speaker"]) & set(test["speaker"])
    elif len(set(phones["sentence"])) > 1:
        assert len(training) and len(test) and len(training) + len(test) == len(phones)
