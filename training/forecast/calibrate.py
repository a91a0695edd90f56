"""Calibrates the forecast on held-out speech, and sets the rules for its events."""

import msgspec
import numpy as np

from phonoscope.columns import FORECAST_PLACES
from phonoscope.inference.forecast import CONSONANT, IN_VOWEL, MANNERS, PLACES, Forecaster
from phonoscope.inference.forecast_logits import ForecastLogits
from phonoscope.manifest import ForecastRules
from phonoscope.timing import nearest_frame

from ..data.examples import Labels
from ..data.targets import NOT_KNOWN, UNKNOWN, Targets
from ..export.calibration import fit_sigmoid, fit_softmax
from .batches import FRAME_END_FRAMES
from .network import Network

# At even odds the columns would be empty for the end of many vowels, which is where they know most.
VOWEL_GATE = -0.85
MANNER_THRESHOLD = 0.7
# Half of all consonants are dental, so saying so is the least news, and must be the surest.
DENTAL_POWER = 0.6
_THRESHOLDS = np.arange(0.3, 0.96, 0.01).round(2)


def calibrate(network: Network, logits: np.ndarray, labels: Labels, targets: Targets) -> None:
    """Folds the calibration into the last layer. The frames given are those that pass the gate."""
    slopes, offsets = np.ones(logits.shape[1]), np.zeros(logits.shape[1])
    in_vowel = targets.is_vowel[labels.kind] == 1
    in_time = np.where(labels.kind == UNKNOWN, NOT_KNOWN, in_vowel & (labels.frames_left >= FRAME_END_FRAMES))
    slopes[IN_VOWEL], offsets[IN_VOWEL] = fit_sigmoid(logits[:, IN_VOWEL], in_time)
    logits, following = logits[in_vowel], labels.following[in_vowel]
    slopes[CONSONANT], offsets[CONSONANT] = fit_sigmoid(logits[:, CONSONANT], targets.is_consonant[following])
    slopes[PLACES], offsets[PLACES] = fit_softmax(logits[:, PLACES], targets.place[following])
    slopes[MANNERS], offsets[MANNERS] = fit_softmax(logits[:, MANNERS], targets.manner[following])
    kernel, bias = network.answers.get_weights()
    network.answers.set_weights([kernel * slopes, bias * slopes + offsets])


def event_rules(
    vowel: np.ndarray, logits: np.ndarray, labels: Labels, targets: Targets, precision: float
) -> ForecastRules:
    """With the lowest threshold at which this share of events falls in a vowel and names the place after it.

    `vowel` and `labels` have every frame, and `logits` those that pass the gate.
    """
    powers = [DENTAL_POWER if place == "dental" else 1.0 for place in FORECAST_PLACES]
    fields = {"place_powers": powers, "manner_threshold": MANNER_THRESHOLD, "vowel_gate": VOWEL_GATE}
    rules = msgspec.convert(fields, ForecastRules)
    for threshold in _THRESHOLDS:
        events = Forecaster(rules, threshold, 0, 0).read(
            ForecastLogits(0, vowel, logits), 0, np.empty((0, 0))
        )
        steps = np.array([nearest_frame(event.time) for event in events], int)
        places = np.array([FORECAST_PLACES.index(event.place) for event in events], int)
        in_vowel, following = targets.is_vowel[labels.kind[steps]], labels.following[steps]
        glottal_next = (targets.is_consonant[following] != 0) & (targets.place[following] == NOT_KNOWN)
        scored = (in_vowel == 0) | ((in_vowel == 1) & ~glottal_next)
        right = (in_vowel == 1) & (targets.place[following] == places)
        if right.sum() >= precision * scored.sum():
            break
    return msgspec.structs.replace(rules, threshold=float(threshold))
