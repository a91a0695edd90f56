"""Vowels with known f0 and formants, made unlike the tracker's training speech: sums of harmonics."""

import numpy as np

RATE = 16_000
# For a tract of 17.5 cm.
VOWELS = {
    "i": (290, 2200, 2950),
    "e": (450, 1950, 2600),
    "a": (720, 1250, 2550),
    "o": (480, 860, 2450),
    "u": (330, 850, 2300),
    "r": (470, 1300, 1680),
}


def vowel(f0, formants, scale=1.0, seconds=0.4):
    """f0 and the three formants are numbers, or a value per sample. `scale` places the higher formants."""
    f0 = np.broadcast_to(np.asarray(f0, float), round(seconds * RATE))
    phase = 2 * np.pi * np.cumsum(f0) / RATE
    resonances = [*formants, *np.arange(3500 * scale, 8000, 1000 * scale)]
    samples = np.zeros(len(f0))
    for harmonic in range(1, int(7500 / f0.max())):
        # Steady sounds need their response only once.
        hz = harmonic * (f0 if np.ptp(f0) else f0[0])
        delay = np.exp(-2j * np.pi * hz / RATE)
        response = 1 / (1 + 1j * hz / 200)
        for centre in resonances:
            pole = np.exp((-np.pi * (60 + 0.04 * centre) + 2j * np.pi * centre) / RATE)
            response = response * abs(1 - pole) ** 2 / ((1 - pole * delay) * (1 - np.conj(pole) * delay))
        samples += np.abs(response) * np.cos(harmonic * phase + np.angle(response))
    return (0.5 * samples / np.abs(samples).max()).astype(np.float32)
