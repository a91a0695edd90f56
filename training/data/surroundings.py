"""The rooms and the noises that training puts speech in, made up or recorded."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
from scipy import fft, signal

from phonoscope.formats.audio import read_speech
from phonoscope.front_end.bands import BandFrontEnd
from phonoscope.timing import SAMPLE_RATE

from . import acoustics
from .music import synthetic_music
from .noise import synthetic_noise

SYNTHETIC_COUNT = 500  # Of noises, of pieces of music, and of rooms.
_NOISE_SAMPLES = 5 * SAMPLE_RATE
_MAX_ECHO_SAMPLES = 6 * SAMPLE_RATE // 5
_DIRECT_SAMPLES = SAMPLE_RATE // 400


@dataclass(frozen=True)
class Recorded:
    noises: Sequence[Path] = ()
    rooms: Sequence[Path] = ()  # Impulse responses.

    def without(self, noises: Sequence[str], rooms: Sequence[str]) -> "Recorded":
        def kept(paths: Sequence[Path], names: Sequence[str]) -> list[Path]:
            return [path for path in paths if not is_named(path, names)]

        return Recorded(kept(self.noises, noises), kept(self.rooms, rooms))


NOTHING_RECORDED = Recorded()


def is_named(path: Path, names: Sequence[str]) -> bool:
    return any(name == path.stem or fnmatchcase(path.stem, name) for name in names)


class Surroundings:
    def __init__(self, recorded: Recorded, front_end: BandFrontEnd, seed: int, synthetic_count: int) -> None:
        rng = np.random.default_rng(seed)
        self._rooms = [
            [_synthetic_response(rng) for _ in range(synthetic_count)],
            [
                _from_direct_sound(acoustics.played_faster(response, factor))
                for response in map(read_speech, recorded.rooms)
                for factor in np.geomspace(0.8, 1.6, 12)
                if len(response) > 4 * _DIRECT_SAMPLES and response.any()
            ],
        ]

        def made_up(samples: np.ndarray) -> np.ndarray:
            return acoustics.powers_of(
                self.in_a_room(rng, samples) if rng.random() < 0.5 else samples, front_end
            )

        self._noises = [
            [made_up(synthetic_noise(rng, _NOISE_SAMPLES)) for _ in range(synthetic_count)],
            [made_up(synthetic_music(rng, _NOISE_SAMPLES)) for _ in range(synthetic_count)],
            [
                acoustics.powers_of(acoustics.played_faster(samples, factor), front_end)
                for samples in map(read_speech, recorded.noises)
                for factor in (0.7, 0.85, 1.0, 1.3, 1.8)
                if len(samples) >= SAMPLE_RATE
            ],
        ]
        # A long recording counts for more than a clip, but not in proportion.
        self._thresholds = np.cumsum([len(powers) ** 0.8 for powers in self._noises[-1]])

    def in_a_room(self, rng: np.random.Generator, samples: np.ndarray) -> np.ndarray:
        rooms = self._rooms[bool(self._rooms[1]) and rng.random() < 0.35]
        response = rooms[rng.integers(len(rooms))].copy()
        response[_DIRECT_SAMPLES:] *= np.float32(10 ** (rng.uniform(-9, 1) / 20))
        return signal.fftconvolve(samples, response)[: len(samples)]

    def noise(self, rng: np.random.Generator, count: int, music_share: float) -> np.ndarray:
        """[count, bands] powers with a mean of 1, unless the stretch that is drawn is nearly silent."""
        if len(self._thresholds) and rng.random() < 0.4:
            powers = self._noises[2][np.searchsorted(self._thresholds, rng.random() * self._thresholds[-1])]
        else:
            source = self._noises[rng.random() < music_share]
            powers = source[rng.integers(len(source))]
        drawn = powers.take(rng.integers(len(powers)) + np.arange(count), 0, mode="wrap")
        gains = acoustics.equaliser(rng)
        whole = acoustics.mean_power(powers[:: len(powers) // 32 + 1] * gains)
        drawn *= gains
        return drawn / np.float32(max(acoustics.mean_power(drawn), 0.01 * whole))


def _synthetic_response(rng: np.random.Generator) -> np.ndarray:
    """The direct sound, a few reflections, and a tail whose high frequencies die first."""
    decay_samples = 0.12 * 20 ** rng.random() * SAMPLE_RATE  # To fall by 60 dB.
    times = np.arange(min(int(0.7 * decay_samples), _MAX_ECHO_SAMPLES))
    spectrum = fft.rfft(rng.standard_normal(len(times)))
    octaves = np.log2(np.maximum(fft.rfftfreq(len(times), 1 / SAMPLE_RATE), 125) / 125).round()
    damping = rng.uniform(0, 0.25)
    tail = sum(
        fft.irfft(spectrum * (octaves == octave), len(times))
        * 10 ** (rng.normal(0, 0.12) - 3 * times / decay_samples * np.exp(damping * (octave - 2)))
        for octave in range(7)
    )
    tail = np.asarray(tail) / np.linalg.norm(tail)
    tail[: rng.integers(_DIRECT_SAMPLES, 300)] = 0
    tail[rng.integers(_DIRECT_SAMPLES, 800, 6)] += rng.normal(0, 0.2, 6)
    tail *= 10 ** (rng.uniform(-6, 10) / 20)
    tail[0] = 1
    return tail.astype(np.float32)


def _from_direct_sound(response: np.ndarray) -> np.ndarray:
    """Any delay before it would move the speech from its labels."""
    start = np.argmax(np.abs(response) >= 0.3 * np.abs(response).max())
    return response[start : start + _MAX_ECHO_SAMPLES] / np.abs(response).max()
