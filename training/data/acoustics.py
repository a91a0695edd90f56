"""Changes of voice and channel: first to the samples, then to the band powers."""

from functools import cache

import numpy as np

from phonoscope.compiling import compiled
from phonoscope.front_end import bands
from phonoscope.front_end.bands import BandFrontEnd
from phonoscope.front_end.filterbank import Filterbank, regular_starts
from phonoscope.timing import FRAME_SAMPLES, HOP_SAMPLES, SAMPLE_RATE, frame_count

_CENTRES_HZ = bands.EDGES_HZ[1:-1]
_OCTAVES = np.log2(_CENTRES_HZ)
# Band powers times these add up to the power of the samples, but for a constant.
_WIDTHS = ((bands.EDGES_HZ[2:] - bands.EDGES_HZ[:-2]) / np.sin(np.pi * _CENTRES_HZ / SAMPLE_RATE)).astype(
    np.float32
)
_RIPPLES = np.cos(np.pi * np.outer(np.arange(1, 13), np.linspace(0, 1, bands.BANDS)))


_SMOOTHING = np.exp(-0.5 * (np.subtract.outer(_CENTRES_HZ, _CENTRES_HZ) / 70) ** 2).astype(np.float32)
_SMOOTHING[_SMOOTHING < 1e-4] = 0
_SMOOTHING /= _SMOOTHING.sum(0)


def warped_filterbank(front_end: BandFrontEnd, warp: float) -> Filterbank:
    return _filterbank(front_end, round(float(np.clip(warp, 0.72, 1.3)), 2))


@cache
def _filterbank(front_end: BandFrontEnd, warp: float) -> Filterbank:
    return bands.filterbank(front_end.window, warp)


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


def clipped(rng: np.random.Generator, samples: np.ndarray) -> np.ndarray:
    limit = np.abs(samples).max() * np.float32(rng.uniform(0.08, 0.55))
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


def powers_of(samples: np.ndarray, front_end: BandFrontEnd) -> np.ndarray:
    """[frames, bands]."""
    return warped_filterbank(front_end, 1).powers(samples, regular_starts(1, frame_count(len(samples) - 1)))


def excitation(
    rng: np.random.Generator, front_end: BandFrontEnd, pitch_hz: np.ndarray | None, count: int
) -> np.ndarray:
    """[count, bands] with a flat spectrum and a mean of 1: pulses at each frame's pitch, or hiss."""
    length = count * HOP_SAMPLES + FRAME_SAMPLES
    samples = rng.standard_normal(length, np.float32)
    if pitch_hz is not None:
        each_hz = np.interp(np.arange(length) / HOP_SAMPLES, np.arange(count), pitch_hz)
        half_angles = np.pi * (np.cumsum(each_hz) / SAMPLE_RATE % 1) + 1e-6
        harmonics = int(SAMPLE_RATE / 2 / pitch_hz.max())
        pulses = (np.sin((2 * harmonics + 1) * half_angles) / np.sin(half_angles) - 1) / np.sqrt(
            2 * harmonics
        )
        samples = (pulses + samples * 10 ** rng.uniform(-2.5, -0.6)).astype(np.float32)
    return powers_of(samples, front_end)[:count] / _white_powers(front_end)


def envelope(powers: np.ndarray) -> np.ndarray:
    """[frames, bands] without the ripple of a low voice's harmonics."""
    return powers @ _SMOOTHING


@cache
def _white_powers(front_end: BandFrontEnd) -> np.ndarray:
    samples = np.random.default_rng(0).standard_normal(20 * SAMPLE_RATE, np.float32)
    return powers_of(samples, front_end).mean(0)
