import numpy as np
import pytest
from scipy.special import expit, softmax

from phonoscope.training.export.calibration import fit_sigmoid, fit_softmax
from phonoscope.training.scoring.features import calibration_error


def test_a_known_distortion_is_undone():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 3, 50_000)
    truth = (rng.random(len(logits)) < expit(0.5 * logits - 1)).astype(int)
    slope, offset = fit_sigmoid(logits, np.where(rng.random(len(truth)) < 0.2, -1, truth))
    assert (slope, offset) == pytest.approx((0.5, -1), abs=0.04)
    assert (
        calibration_error(truth, expit(slope * logits + offset))
        < 0.01
        < 0.1
        < calibration_error(truth, expit(logits))
    )


def test_class_weights_are_taken_back_out():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, (30_000, 3))
    classes = (softmax(logits + np.array([1, 0, -1]), 1).cumsum(1) < rng.random((len(logits), 1))).sum(1)
    slope, offsets = fit_softmax(logits, classes)
    assert (slope, *offsets) == pytest.approx((1, 1, 0, -1), abs=0.05)


def test_a_class_with_no_examples_is_left_alone():
    assert fit_sigmoid(np.linspace(-5, 0, 100), np.zeros(100, int)) == (1, 0)
