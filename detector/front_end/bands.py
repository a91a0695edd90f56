"""The 64 mel bands of every `live` front end."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..timing import FRAME_SAMPLES, SAMPLE_RATE
from .filterbank import BIN_HZ, Filterbank, hz_to_mel, mel_to_hz, triangles

BANDS = 64
# 2.5 ms short of the frame's end, which leaves the resampler its share of the look-ahead.
WINDOW_SAMPLES = FRAME_SAMPLES - 40
EDGES_HZ = mel_to_hz(np.linspace(hz_to_mel(50), hz_to_mel(7_700), BANDS + 2))


@dataclass(frozen=True, eq=False)
class BandFrontEnd:
    """A window, and a causal way to make band powers the same at any level."""

    name: str
    window: np.ndarray
    input_count: int
    statistic_count: int  # The running statistics are so many float32, which start at 0.
    normalise: Callable[..., None]  # (powers, statistics, inputs)
    fill_inputs: Callable[..., None]  # (samples, first_start, statistics, inputs)

    def new_statistics(self) -> np.ndarray:
        return np.zeros(self.statistic_count, np.float32)


def lopsided_window(rise_samples: int, fall_samples: int, end_sample: int) -> np.ndarray:
    """A Hann window all but ignores the newest audio. This one rises slowly and falls at once."""
    halves = np.hanning(2 * rise_samples)[:rise_samples], np.hanning(2 * fall_samples)[fall_samples:]
    return np.concatenate([np.zeros(end_sample - rise_samples - fall_samples), *halves])


def filterbank(window: np.ndarray, warp: float = 1.0) -> Filterbank:
    """With `warp`, a sound is heard as if its frequencies were so many times higher."""
    weights = triangles(np.minimum(EDGES_HZ / warp, SAMPLE_RATE / 2 - 25 * np.arange(BANDS + 2)[::-1]))
    # A plain difference removes any DC offset; half of its tilt is then taken back.
    tilt = 2 * np.sin(np.pi * np.maximum(BIN_HZ, BIN_HZ[1]) / SAMPLE_RATE)
    return Filterbank(window, 1.0, weights / weights.sum(1, keepdims=True) / tilt)
