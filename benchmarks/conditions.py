"""Ways to spoil 16 kHz speech. None shares code with the augmentation that models train on."""

import numpy as np
import parselmouth
from scipy import signal

from phonoscope.timing import SAMPLE_RATE

_SOUND_M_PER_S = 343


def with_noise(samples: np.ndarray, noise: np.ndarray, snr_db: float) -> np.ndarray:
    noise = np.resize(noise, len(samples))
    return samples + noise * samples.std() / noise.std() / 10 ** (snr_db / 20)


def at_8_khz(samples: np.ndarray) -> np.ndarray:
    return np.float32(parselmouth.Sound(samples, SAMPLE_RATE).resample(8_000).values[0])


def quiet(samples: np.ndarray) -> np.ndarray:
    """16-bit, with the peak at −40 dBFS."""
    return np.rint(samples * (0.01 * 32768 / np.abs(samples).max())).astype(np.int16)


def room_response(decay_s: float = 0.5) -> np.ndarray:
    """By mirror images: a room of 6 × 4.5 × 2.8 m, with the microphone 1 m from the speaker."""
    size, speaker, microphone = np.array([[6, 4.5, 2.8], [2.1, 1.7, 1.5], [2.9, 2.25, 1.25]])
    surface = 2 * (size @ np.roll(size, 1))
    reflection = np.exp(-0.161 * size.prod() / surface / decay_s / 2)  # From Eyring's formula.
    orders = np.stack(np.meshgrid(*[np.arange(-40, 41)] * 3), -1).reshape(-1, 3)
    images = orders * size + np.where(orders % 2, size - speaker, speaker)
    distances = np.linalg.norm(images - microphone, axis=1)
    delays = np.rint((distances - distances.min()) / _SOUND_M_PER_S * SAMPLE_RATE).astype(int)
    response = np.bincount(delays, (-reflection) ** np.abs(orders).sum(1) / distances)
    return response[: int(decay_s * SAMPLE_RATE)]


def in_room(samples: np.ndarray, response: np.ndarray) -> np.ndarray:
    return np.float32(signal.fftconvolve(samples, response)[: len(samples)] / np.linalg.norm(response))
