"""The `paper` front end: 13 HTK-style cepstra, the first replaced by log energy, with Δ and ΔΔ."""

import numpy as np

from ..timing import FRAME_SAMPLES, SAMPLE_RATE, frame_count
from .filterbank import (
    BIN_HZ,
    FFT_SIZE,
    Filterbank,
    hz_to_mel,
    mel_to_hz,
    regular_starts,
    triangles,
)

CEPSTRA = 13
COEFFICIENTS = 3 * CEPSTRA
DELTA_REACH = 2
_BANDS = 26
_LIFTER = 22
# Under the rounding noise of 16-bit audio, so that digital silence is only a little quieter than that.
_POWER_FLOOR = 1e-14


def _filterbank() -> Filterbank:
    edges_hz = mel_to_hz(np.linspace(0, hz_to_mel(SAMPLE_RATE / 2), _BANDS + 2))
    edge_bins = ((FFT_SIZE + 1) * edges_hz / SAMPLE_RATE).astype(int)
    whole_spectrum = np.ones(len(BIN_HZ))
    return Filterbank(
        np.hamming(FRAME_SAMPLES), 0.97, np.vstack([triangles(BIN_HZ[edge_bins]), whole_spectrum])
    )


def _cosine_transform() -> np.ndarray:
    """[bands + 1, CEPSTRA]: a liftered DCT of the log bands, and the log energy passed through."""
    orders = np.arange(1, CEPSTRA)
    lifter = 1 + _LIFTER / 2 * np.sin(np.pi * orders / _LIFTER)
    matrix = np.zeros((_BANDS + 1, CEPSTRA))
    matrix[:-1, 1:] = np.cos(np.pi / _BANDS * np.outer(np.arange(_BANDS) + 0.5, orders))
    matrix[:, 1:] *= np.sqrt(2 / _BANDS) * lifter
    matrix[-1, 0] = 1
    return matrix


_FILTERBANK = _filterbank()
_COSINE_TRANSFORM = _cosine_transform()


class _Slopes:
    """Appends to each row the regression slope of its last cepstra, repeating the first and last rows."""

    def __init__(self) -> None:
        self._held: np.ndarray | None = None

    def push(self, rows: np.ndarray, last: bool) -> np.ndarray:
        before = np.repeat(rows[:1], DELTA_REACH, 0) if self._held is None else self._held
        rows = np.concatenate([before, rows])
        if len(rows):
            self._held = rows[-2 * DELTA_REACH :]
        if last:
            rows = np.concatenate([rows, np.repeat(rows[-1:], DELTA_REACH, 0)])
        values = rows[:, -CEPSTRA:]
        slopes = (values[3:-1] - values[1:-3] + 2 * (values[4:] - values[:-4])) / 10
        return np.hstack([rows[DELTA_REACH:-DELTA_REACH], slopes])


class Mfcc:
    """Gives each frame's coefficients once the `2 * DELTA_REACH` frames after it are in."""

    def __init__(self) -> None:
        self._delta, self._delta_delta = _Slopes(), _Slopes()

    def push(self, samples: np.ndarray, first_start: int, count: int, last: bool) -> np.ndarray:
        """[frames, COEFFICIENTS], from the `count` frames at `first_start`."""
        powers = _FILTERBANK.powers(samples, regular_starts(first_start, count))
        cepstra = (np.log(np.maximum(powers, _POWER_FLOOR)) @ _COSINE_TRANSFORM).astype(np.float32)
        return self._delta_delta.push(self._delta.push(cepstra, last), last)


def mfcc_with_deltas(samples: np.ndarray) -> np.ndarray:
    """[frames, COEFFICIENTS] for a whole recording at 16 kHz."""
    return Mfcc().push(np.pad(samples.astype(np.float32), (1, 0)), 1, frame_count(len(samples)), last=True)
