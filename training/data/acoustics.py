"""Changes of voice, room and channel: first to the samples, then to the band powers."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy import signal

from phonoscope.compiling import compiled
from phonoscope.formats.audio import read_speech
from phonoscope.front_end import bands
from phonoscope.front_end.filterbank import Filterbank, regular_starts
from phonoscope.timing import SAMPLE_RATE, frame_count

from .noise import synthetic_noise

SYNTHETIC_NOISES = 400
NOISE_S = 5
_CENTRES_HZ = bands.EDGES_HZ[1:-1]
_OCTAVES = np.log2(_CENTRES_HZ)
# Band powers times these add up to the power of the samples, but for a constant.
_WIDTHS = ((bands.EDGES_HZ[2:] - bands.EDGES_HZ[:-2]) / np.sin(np.pi * _CENTRES_HZ / SAMPLE_RATE)).astype(
    np.float32
)
_RIPPLES = np.cos(np.pi * np.outer(np.arange(1, 13), np.linspace(0, 1, bands.BANDS)))


def warped_filterbank(warp: float) -> Filterbank:
    return _filterbank(round(float(np.clip(warp, 0.72, 1.3)), 2))


_filterbank = cache(bands.filterbank)


@compiled()
def played_faster(samples: np.ndarray, factor: float) -> np.ndarray:
    """By cubic interpolation: a proper resampler would slow training, and its faults do no harm here."""
    result = np.empty(max(0, int((len(samples) - 3) / factor)), np.float32)
    for index in range(len(result)):
        left = int(index * factor)
        fraction = np.float32(index * factor - left)
        before, start, end, after = (
            samples[max(left - 1, 0)],
            samples[left],
            samples[left + 1],
            samples[left + 2],
        )
        curve = 2 * before - 5 * start + 4 * end - after + fraction * (3 * (start - end) + after - before)
        result[index] = start + np.float32(0.5) * fraction * (end - before + fraction * curve)
    return result


def in_a_room(rng: np.random.Generator, samples: np.ndarray) -> np.ndarray:
    decay_samples = rng.uniform(0.12, 0.9) * SAMPLE_RATE  # To fall by 60 dB.
    count = int(decay_samples * 0.7)
    response = rng.standard_normal(count) * 10 ** (-3 * np.arange(count) / decay_samples)
    response[: rng.integers(16, 240)] = 0
    response = signal.lfilter([1], [1, -rng.uniform(0, 0.6)], response)
    response *= 10 ** (rng.uniform(-12, 5) / 20) / np.linalg.norm(response)
    response[0] = 1
    return signal.fftconvolve(samples, response.astype(np.float32))[: len(samples)]


def clipped(rng: np.random.Generator, samples: np.ndarray) -> np.ndarray:
    limit = np.abs(samples).max() * np.float32(rng.uniform(0.1, 0.6))
    return np.clip(samples, -limit, limit)


def equaliser(rng: np.random.Generator) -> np.ndarray:
    """[bands] gains of a microphone and its place."""
    strength_db = rng.uniform(0, 6)
    gain_db = (rng.standard_normal(len(_RIPPLES)) * strength_db / np.arange(1, 13) ** 0.8) @ _RIPPLES
    if rng.random() < 0.35:
        gain_db -= np.maximum(np.log2(rng.uniform(80, 400)) - _OCTAVES, 0) * rng.uniform(6, 24)
    return (10 ** (gain_db / 10)).astype(np.float32)


def low_pass(rng: np.random.Generator) -> np.ndarray:
    """[bands] gains of a telephone line, a low sample rate or an old tape."""
    if rng.random() < 0.5:
        gain_db = -np.maximum(_CENTRES_HZ - rng.uniform(3300, 3900), 0) * rng.uniform(0.06, 0.15)
    else:
        gain_db = -np.maximum(_OCTAVES - np.log2(rng.uniform(2500, 7000)), 0) * 10 ** rng.uniform(1.1, 2.3)
    return (10 ** (np.maximum(gain_db, -100) / 10)).astype(np.float32)


def mask_bands(rng: np.random.Generator, powers: np.ndarray) -> None:
    """Replaces a few bands by a line between their neighbours, so that no one cue is relied on."""
    width = rng.integers(2, 10)
    low = rng.integers(0, bands.BANDS - width - 1)
    mix = np.linspace(0, 1, width + 2, dtype=np.float32)[1:-1]
    edges = np.log(powers[:, [low, low + width + 1]] + np.float32(1e-20))
    powers[:, low + 1 : low + width + 1] = np.exp(edges[:, :1] * (1 - mix) + edges[:, 1:] * mix)


def mean_power(powers: np.ndarray) -> float:
    return float(powers.mean(0) @ _WIDTHS) + 1e-20


class Noises:
    """Band powers of made-up and recorded noises."""

    def __init__(
        self, recordings: Sequence[Path], seed: int, synthetic_count: int = SYNTHETIC_NOISES
    ) -> None:
        rng = np.random.default_rng(seed)
        self._synthetic = [
            _powers(synthetic_noise(rng, NOISE_S * SAMPLE_RATE)) for _ in range(synthetic_count)
        ]
        self._recorded = [
            _powers(played_faster(samples, factor))
            for samples in map(read_speech, recordings)
            for factor in (0.7, 1.0, 1.4)
            if len(samples) >= SAMPLE_RATE
        ]

    def draw(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """[count, bands], with a mean power of 1."""
        source = self._recorded if self._recorded and rng.random() < 0.3 else self._synthetic
        powers = source[rng.integers(len(source))]
        drawn = powers.take(rng.integers(len(powers)) + np.arange(count), 0, mode="wrap") * equaliser(rng)
        return drawn / np.float32(max(mean_power(drawn), 0.01 * mean_power(powers[::16])))


def _powers(samples: np.ndarray) -> np.ndarray:
    return warped_filterbank(1).powers(samples, regular_starts(1, frame_count(len(samples) - 1)))
