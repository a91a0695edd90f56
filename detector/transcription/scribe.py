"""Segments in, phones out: labels, seconds and confidences."""

import math

import numpy as np

from ..frames import HeardPhone
from ..manifest import DecoderSettings
from ..timing import HOP_S, frame_time, nearest_frame
from .alphabet import Alphabet

# Music can pass for a phone, but not for many in a row. So each segment adds to a stream's credit, or takes
# from it, by how surely it is speech; phones are written while there is some. A clear pause restores it.
LEAST_CREDIT, FIRST_CREDIT, MOST_CREDIT = -6.0, 6.0, 15.0
CREDIT_PER_SILENT_FRAME = 0.05
_CLEAR_PAUSE_PROBABILITY = 0.9
_LONGEST_FRAMES = 25  # Past this, length is no further sign of being right.


class Scribe:
    """The network hears a diphthong or a prenasalised stop as two phones. Where an inventory has it as one,
    a phone that may be its first half waits for the next."""

    def __init__(self, alphabet: Alphabet, settings: DecoderSettings) -> None:
        self._alphabet = alphabet
        self._settings = settings
        self._start, self._start_s = 0, 0.0
        self._credit = FIRST_CREDIT
        self._waiting: HeardPhone | None = None

    def write(self, segments: np.ndarray) -> list[HeardPhone]:
        phones = []
        for end, label, probability, speech, next_kind in segments.tolist():
            frames, end_s = end - self._start, edge_s(end)
            text = self._alphabet.labels[label] if label and self._is_speech(speech) else ""
            if not label and probability > _CLEAR_PAUSE_PROBABILITY and self._credit < FIRST_CREDIT:
                self._credit = min(self._credit + CREDIT_PER_SILENT_FRAME * frames, FIRST_CREDIT)
            phone = HeardPhone(text, self._start_s, end_s, self._confidence(probability, frames))
            self._start, self._start_s = end, end_s
            if first := self._waiting:
                self._waiting = None
                if joined := self._alphabet.joins.get((first.label, text)):
                    confidence = min(first.confidence, phone.confidence)
                    phones.append(HeardPhone(joined, first.start, phone.end, confidence))
                    continue
                phones.append(first)
            if (text, next_kind) in self._alphabet.first_halves:
                self._waiting = phone
            elif text:
                phones.append(phone)
        return phones

    def _is_speech(self, speech: float) -> bool:
        credit = self._credit + speech - self._settings.speech_threshold
        self._credit = min(max(credit, LEAST_CREDIT), MOST_CREDIT)
        return credit > 0

    def _confidence(self, probability: float, frames: int) -> float:
        bias, by_probability, by_length = self._settings.confidence
        log_probability, log_length = confidence_measures(probability, frames)
        log_odds = bias + by_probability * log_probability + by_length * log_length
        return round(0.5 + 0.5 * math.tanh(log_odds / 2), 3)


def confidence_measures(probability: float, frames: int) -> tuple[float, float]:
    return math.log(probability + 1e-9), math.log(min(frames, _LONGEST_FRAMES))


def edge_s(frame: int) -> float:
    """The time between a frame and the one before."""
    return round(frame_time(frame) - HOP_S / 2, 4) if frame else 0.0


def edge_frame(time_s: float) -> int:
    """The frame that begins at such a time."""
    return max(0, nearest_frame(time_s + HOP_S / 2))
