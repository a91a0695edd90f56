"""Ways to spoil 16 kHz speech. None shares code with the augmentation that models train on."""

import numpy as np
import parselmouth
from scipy import signal

from phonoscope.timing import SAMPLE_RATE


def with_noise(samples: np.ndarray, noise: np.ndarray, snr_db: float) -> np.ndarray:
    noise = np.resize(noise, len(samples))
    return samples + noise * samples.std() / noise.std() / 10 ** (snr_db / 20)


def at_8_khz(samples: np.ndarray) -> np.ndarray:
    return np.float32(parselmouth.Sound(samples, SAMPLE_RATE).resample(8_000).values[0])


def quiet(samples: np.ndarray) -> np.ndarray:
    """16-bit, with the peak at −40 dBFS."""
    return np.rint(samples * (0.01 * 32768 / np.abs(samples).max())).astype(np.int16)


def clipped(samples: np.ndarray) -> np.ndarray:
    return np.clip(4 * samples / np.abs(samples).max(), -1, 1)


def after_a_bang(samples: np.ndarray, rng: np.random.Generator, bang_s: float) -> np.ndarray:
    """Noise at full scale, 0.3 s of silence, and the speech with its peak at −30 dBFS."""
    before = np.zeros(SAMPLE_RATE // 2)
    bang = rng.uniform(-1, 1, round(bang_s * SAMPLE_RATE))
    before[SAMPLE_RATE // 5 - len(bang) : SAMPLE_RATE // 5] = bang
    return np.r_[before, samples * (10**-1.5 / np.abs(samples).max())]


def in_room(samples: np.ndarray, response: np.ndarray) -> np.ndarray:
    return np.float32(signal.fftconvolve(samples, response)[: len(samples)] / np.linalg.norm(response))
