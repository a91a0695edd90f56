"""Segments in, phones out: labels, seconds and confidences."""

import math

import numpy as np

from ..frames import HeardPhone
from ..timing import HOP_S, frame_time, nearest_frame
from .alphabet import Alphabet


class Scribe:
    """The network hears a diphthong or a prenasalised stop as two phones. Where an inventory has it as one,
    a phone that may be its first half waits for the next."""

    def __init__(self, alphabet: Alphabet, calibration: tuple[float, float, float]) -> None:
        self._alphabet = alphabet
        self._calibration = calibration
        self._start, self._start_s = 0, 0.0
        self._waiting: HeardPhone | None = None

    def write(self, segments: np.ndarray) -> list[HeardPhone]:
        labels, joins = self._alphabet.labels, self._alphabet.joins
        bias, by_probability, by_length = self._calibration
        phones = []
        for end, label, probability, next_kind in segments.tolist():
            end_s = edge_s(end)
            odds = math.exp(bias) * (probability + 1e-9) ** by_probability * (end - self._start) ** by_length
            phone = HeardPhone(labels[label], self._start_s, end_s, round(odds / (1 + odds), 3))
            self._start, self._start_s = end, end_s
            if first := self._waiting:
                self._waiting = None
                if joined := joins.get((first.label, phone.label)):
                    confidence = min(first.confidence, phone.confidence)
                    phones.append(HeardPhone(joined, first.start, phone.end, confidence))
                    continue
                phones.append(first)
            if (phone.label, next_kind) in self._alphabet.first_halves:
                self._waiting = phone
            elif label:
                phones.append(phone)
        return phones


def edge_s(frame: int) -> float:
    """The time between a frame and the one before."""
    return round(frame_time(frame) - HOP_S / 2, 4) if frame else 0.0


def edge_frame(time_s: float) -> int:
    """The frame that begins at such a time."""
    return max(0, nearest_frame(time_s + HOP_S / 2))
