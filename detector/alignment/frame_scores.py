"""Each label's score in each frame, measured from the best that any phones at all can do there.

How sure the network is differs between models and rooms. How far a transcript falls short of the network's
own best reading differs far less, so every decision rests on that.
"""

from dataclasses import dataclass

import numpy as np

from .lattice import Arcs, best_path
from .phone_evidence import PhoneEvidence, label_scores
from .script import PAUSE, STRAY, UNKNOWN, Script

# Costs and scores are natural logarithms of probability.
MIN_PHONE_FRAMES = 3
PAUSE_COST = 7.0
BOUNDARY_WEIGHT = 2.0
_LOWEST_PAUSE_SCORE = -4.0
# The tolerance grows with how far a frame's best phone stands out from the others.
TOLERANCE = 0.45
TOLERANCE_PER_CONTRAST = 0.115
UNKNOWN_SHARE = 0.7  # Of the tolerance, for a word with no pronunciation.
LOWEST_SCORE = -5.0  # In a decision, a frame that is sure and wrong must not outweigh many others.
SILENT_STRAY_SCORE = -0.1


@dataclass(frozen=True)
class FrameScores:
    scores: np.ndarray  # [frames, columns]
    exact_scores: np.ndarray  # With no lowest score, to place boundaries by.
    probabilities: np.ndarray  # [frames, columns]
    changes: np.ndarray  # [frames] the score for a boundary before that frame.
    speech: np.ndarray  # [frames] whether the best reading has a phone there.
    tolerance: float  # A frame of right text falls short by less than this, and one of wrong text by more.


def frame_scores(evidence: PhoneEvidence, script: Script) -> FrameScores:
    probabilities = evidence.phones @ script.matrix
    scores = label_scores(probabilities, script.shares, script.matrix)
    scores[:, PAUSE] = np.maximum(scores[:, PAUSE], _LOWEST_PAUSE_SCORE)
    # An edge lies between two frames.
    changes = BOUNDARY_WEIGHT * (evidence.boundaries + np.roll(evidence.boundaries, 1)) / 2

    loops = [(0, 0, PAUSE, 1, PAUSE_COST), *((0, 0, column, MIN_PHONE_FRAMES, 0) for column in script.sounds)]
    arcs = Arcs.of(loops)
    taken, edges = best_path(scores, changes, arcs, np.full(1, np.inf, np.float32))
    columns = np.repeat(arcs.columns[taken], np.diff(edges))
    best = scores[np.arange(len(scores)), columns]
    # Boundaries are fainter in an echo, which must not make it pay to leave phones out.
    changes -= changes[edges[:-1]].mean()
    best += np.repeat(changes[edges[:-1]] / np.diff(edges), np.diff(edges))
    scores -= best[:, None]

    speech = columns != PAUSE
    sounds = np.maximum(scores[speech, script.sounds.start : script.sounds.stop], LOWEST_SCORE)
    contrast = float((sounds.max(1) - sounds.mean(1)).mean()) if speech.any() else 0.0
    tolerance = TOLERANCE + TOLERANCE_PER_CONTRAST * contrast
    scores[:, STRAY] = np.where(speech, -tolerance, scores[:, PAUSE] + SILENT_STRAY_SCORE)
    scores[:, UNKNOWN] = np.where(speech, -UNKNOWN_SHARE * tolerance, -tolerance)
    return FrameScores(np.maximum(scores, LOWEST_SCORE), scores, probabilities, changes, speech, tolerance)
