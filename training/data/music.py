"""Made-up music: chords, a bass, a tune and drums, on instruments drawn at random."""

from collections.abc import Callable

import numpy as np
from scipy import fft

from phonoscope.timing import SAMPLE_RATE

from .noise import coloured, unit, wander

_SCALES = (0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10), (0, 3, 5, 7, 10)
_CYCLE_SAMPLES = 2048
Instrument = Callable[[float, int], np.ndarray]  # From a pitch in Hz and a length in samples to a note.


def synthetic_music(rng: np.random.Generator, sample_count: int) -> np.ndarray:
    """float32, with an RMS of 1."""
    beat_samples = int(SAMPLE_RATE * rng.uniform(0.25, 0.8))
    scale = np.add.outer(12 * np.arange(9), _SCALES[rng.integers(len(_SCALES))]).ravel()
    pitches_hz = rng.uniform(27, 54) * 2 ** (scale / 12)
    parts = [
        lambda: _line(rng, sample_count, pitches_hz, rng.uniform(150, 1200), beat_samples // 2, 1),
        lambda: _line(rng, sample_count, pitches_hz, rng.uniform(130, 500), 2 * beat_samples, 3),
        lambda: _line(rng, sample_count, pitches_hz, rng.uniform(45, 130), beat_samples, 1),
        lambda: _drums(rng, sample_count, beat_samples // 2),
    ]
    chosen = rng.choice(len(parts), rng.integers(1, 6), p=[0.4, 0.27, 0.18, 0.15])
    mix = sum(unit(parts[part]()) * 10 ** rng.uniform(-0.6, 0) for part in chosen)
    return unit(np.asarray(mix)).astype(np.float32)


def _line(
    rng: np.random.Generator,
    sample_count: int,
    pitches_hz: np.ndarray,
    near_hz: float,
    beat: int,
    voices: int,
) -> np.ndarray:
    samples, play = np.zeros(sample_count), _instrument(rng)
    degree, start, legato = int(np.searchsorted(pitches_hz, near_hz)), 0, rng.uniform(0.6, 1.8)
    while start < sample_count:
        length = beat * int(rng.choice([1, 1, 1, 2, 2, 4]))
        degree = int(np.clip(degree + rng.integers(-3, 4), 0, len(pitches_hz) - 2 * voices))
        note = samples[start : start + int(legato * length)]
        for voice in range(voices if start == 0 or rng.random() < 0.9 else 0):
            note += play(pitches_hz[degree + 2 * voice], len(note)) * rng.uniform(0.5, 1)
        start += length
    return coloured(rng, samples, tilt_db=(-3, 2))


def _instrument(rng: np.random.Generator) -> Instrument:
    """Bowed, blown, plucked or electronic: a bright wave and a dull one, mixed over the note."""
    orders = np.arange(1.0, 61)
    strengths = rng.lognormal(0, rng.uniform(0, 1), len(orders)) * orders ** -rng.uniform(0.3, 2.2)
    strengths[1::2] *= rng.choice([1, 1, 1, 0.15])
    phases = np.exp(2j * np.pi * rng.random(len(orders)) * rng.random())
    attack_s, release_s, mellowing_s = 10 ** rng.uniform([-2.7, -2, -1.2], [-0.7, -0.7, 1])
    decay_s = 10 ** rng.uniform(-1, 0) if rng.random() < 0.45 else 100
    vibrato, vibrato_hz = rng.choice([0, 0, rng.uniform(0.002, 0.02)]), rng.uniform(4, 7)
    detune, breath = rng.choice([0, rng.uniform(0.001, 0.008)]), rng.choice([0, 10 ** rng.uniform(-2.3, -1)])
    drive, drift = rng.choice([0.1, 0.1, 0.1, rng.uniform(1, 8)]), rng.choice([0, 0.004])

    def play(pitch_hz: float, count: int) -> np.ndarray:
        times_s = np.arange(count) / SAMPLE_RATE
        partials = strengths * phases * (orders * pitch_hz < 0.48 * SAMPLE_RATE)
        bright, dull = (
            fft.irfft(np.r_[0, each], _CYCLE_SAMPLES) for each in (partials, partials / orders**1.5)
        )
        bend = vibrato * np.sin(2 * np.pi * vibrato_hz * times_s) + drift * wander(rng, count, 8)
        turns = np.cumsum(1 + bend) * (pitch_hz * _CYCLE_SAMPLES / SAMPLE_RATE)
        wave, mellowed = np.zeros(count), 1 - np.exp(-times_s / mellowing_s)
        for factor in {1, 1 + detune}:
            places = (turns * factor).astype(int) % _CYCLE_SAMPLES
            wave += bright[places] + mellowed * (dull[places] - bright[places])
        wave = np.tanh(drive * unit(wave)) / min(drive, 1) + breath * rng.standard_normal(count)
        ends = np.minimum(times_s / attack_s, 1) * np.minimum(times_s[::-1] / release_s, 1)
        return wave * ends * np.exp(-times_s / decay_s)

    return play


def _drums(rng: np.random.Generator, sample_count: int, beat: int) -> np.ndarray:
    samples, times_s = np.zeros(sample_count), np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
    sweep_hz = rng.uniform(45, 220) * (1 + np.exp(-times_s / 0.02))
    hiss = rng.standard_normal(len(times_s))
    skin, snare, cymbal = (
        np.sin(2 * np.pi * np.cumsum(sweep_hz) / SAMPLE_RATE),
        hiss,
        np.diff(hiss, 2, prepend=[0, 0]),
    )
    for wave in skin, coloured(rng, snare), cymbal:
        hit = unit(wave) * np.exp(-times_s / 10 ** rng.uniform(-1.8, -0.7)) * 10 ** rng.uniform(-1, 0)
        pattern = np.append(rng.random(7) < rng.uniform(0.2, 1), True)
        for index, start in enumerate(range(0, sample_count, beat)):
            samples[start : start + len(hit)] += pattern[index % len(pattern)] * hit[: sample_count - start]
    return samples
