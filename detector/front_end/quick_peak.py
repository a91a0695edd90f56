"""The front end `bands-64-quick`: bands against the last half second's peak, and against the noise floor."""

import numpy as np

from ..compiling import compiled
from ..lanes import LANES, alternate, larger, load, log2, spread, store, total, where_above
from ..timing import HOP_S
from .bands import BANDS, WINDOW_SAMPLES, BandFrontEnd, filterbank, lopsided_window
from .filterbank import band_powers, regular_starts

# A row holds the spectrum's shape, its height above the floor in groups of four bands, and four levels.
HEIGHTS, LEVELS = BANDS, BANDS + LANES
LEVEL_CHANGE = LEVELS + 2  # Of the shape's mean, since the frame before.
INPUTS = LEVELS + 4

# Levels are binary logarithms of power.
_PER_DB = np.float32(np.log2(10) / 10)
_TO_INPUT = np.float32(np.log(2) / 2.5)  # Brings them to about unit variance.
# The peak falls faster and faster: by 6 dB through a long closure, and by 50 dB in 0.6 s after a bang.
_PEAK_FALL = np.float32(0.03 * _PER_DB)
_CLICK_FRAMES = 3  # A sound must last longer than this to be a peak.
_FLOOR_RISE = np.float32(3 * _PER_DB * HOP_S)  # 3 dB a second
_RANGE = np.float32(1e-6)  # What lies 60 dB under the peak is taken as silence.
_SILENCE = np.float32(1e-15)

_STARTED, _PEAK, _PEAK_AGE, _LAST_MEAN, _LAST_LEVELS = range(5)
_RECENT, _FLOOR, _LOGS = LANES, 2 * LANES, 3 * LANES
_PAIRS = _LOGS + BANDS

_FILTERBANK = filterbank(lopsided_window(304, 56, WINDOW_SAMPLES))
_WINDOW, _EMPHASIS = _FILTERBANK.window, _FILTERBANK.emphasis
_WEIGHTS, _SPANS = _FILTERBANK.weights, _FILTERBANK.spans


@compiled()
def fill_inputs(samples: np.ndarray, first_start: int, statistics: np.ndarray, inputs: np.ndarray) -> None:
    """Fills [frames, INPUTS] for the frames from `first_start` on."""
    starts = regular_starts(first_start, len(inputs))
    normalise(band_powers(samples, starts, _WINDOW, _EMPHASIS, _WEIGHTS, _SPANS), statistics, inputs)


@compiled(_nrt=False)
def normalise(powers: np.ndarray, statistics: np.ndarray, inputs: np.ndarray) -> None:
    """[frames, BANDS] powers to [frames, INPUTS]."""
    for frame in range(len(powers)):
        power, row = powers[frame], inputs[frame]
        sums = load(power, 0) + load(power, LANES) + load(power, 2 * LANES) + load(power, 3 * LANES)
        level = sustained = np.log2(total(sums) / np.float32(BANDS) + _SILENCE)
        first = statistics[_STARTED] == 0
        newer = level
        for place in range(_LAST_LEVELS, _LAST_LEVELS + _CLICK_FRAMES):
            older = level if first else statistics[place]
            statistics[place], newer, sustained = newer, older, min(sustained, older)
        age = statistics[_PEAK_AGE] + np.float32(1)
        peak = statistics[_PEAK] - _PEAK_FALL * age
        if first or sustained >= peak:
            peak, age = sustained, np.float32(0)
        reference = max(peak, level - np.float32(10) * _PER_DB)

        silence = np.exp2(reference) * _RANGE + _SILENCE
        for band in range(0, BANDS, LANES):
            store(statistics, _LOGS + band, log2(load(power, band) + silence))
        for half in range(2):
            start = _LOGS + 2 * LANES * half
            evens = alternate(load(statistics, start), load(statistics, start + LANES))
            odds = alternate(load(statistics, start + 1), load(statistics, start + LANES + 1))
            store(statistics, _PAIRS + LANES * half, evens + odds)
        groups = alternate(load(statistics, _PAIRS), load(statistics, _PAIRS + LANES))
        groups += alternate(load(statistics, _PAIRS + 1), load(statistics, _PAIRS + LANES + 1))
        groups *= np.float32(LANES / BANDS)
        mean = total(groups) / np.float32(LANES)
        for band in range(0, BANDS, LANES):
            store(row, band, (load(statistics, _LOGS + band) - mean) * _TO_INPUT)

        recent = floor = groups
        if not first:
            recent = load(statistics, _RECENT) * np.float32(0.6) + groups * np.float32(0.4)
            floor = load(statistics, _FLOOR) + _FLOOR_RISE
            floor = where_above(floor, recent, recent, floor)
        # A floor left by digital silence would otherwise take many seconds to catch up.
        floor = larger(floor, groups - spread(52 * _PER_DB))
        store(statistics, _RECENT, recent)
        store(statistics, _FLOOR, floor)
        store(row, HEIGHTS, larger(groups - floor, spread(-4)) * (_TO_INPUT / 2) - np.float32(0.5))

        change = np.float32(0) if first else (mean - statistics[_LAST_MEAN]) * _TO_INPUT
        row[LEVELS] = max(level - reference, np.float32(-60) * _PER_DB) * _TO_INPUT + 1.5
        row[LEVELS + 1] = (mean - reference) * _TO_INPUT + 2.5
        row[LEVEL_CHANGE] = min(max(change, np.float32(-3)), np.float32(3))
        row[LEVELS + 3] = min((reference - total(floor) / np.float32(LANES)) * _TO_INPUT / 2 - 1.5, 3)
        statistics[_STARTED], statistics[_PEAK], statistics[_PEAK_AGE] = 1, peak, age
        statistics[_LAST_MEAN] = mean


FRONT_END = BandFrontEnd("bands-64-quick", _WINDOW, INPUTS, _PAIRS + 2 * LANES + 1, normalise, fill_inputs)
