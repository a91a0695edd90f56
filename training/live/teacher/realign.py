"""Moves automatic boundaries to where the teacher hears them.

An aligner that is trained from nothing can learn to give a phone no time at all. Then every tap, say, lasts
one frame, and its real sound is labelled as the vowel before it.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonoscope.alignment.phone_evidence import label_scores, likeness_matrix
from phonoscope.alignment.viterbi import best_starts, refined_edges
from phonoscope.progress import track
from phonoscope.timing import HOP_S

from ...data.examples import NOT_SAID_S
from ...data.targets import SILENCE, UNKNOWN, phone_classes
from ...data.utterances import Store, Utterance
from .head import TeacherTargets

_REACH_S = 0.06  # How far from a squeezed phone its sound may lie.
# The log odds for leaving a boundary where it is. The teacher's frames are twice as long as an aligner's.
_STAY_SCORE = 3.0
_TEMPERATURE = 1.0


def trusted_kinds(utterance: Utterance, times_s: np.ndarray) -> np.ndarray:
    """The kind at each time, but UNKNOWN around a squeezed phone, which gets the nearest time alone."""
    kinds = utterance.kinds[utterance.segments_at(times_s)]
    squeezed = np.flatnonzero(_squeezed(utterance) if len(times_s) else [])
    distances_s = np.abs(times_s[:, None] - utterance.bounds_s[squeezed])
    kinds[(distances_s < _REACH_S).any(1)] = UNKNOWN
    if len(squeezed):
        kinds[distances_s.argmin(0)] = utterance.kinds[squeezed]
    return kinds


def realigned(store: Store, targets: TeacherTargets, classes: Sequence[str]) -> Store:
    """The same segments in the same order, each of 30 ms or more where there is room."""
    matrix = likeness_matrix((phone_classes(phone)[-1] for _, phone in store.counts), classes)
    # The teacher already favours rare classes, so less of their rarity is left to take out.
    shares = np.sqrt(targets.table[:, : len(classes)].mean(0, dtype=np.float64))
    utterances = []
    for utterance in track(store.utterances, "Realigning"):
        times_s = HOP_S * (np.arange(round(utterance.bounds_s[-1] / HOP_S)) + 0.5)
        phones = targets.phones_at(utterance.first_s + times_s)
        phones[~phones.any(1), SILENCE] = 1
        kinds, columns = np.unique(utterance.kinds, return_inverse=True)
        scores = label_scores(phones @ matrix[:, kinds], shares, matrix[:, kinds])
        utterances.append(replace(utterance, bounds_s=_best_bounds_s(utterance, scores, columns)))
    return replace(store, utterances=utterances)


def _best_bounds_s(utterance: Utterance, scores: np.ndarray, columns: np.ndarray) -> np.ndarray:
    squeezed, bounds_s = _squeezed(utterance), utterance.bounds_s
    anchors_s = bounds_s[1:-1][~squeezed[:-1] & ~squeezed[1:]]
    changes = np.zeros(len(scores) + 1)
    changes[np.rint(anchors_s / HOP_S).astype(int)] = _STAY_SCORE
    # A recording may begin or end with a sliver of silence, which has no room for three states.
    optional = (utterance.kinds == SILENCE) & (np.diff(bounds_s) < 3 * HOP_S)
    optional[1:-1] = False
    starts = best_starts(scores, columns, optional, np.zeros(len(columns)), changes)
    if (starts < 0).all():
        return bounds_s
    said = starts >= 0
    edges = refined_edges(scores, columns[said], np.append(starts[said], len(scores)), changes, _TEMPERATURE)
    new_s = bounds_s.copy()
    new_s[np.flatnonzero(said)[1:]] = edges[1:-1] * HOP_S
    return new_s if (np.diff(new_s) > 0).all() else bounds_s


def _squeezed(utterance: Utterance) -> np.ndarray:
    return (np.diff(utterance.bounds_s) < NOT_SAID_S) & (utterance.kinds > UNKNOWN)
