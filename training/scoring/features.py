"""How well a bundle's feature columns do on labelled speech."""

from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from phonoscope.bundle import load_bundle
from phonoscope.detection import detect
from phonoscope.timing import SAMPLE_RATE

from ..data.goals import Goals
from ..data.targets import UNKNOWN, make_targets
from ..data.utterances import Store
from .metrics import aoc_percent
from .middles import middle_means

MIN_PHONES = 20
_CALIBRATION_BINS = 10


class FeatureScore(msgspec.Struct):
    """A phone's score is the mean over its middle half. Shares are from 0 to 1."""

    phones: int  # That have the feature.
    aoc_percent: (
        float | None
    )  # Against the other vowels, or the other consonants, or else all other segments.
    found: float  # Of those that have it, at 0.5.
    false_alarms: float  # Of all other phones, at 0.5.
    calibration_error: float  # Over frames, pauses included.


def score_bundle(model: str | Path, store: Store, goals: Goals) -> dict[str, FeatureScore]:
    """Built-in features with fewer than MIN_PHONES examples are left out.

    A contrast is scored against its own negative side.
    """
    features = load_bundle(model).manifest.features
    targets = make_targets(store.counts, features, (), goals)
    by_frame, frame_kinds, by_segment, segment_kinds = [], [], [], []
    for utterance in store.utterances:
        frames = detect(store.read(utterance), SAMPLE_RATE, model=model, columns=features)
        by_frame.append(frames.table[:, 1:].astype(np.float32))
        frame_kinds.append(utterance.kinds[utterance.frame_segments(len(frames))])
        means = middle_means(frames["time"], by_frame[-1], pairwise(utterance.bounds_s))
        has_frames = ~np.isnan(means).all(axis=1)
        by_segment.append(means[has_frames])
        segment_kinds.append(utterance.kinds[has_frames])
    frame_values, frame_kind = np.concatenate(by_frame), np.concatenate(frame_kinds)
    values, kind = np.concatenate(by_segment), np.concatenate(segment_kinds)

    scores, contrasts = {}, goals.defined_contrasts()
    for head, feature in enumerate(features):
        known, truth = targets.known[kind, head] > 0, targets.features[kind, head] > 0
        positive, others = known & truth, known & ~truth & (kind > UNKNOWN)
        if feature in contrasts:
            negative = [
                False,
                False,
                *(contrasts[feature].classify(phone) is False for _, phone in store.counts),
            ]
            others &= np.array(negative)[kind]
        if positive.sum() < (1 if feature in contrasts else MIN_PHONES):
            continue
        rivals = others & np.isin(targets.is_vowel[kind], targets.is_vowel[kind[positive]])
        rivals = others if feature in contrasts or not rivals.any() else rivals
        scored = positive | (rivals if rivals.any() or feature in contrasts else known)
        aoc = aoc_percent(truth[scored], values[scored, head])
        told = targets.known[frame_kind, head] > 0
        scores[feature] = FeatureScore(
            phones=int(positive.sum()),
            aoc_percent=None if np.isnan(aoc) else round(aoc, 2),
            found=round(float(np.mean(values[positive, head] > 0.5)), 3),
            false_alarms=round(float((values[others, head] > 0.5).sum() / max(others.sum(), 1)), 3),
            calibration_error=round(
                calibration_error(targets.features[frame_kind[told], head], frame_values[told, head]), 4
            ),
        )
    return scores


def calibration_error(truth: np.ndarray, probabilities: np.ndarray) -> float:
    """The mean gap between probability and frequency, in bins of equal width."""
    bins = np.minimum((probabilities * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, probabilities - truth)).sum() / len(truth))
