"""What happens to speech on its way to a file: a room, noise, hum, a microphone or telephone, clipping."""

import numpy as np
from scipy import fft

from phonoscope.timing import SAMPLE_RATE

from .talker import UTTERANCE_SAMPLES, log_uniform

_HZ = np.maximum(fft.rfftfreq(UTTERANCE_SAMPLES, 1 / SAMPLE_RATE), 1).astype(np.float32)
_OCTAVES = np.log2(np.maximum(_HZ, 30) / 1000)
_RIPPLES = np.cos(
    np.arange(1, 13, dtype=np.float32)[:, None] * np.pi * np.log1p(_HZ / 700) / np.log1p(_HZ[-1] / 700)
)
_TIMES_S = np.arange(UTTERANCE_SAMPLES, dtype=np.float32) / SAMPLE_RATE


def record(speech: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """float32 [UTTERANCE_SAMPLES]: a random recording of speech whose vowels have a level near 1."""
    spectrum = fft.rfft(speech.astype(np.float32)) * _colour(rng, rng.normal(0.7, 1.5), rng.uniform(0, 5))
    if rng.random() < 0.5:
        spectrum *= _room(rng)
    sound = fft.irfft(spectrum)
    sound *= speech.std() / sound.std()
    noise_level = log_uniform(rng, 0.0006, 0.5)
    sound += _noise(rng) * noise_level
    if rng.random() < 0.2:
        sound += _hum(rng) * min(noise_level * log_uniform(rng, 0.3, 20), 0.4)
    sound = fft.irfft(fft.rfft(sound) * _band(rng))
    if rng.random() < 0.15:
        limit = np.abs(sound).max() * rng.uniform(0.15, 0.7)
        sound = np.clip(sound, -limit, limit)
    return sound + rng.standard_normal(len(sound), np.float32) * log_uniform(rng, 1e-5, 1e-3)


def _colour(rng: np.random.Generator, db_per_octave: float, ripple_db: float) -> np.ndarray:
    ripples = rng.normal(0, ripple_db / np.sqrt(np.arange(1, len(_RIPPLES) + 1))).astype(np.float32)
    return np.exp((db_per_octave * _OCTAVES + ripples @ _RIPPLES) / 8.686)


def _room(rng: np.random.Generator) -> np.ndarray:
    length = SAMPLE_RATE // 4
    response = rng.standard_normal(length, np.float32) ** 3 * np.exp(
        -6.9 * _TIMES_S[:length] / log_uniform(rng, 0.03, 0.5)
    )
    response *= log_uniform(rng, 0.08, 0.9) / np.linalg.norm(response)
    response[0] = 1
    return fft.rfft(response, UTTERANCE_SAMPLES)


def _noise(rng: np.random.Generator) -> np.ndarray:
    """From hiss to rumble, steady or gusty, sometimes with a resonance or with knocks. Its level is 1."""
    shape = _colour(rng, rng.uniform(-9, 2), rng.uniform(0, 8))
    if rng.random() < 0.3:
        shape *= 1 + log_uniform(rng, 2, 15) / (
            1 + ((_HZ - log_uniform(rng, 50, 3000)) / log_uniform(rng, 10, 100)) ** 2
        )
    noise = rng.standard_normal(UTTERANCE_SAMPLES, np.float32)
    noise *= np.repeat(rng.lognormal(0, log_uniform(rng, 0.02, 1.2), 32), UTTERANCE_SAMPLES // 32)
    if rng.random() < 0.2:
        noise[rng.integers(UTTERANCE_SAMPLES, size=3)] *= log_uniform(rng, 20, 500)
    noise = fft.irfft(fft.rfft(noise) * shape)
    return noise / noise.std()


def _hum(rng: np.random.Generator) -> np.ndarray:
    """From the mains, or an engine."""
    harmonics = np.arange(1, 7, dtype=np.float32)
    hz = [50, 60, rng.uniform(25, 130)][rng.integers(3)]
    phases = 2 * np.pi * (np.outer(harmonics * hz, _TIMES_S) + rng.random((6, 1), np.float32))
    return (rng.lognormal(0, 0.8, 6) / harmonics ** rng.uniform(1, 3)).astype(np.float32) @ np.sin(phases)


def _band(rng: np.random.Generator) -> np.ndarray:
    low_hz = rng.uniform(200, 350) if rng.random() < 0.15 else log_uniform(rng, 20, 200)
    high_hz = rng.uniform(3300, 4000) if rng.random() < 0.2 else rng.uniform(4500, 12000)
    rise = 1 / np.sqrt(1 + np.minimum(low_hz / _HZ, 30) ** rng.uniform(2, 16))
    return rise * np.clip((high_hz - _HZ) / log_uniform(rng, 150, 800) + 0.5, 0, 1) ** 2
