"""Made-up sounds that are not speech, so that a model learns more than a few recorded noises."""

import numpy as np
from scipy import fft

from phonoscope.timing import SAMPLE_RATE


def synthetic_noise(rng: np.random.Generator, sample_count: int) -> np.ndarray:
    """A mix of one to three kinds of noise, float32, with an RMS of 1."""
    kinds = (_steady, _gusts, _knocks, _hum, _whistles)
    chosen = rng.choice(len(kinds), rng.integers(1, 4), p=[0.32, 0.27, 0.19, 0.11, 0.11])
    mix = sum(unit(kinds[kind](rng, sample_count)) * 10 ** rng.uniform(-1, 0) for kind in chosen)
    return unit(np.asarray(mix)).astype(np.float32)


def unit(samples: np.ndarray) -> np.ndarray:
    return samples / (np.sqrt(np.mean(samples**2)) + 1e-12)


def wander(rng: np.random.Generator, sample_count: int, rate_hz: float) -> np.ndarray:
    """A curve of unit spread that takes a new value `rate_hz` times a second."""
    knots = rng.standard_normal(int(sample_count / SAMPLE_RATE * rate_hz) + 2)
    return np.interp(np.arange(sample_count) * (rate_hz / SAMPLE_RATE), np.arange(len(knots)), knots)


def coloured(
    rng: np.random.Generator, samples: np.ndarray, tilt_db: tuple[float, float] = (-8, 2)
) -> np.ndarray:
    size = fft.next_fast_len(len(samples), real=True)
    octaves = np.log2(np.maximum(fft.rfftfreq(size, 1 / SAMPLE_RATE), 30) / 30)
    knots = np.linspace(0, 8.1, rng.integers(2, 16))
    gain_db = np.interp(octaves, knots, rng.normal(0, rng.uniform(0, 8), len(knots)))
    gain_db += octaves * rng.uniform(*tilt_db)
    return fft.irfft(fft.rfft(samples, size) * 10 ** (gain_db / 20), size)[: len(samples)]


def _steady(rng: np.random.Generator, sample_count: int) -> np.ndarray:
    return coloured(rng, rng.standard_normal(sample_count))


def _gusts(rng: np.random.Generator, sample_count: int) -> np.ndarray:
    depth = rng.uniform(0.2, 1.0)
    return _steady(rng, sample_count) * np.exp(
        depth * wander(rng, sample_count, 10 ** rng.uniform(-0.4, 1.3))
    )


def _knocks(rng: np.random.Generator, sample_count: int) -> np.ndarray:
    """Drops, crackles, keys and footsteps."""
    samples = np.zeros(sample_count)
    decay_samples = SAMPLE_RATE * 10 ** rng.uniform(-3.3, -1.4)
    envelope = np.exp(-np.arange(int(6 * decay_samples)) / decay_samples)
    for start in rng.integers(
        0, sample_count, 1 + int(sample_count / SAMPLE_RATE * 10 ** rng.uniform(0, 1.7))
    ):
        knock = samples[start : start + len(envelope)]
        knock += rng.lognormal() * envelope[: len(knock)] * rng.standard_normal(len(knock))
    return coloured(rng, samples)


def _harmonics(rng: np.random.Generator, pitch_hz: np.ndarray, count: int) -> np.ndarray:
    """A periodic wave with harmonics of random strength, read from a table of one cycle."""
    count = max(1, min(count, int(SAMPLE_RATE / 2 / pitch_hz.max())))
    strengths = rng.lognormal(size=count) * np.arange(1.0, count + 1) ** -rng.uniform(0.3, 2)
    cycle = fft.irfft(np.r_[0, strengths * np.exp(2j * np.pi * rng.random(count))], 8192)
    return cycle[(np.cumsum(pitch_hz) * (len(cycle) / SAMPLE_RATE)).astype(int) % len(cycle)]


def _hum(rng: np.random.Generator, sample_count: int) -> np.ndarray:
    """Mains and motors, which unlike a voice keep their pitch exactly."""
    pitch_hz = rng.choice([50, 60, 100, 120, rng.uniform(20, 70), rng.uniform(400, 4000)])
    return _harmonics(rng, np.full(sample_count, pitch_hz), int(2 ** rng.uniform(0, 5.5)))


def _whistles(rng: np.random.Generator, sample_count: int) -> np.ndarray:
    """Birds, insects, beeps and sirens."""
    glide = rng.uniform(0, 0.25) * wander(rng, sample_count, 10 ** rng.uniform(0, 1.7))
    pitch_hz = np.minimum(rng.uniform(700, 6000) * np.exp(glide), 7900)
    gate = np.clip(3 * wander(rng, sample_count, rng.uniform(1, 30)), 0, 1)
    return _harmonics(rng, pitch_hz, int(rng.integers(1, 4))) * gate
