"""Calibrates every head on held-out speech, and sets the threshold for forecast events."""

from dataclasses import dataclass

import numpy as np

from phonoscope.columns import FORECAST_PLACES
from phonoscope.front_end import bands
from phonoscope.inference.forecast import VOWEL_GATE, Forecaster
from phonoscope.manifest import NetworkSpec
from phonoscope.timing import HOP_SAMPLES, frame_count, nearest_frame

from ..data.targets import NOT_KNOWN, UNKNOWN, Targets
from ..data.utterances import Store
from ..export.calibration import feature_truth, fit_features, fit_sigmoid, fit_softmax
from .batches import DELAY_FRAMES
from .loss import head_sizes
from .network import Network
from .teacher.realign import squeezed_features

_THRESHOLDS = np.arange(0.4, 0.96, 0.01).round(2)


@dataclass(frozen=True)
class HeldOutSpeech:
    """The inputs of each utterance; then, for all their steps in a row, the kinds of segment involved."""

    inputs: list[np.ndarray]
    now: np.ndarray
    delayed: np.ndarray
    following: np.ndarray

    @classmethod
    def of(cls, store: Store) -> "HeldOutSpeech":
        inputs, now, delayed, following = [], [], [], []
        unknown = np.full(DELAY_FRAMES, UNKNOWN)
        for utterance in store.utterances:
            samples = store.read(utterance)
            segments = utterance.frame_segments(frame_count(len(samples)))
            inputs.append(np.empty((len(segments) + DELAY_FRAMES, bands.INPUTS), np.float32))
            padded = np.pad(samples, (1, (DELAY_FRAMES + 3) * HOP_SAMPLES))
            bands.fill_inputs(padded, 1, bands.new_statistics(), inputs[-1])
            now += [utterance.kinds[segments], unknown]
            delayed += [unknown, utterance.kinds[segments]]
            following += [utterance.following[segments], unknown]
        return cls(inputs, np.concatenate(now), np.concatenate(delayed), np.concatenate(following))

    def logits(self, network: Network) -> np.ndarray:
        return np.concatenate([network.logits(inputs) for inputs in self.inputs])


def calibrate(network: Network, speech: HeldOutSpeech, targets: Targets, as_given: Store | None) -> None:
    """Folds the calibration into the last layer, where it costs nothing.

    `as_given` is the same speech before it was realigned, if it was.
    """
    logits = speech.logits(network)
    slopes, offsets = np.ones(logits.shape[1]), np.zeros(logits.shape[1])
    features, vowel, consonant, place, manner, *_ = np.split(
        np.arange(logits.shape[1]), np.cumsum(head_sizes(targets.features.shape[1], 0))
    )
    taught = speech.delayed != UNKNOWN
    truths = [feature_truth(speech.delayed[taught], targets)]
    if as_given is not None:
        # The teacher gives consonants too much time and an aligner too little, so both bear witness.
        truths.append(feature_truth(HeldOutSpeech.of(as_given).delayed[taught], targets))
        truths[1][:, squeezed_features(as_given, targets)] = NOT_KNOWN
    slopes[features], offsets[features] = fit_features(
        np.tile(logits[taught], (len(truths), 1)), np.concatenate(truths)
    )
    slopes[vowel], offsets[vowel] = fit_sigmoid(logits[:, vowel[0]], targets.is_vowel[speech.now])

    # Only frames that will have the columns count.
    shown = (targets.is_vowel[speech.now] == 1) & (
        logits[:, vowel[0]] * slopes[vowel] + offsets[vowel] > VOWEL_GATE
    )
    logits, following = logits[shown], speech.following[shown]
    slopes[consonant], offsets[consonant] = fit_sigmoid(
        logits[:, consonant[0]], targets.is_consonant[following]
    )
    slopes[place], offsets[place] = fit_softmax(logits[:, place], targets.place[following])
    slopes[manner], offsets[manner] = fit_softmax(logits[:, manner], targets.manner[following])
    network.answers.kernel.assign(network.answers.kernel.numpy() * slopes)
    network.answers.bias.assign(network.answers.bias.numpy() * slopes + offsets)


def forecast_threshold(
    spec: NetworkSpec, logits: np.ndarray, speech: HeldOutSpeech, targets: Targets, precision: float
) -> float:
    """The lowest at which this share of events falls in a vowel and names the place that follows it."""
    for threshold in _THRESHOLDS:
        forecaster = Forecaster(spec, 0, threshold)
        events = forecaster.read(logits, 0, 0, np.empty((0, 0)))
        steps = np.array([nearest_frame(event.time) for event in events], int)
        places = np.array([FORECAST_PLACES.index(event.place) for event in events], int)
        in_vowel, following = targets.is_vowel[speech.now[steps]], speech.following[steps]
        glottal_next = (targets.is_consonant[following] != 0) & (targets.place[following] == NOT_KNOWN)
        scored = (in_vowel == 0) | ((in_vowel == 1) & ~glottal_next)
        right = (in_vowel == 1) & (targets.place[following] == places)
        if right.sum() >= precision * scored.sum():
            break
    return float(threshold)
