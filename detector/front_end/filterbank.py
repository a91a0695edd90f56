"""Frames of samples to power in frequency bands: the first step of both front ends.

NumPy's FFT alone takes longer than the network. This one has a frame in each lane, so it needs no shuffling.
"""

from typing import Any

import numpy as np

from ..compiling import compiled
from ..lanes import LANES, load, spread, step, store, transpose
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
        return band_powers(
            np.ascontiguousarray(samples, np.float32),
            starts,
            self.window,
            self.emphasis,
            self.weights,
            self.spans,
        )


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
    # Loads across two cache lines take twice as long.
    memory = np.zeros((FFT_SIZE + _HALF + 2) * LANES, np.float32)
    signal = memory[-np.int64(memory.ctypes.data) % 64 // 4 :]
    spectrum = signal[FFT_SIZE * LANES :]
    for first in range(0, len(starts), LANES):
        count = min(LANES, len(starts) - first)
        for block in range(0, len(window), LANES):
            index = min(block, len(window) - LANES)
            for lane in range(count):
                start = starts[first + lane] + index
                _set_row(
                    signal,
                    index + lane,
                    (load(samples, start) - emphasis * load(samples, start - 1)) * load(window, index),
                )
            transpose(signal, index * LANES)
        for index in range(len(window), FFT_SIZE):
            _set_row(signal, index, spread(0))
        _transform(signal)
        _power_spectrum(signal, spectrum)
        for band in range(len(weights)):
            total = spread(0)
            for index in range(spans[band, 0], spans[band, 1]):
                total = total + _row(spectrum, index) * weights[band, index]
            _set_row(signal, band, total)
        for lane in range(count):
            for band in range(len(weights)):
                powers[first + lane, band] = signal[band * LANES + lane]
    return powers


@step
def _transform(signal: np.ndarray) -> None:
    """An FFT in place on rows that are real and imaginary by turns. Its output is in bit-reversed order."""
    gap = _HALF
    while gap >= 4:  # Two stages at a time, which halves the loads and stores.
        half = gap // 2
        for offset in range(0, half, 2):
            turn = offset * (_HALF // gap)
            for top in range(offset, FFT_SIZE, 2 * gap):
                a, c = _butterfly(_pair(signal, top), _pair(signal, top + gap), turn)
                b, d = _butterfly(
                    _pair(signal, top + half), _pair(signal, top + half + gap), turn + _HALF // 2
                )
                a, b = _butterfly(a, b, 2 * turn)
                c, d = _butterfly(c, d, 2 * turn)
                _set_pair(signal, top, a)
                _set_pair(signal, top + half, b)
                _set_pair(signal, top + gap, c)
                _set_pair(signal, top + gap + half, d)
        gap //= 4


@step
def _butterfly(top: Any, low: Any, turn: int) -> Any:
    cosine, sine = spread(_COSINES[turn]), spread(_SINES[turn])
    real, imaginary = top[0] - low[0], top[1] - low[1]
    return (top[0] + low[0], top[1] + low[1]), (
        real * cosine - imaginary * sine,
        real * sine + imaginary * cosine,
    )


@step
def _pair(rows: np.ndarray, index: int) -> Any:
    return _row(rows, index), _row(rows, index + 1)


@step
def _set_pair(rows: np.ndarray, index: int, value: Any) -> None:
    _set_row(rows, index, value[0])
    _set_row(rows, index + 1, value[1])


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
