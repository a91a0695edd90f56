"""A slope and offsets for a head's logits, so that its probabilities come true as often as they say."""

import numpy as np
from scipy import optimize, special

from ..data.targets import Targets

# The pull towards no change, in frames. It decides only where there are hardly any examples.
_PRIOR_FRAMES = 30


def fit_softmax(logits: np.ndarray, classes: np.ndarray) -> tuple[float, np.ndarray]:
    """[frames, classes] logits and [frames] true classes, negative where not known."""
    logits, classes = logits[classes >= 0].astype(float), classes[classes >= 0]
    truth = np.eye(logits.shape[1])[classes]
    unchanged = np.append(1.0, np.zeros(logits.shape[1]))

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        logs = special.log_softmax(values[0] * logits + values[1:], 1)
        errors, moved = np.exp(logs) - truth, values - unchanged
        gradient = np.append((errors * logits).sum(), errors.sum(0)) + _PRIOR_FRAMES * moved
        return _PRIOR_FRAMES / 2 * moved @ moved - (logs * truth).sum(), gradient

    values = optimize.minimize(loss, unchanged, jac=True, method="L-BFGS-B").x
    return float(values[0]), values[1:]


def fit_sigmoid(logits: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """[frames] logits and truth of 1, 0, or negative where not known."""
    if not (truth == 1).any():
        return 1.0, 0.0
    slope, offsets = fit_softmax(np.stack([np.zeros_like(logits), logits], 1), truth)
    return slope, float(offsets[1] - offsets[0])


def feature_truth(kinds: np.ndarray, targets: Targets) -> np.ndarray:
    """[frames, features] of 1, 0, or -1 where not known, for frames of these kinds."""
    return np.where(targets.known, targets.features, -1).astype(int)[kinds]


def fit_features(logits: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Slopes and offsets of the first columns of [frames, outputs] logits."""
    slopes, offsets = np.transpose(
        [fit_sigmoid(logits[:, head], column) for head, column in enumerate(truth.T)]
    )
    return slopes, offsets
