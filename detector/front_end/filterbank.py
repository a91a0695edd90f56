"""Frames of samples to power in frequency bands: the first step of both front ends.

NumPy's FFT alone takes longer than the network. This one has a frame in each lane, so it needs no shuffling.
"""

from typing import Any

import numpy as np

from ..compiling import compiled
from ..lanes import LANES, load, spread, step, store
from ..timing import HOP_SAMPLES, SAMPLE_RATE

FFT_SIZE = 512
BIN_HZ = np.fft.rfftfreq(FFT_SIZE, 1 / SAMPLE_RATE)

# A real FFT is done as a complex one of half the size, on even samples and odd ones.
_HALF = FFT_SIZE // 2
_COSINES = np.cos(2 * np.pi * np.arange(_HALF + 1) / FFT_SIZE).astype(np.float32)
_SINES = -np.sin(2 * np.pi * np.arange(_HALF + 1) / FFT_SIZE).astype(np.float32)
_BIT_REVERSED = np.array([int(f"{index % _HALF:08b}"[::-1], 2) for index in range(_HALF + 1)])


def hz_to_mel(hz: np.ndarray | float) -> np.ndarray:
    return 2595 * np.log10(1 + np.asarray(hz) / 700)


def mel_to_hz(mel: np.ndarray) -> np.ndarray:
    return 700 * (10 ** (mel / 2595) - 1)


def triangles(edges_hz: np.ndarray) -> np.ndarray:
    """[bands + 2] edges to [bands, bins] weights that peak at 1."""
    low, centre, high = edges_hz[:-2, None], edges_hz[1:-1, None], edges_hz[2:, None]
    return np.maximum(0, np.minimum((BIN_HZ - low) / (centre - low), (high - BIN_HZ) / (high - centre)))


class Filterbank:
    """Pre-emphasis, a window, the power spectrum, and [bands, bins] weights on it."""

    def __init__(self, window: np.ndarray, emphasis: float, weights: np.ndarray) -> None:
        self.window = window.astype(np.float32)
        self.emphasis = np.float32(emphasis)
        self.weights = np.ascontiguousarray(weights, np.float32)
        used = weights > 0
        self.spans = np.stack([used.argmax(1), weights.shape[1] - used[:, ::-1].argmax(1)], 1)

    def powers(self, samples: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """[frames, bands], for frames at `starts`. Each also reads the sample before its start."""
        if len(starts) and not 1 <= starts.min() <= starts.max() <= len(samples) - len(self.window):
            raise IndexError("a frame lies outside the samples")
        return band_powers(samples, starts, self.window, self.emphasis, self.weights, self.spans)


@compiled()
def regular_starts(first_start: int, count: int) -> np.ndarray:
    return first_start + HOP_SAMPLES * np.arange(count)


@compiled()
def band_powers(
    samples: np.ndarray,
    starts: np.ndarray,
    window: np.ndarray,
    emphasis: np.float32,
    weights: np.ndarray,
    spans: np.ndarray,
) -> np.ndarray:
    powers = np.empty((len(starts), len(weights)), np.float32)
    signal = np.zeros((FFT_SIZE, LANES), np.float32)
    spectrum = np.empty((_HALF + 1, LANES), np.float32)
    for first in range(0, len(starts), LANES):
        count = min(LANES, len(starts) - first)
        for lane in range(count):
            frame = samples[starts[first + lane] - 1 :]
            for index in range(len(window)):
                signal[index, lane] = (frame[index + 1] - emphasis * frame[index]) * window[index]
        signal[len(window) :] = 0
        _transform(signal)
        _power_spectrum(signal, spectrum)
        for band in range(len(weights)):
            total = spread(0)
            for index in range(spans[band, 0], spans[band, 1]):
                total = total + _row(spectrum, index) * weights[band, index]
            _set_row(signal, band, total)
        for lane in range(count):
            for band in range(len(weights)):
                powers[first + lane, band] = signal[band, lane]
    return powers


@step
def _transform(signal: np.ndarray) -> None:
    """An FFT in place on rows that are real and imaginary by turns. Its output is in bit-reversed order."""
    gap = _HALF
    while gap >= 2:
        for offset in range(0, gap, 2):
            turn = offset * (_HALF // gap)
            cosine, sine = spread(_COSINES[turn]), spread(_SINES[turn])
            for top in range(offset, FFT_SIZE, 2 * gap):
                top_real, top_imaginary = _row(signal, top), _row(signal, top + 1)
                low_real, low_imaginary = _row(signal, top + gap), _row(signal, top + gap + 1)
                real, imaginary = top_real - low_real, top_imaginary - low_imaginary
                _set_row(signal, top, top_real + low_real)
                _set_row(signal, top + 1, top_imaginary + low_imaginary)
                _set_row(signal, top + gap, real * cosine - imaginary * sine)
                _set_row(signal, top + gap + 1, real * sine + imaginary * cosine)
        gap //= 2


@step
def _power_spectrum(signal: np.ndarray, spectrum: np.ndarray) -> None:
    """Separates the transforms of the even and odd samples, and joins them as |X|² / FFT_SIZE."""
    for index in range(_HALF + 1):
        this, mirror = 2 * _BIT_REVERSED[index], 2 * _BIT_REVERSED[_HALF - index]
        odd_real = _row(signal, this + 1) + _row(signal, mirror + 1)
        odd_imaginary = _row(signal, mirror) - _row(signal, this)
        cosine, sine = spread(_COSINES[index]), spread(_SINES[index])
        real = _row(signal, this) + _row(signal, mirror) + odd_real * cosine - odd_imaginary * sine
        imaginary = (
            _row(signal, this + 1) - _row(signal, mirror + 1) + odd_real * sine + odd_imaginary * cosine
        )
        _set_row(spectrum, index, (real * real + imaginary * imaginary) * (0.25 / FFT_SIZE))


@step
def _row(rows: np.ndarray, index: int) -> Any:
    return load(rows, index * LANES)


@step
def _set_row(rows: np.ndarray, index: int, value: Any) -> None:
    store(rows, index * LANES, value)
