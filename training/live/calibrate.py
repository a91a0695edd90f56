"""Calibrates the heads on held-out speech."""

import numpy as np
from scipy.special import softmax

from phonoscope.manifest import FEATURE_HEAD, PHONE_HEAD, VOWEL_HEAD, NetworkSpec

from ..data.examples import Example
from ..data.targets import UNKNOWN, Targets
from ..export.calibration import feature_truth, fit_features, fit_sigmoid
from .network import Network


def calibrate(network: Network, spec: NetworkSpec, speech: Example, targets: Targets) -> np.ndarray:
    """Folds the calibration into the last layer, where it costs nothing. Gives each phone's mean output."""
    logits = network.logits(speech.rows)

    def answers(head: str) -> tuple[np.ndarray, np.ndarray]:
        own = logits[spec.heads[head].delay_frames :, spec.outputs(head)]
        kinds = speech.labels.kind[: len(own)]
        return own[kinds != UNKNOWN], kinds[kinds != UNKNOWN]

    features, kinds = answers(FEATURE_HEAD)
    slopes, offsets = fit_features(features, feature_truth(kinds, targets))
    vowel, kinds = answers(VOWEL_HEAD)
    slopes, offsets = np.c_[[slopes, offsets], fit_sigmoid(vowel[:, 0], targets.is_vowel[kinds])]
    layer = network.exits[0].answers
    layer.set_weights([layer.kernel.numpy() * slopes, layer.bias.numpy() * slopes + offsets])
    return softmax(answers(PHONE_HEAD)[0], 1).mean(0)
