"""The front end `bands-64` of version 1 bundles: bands against a peak that takes seconds to fall."""

import numpy as np

from ..compiling import compiled
from ..lanes import LANES, load, log2, store
from ..timing import HOP_S
from .bands import BANDS, WINDOW_SAMPLES, BandFrontEnd, filterbank
from .filterbank import band_powers, regular_starts

_POOLED = 8  # The running spectra are this coarse, so that they describe the channel more than the speaker.
_LEVELS = 4
INPUTS = BANDS + _LEVELS + 2 * _POOLED

_NEPERS_PER_DB = np.log(10) / 10
_PEAK_DECAY = np.float32(np.exp(-4 * _NEPERS_PER_DB * HOP_S))  # 4 dB a second
_FLOOR_RISE = np.float32(6 * _NEPERS_PER_DB * HOP_S)  # 6 dB a second
_RANGE = np.float32(1e-6)  # What lies 60 dB under the peak is taken as silence.
_SILENCE = np.float32(1e-15)
_MEMORY_FRAMES = np.float32(200)
_SPREAD = np.float32(2.5)  # Brings log powers to about unit variance.

# The statistics, as one array that a kernel can update.
_PEAK, _FRAMES_SEEN, _SPEECH_SEEN = range(3)
_SPEECH_SHAPE = 3
_RECENT = _SPEECH_SHAPE + _POOLED
_FLOOR = _RECENT + _POOLED


_FILTERBANK = filterbank(np.hanning(WINDOW_SAMPLES))
_WINDOW, _EMPHASIS = _FILTERBANK.window, _FILTERBANK.emphasis
_WEIGHTS, _SPANS = _FILTERBANK.weights, _FILTERBANK.spans


@compiled()
def fill_inputs(samples: np.ndarray, first_start: int, statistics: np.ndarray, inputs: np.ndarray) -> None:
    """Fills [frames, INPUTS] for the frames from `first_start` on."""
    starts = regular_starts(first_start, len(inputs))
    normalise(band_powers(samples, starts, _WINDOW, _EMPHASIS, _WEIGHTS, _SPANS), statistics, inputs)


@compiled()
def normalise(powers: np.ndarray, statistics: np.ndarray, inputs: np.ndarray) -> None:
    """[frames, BANDS] powers to [frames, INPUTS]: the spectrum's shape, its level, speech and noise."""
    logs = np.empty(BANDS, np.float32)
    pooled = np.empty(_POOLED, np.float32)
    for frame in range(len(powers)):
        power, row = powers[frame], inputs[frame]
        total = power.sum() / np.float32(BANDS) + _SILENCE
        peak = statistics[_PEAK] = max(total, statistics[_PEAK] * _PEAK_DECAY)
        for band in range(0, BANDS, LANES):
            store(logs, band, log2(load(power, band) + (peak * _RANGE + _SILENCE)) * np.log(2))
        for group in range(_POOLED):
            group_sum = np.float32(0)
            for member in range(BANDS // _POOLED):
                group_sum += logs[group * (BANDS // _POOLED) + member]
            pooled[group] = group_sum * np.float32(_POOLED / BANDS)
        mean = pooled.sum() / np.float32(_POOLED)
        for band in range(BANDS):
            row[band] = (logs[band] - mean) / _SPREAD

        above_floor = _follow_floor(pooled, statistics, row[BANDS + _LEVELS + _POOLED :])
        loudness = np.log(total / peak + _RANGE)
        speech = min(max(above_floor - 1, 0), 1) * min(max(loudness / 3 + 2.3, 0), 1)
        seen = statistics[_SPEECH_SEEN] = min(statistics[_SPEECH_SEEN] + speech, _MEMORY_FRAMES)
        for group in range(_POOLED):
            shape = statistics[_SPEECH_SHAPE + group]
            shape += (pooled[group] - mean - shape) * speech / (seen + 20)
            statistics[_SPEECH_SHAPE + group] = shape
            row[BANDS + _LEVELS + group] = shape / _SPREAD
        row[BANDS] = loudness / _SPREAD + 2
        row[BANDS + 1] = (mean - np.log(peak)) / _SPREAD + 3
        row[BANDS + 2] = above_floor / _SPREAD - 1
        row[BANDS + 3] = np.sqrt(seen / _MEMORY_FRAMES)


@compiled(inline="always")
def _follow_floor(pooled: np.ndarray, statistics: np.ndarray, heights: np.ndarray) -> np.float32:
    """Tracks the quietest recent level of each group of bands. Gives the mean height above it."""
    first = statistics[_FRAMES_SEEN] == 0
    statistics[_FRAMES_SEEN] = 1
    total = np.float32(0)
    for group in range(_POOLED):
        level = pooled[group]
        recent = level if first else (statistics[_RECENT + group] + level) * np.float32(0.5)
        floor = level if first else min(recent, statistics[_FLOOR + group] + _FLOOR_RISE)
        # A floor left by digital silence would otherwise take many seconds to catch up.
        floor = max(floor, level - np.float32(12))
        statistics[_RECENT + group], statistics[_FLOOR + group] = recent, floor
        heights[group] = (level - floor) / np.float32(2 * _SPREAD) - np.float32(0.5)
        total += level - floor
    return total / np.float32(_POOLED)


FRONT_END = BandFrontEnd("bands-64", _WINDOW, INPUTS, _FLOOR + _POOLED, normalise, fill_inputs)
