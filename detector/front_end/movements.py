"""The forecast's front end, `movements-64`: the newest spectrum, and how each band has moved.

It is `bands-64-quick` with a window that reaches the very end of the frame, since the last 2.5 ms of a vowel
tell more than doubling the network does.
"""

import numpy as np

from ..compiling import compiled
from ..timing import FRAME_SAMPLES
from . import quick_peak
from .bands import BANDS, BandFrontEnd, filterbank, lopsided_window
from .filterbank import band_powers, regular_starts
from .quick_peak import INPUTS, LEVEL_CHANGE, normalise

# A band's channels are its level, its changes between these frames back, and its place among the bands.
LAGS = (0, 1, 2, 3, 5, 8, 13)
CHANNELS = len(LAGS) + 1
HISTORY_FRAMES = LAGS[-1]
_CHANGE_SCALE = np.float32(2)  # Changes are small, and share one 8-bit scale with the levels.
_PLACES = np.linspace(-2, 2, BANDS, dtype=np.float32)
_LAGS = np.array(LAGS)


_FILTERBANK = filterbank(lopsided_window(368, 32, FRAME_SAMPLES))
_WINDOW, _EMPHASIS = _FILTERBANK.window, _FILTERBANK.emphasis
_WEIGHTS, _SPANS = _FILTERBANK.weights, _FILTERBANK.spans


@compiled()
def fill_inputs(samples: np.ndarray, first_start: int, statistics: np.ndarray, inputs: np.ndarray) -> None:
    """Fills [frames, INPUTS] for the frames from `first_start` on."""
    starts = regular_starts(first_start, len(inputs))
    normalise(band_powers(samples, starts, _WINDOW, _EMPHASIS, _WEIGHTS, _SPANS), statistics, inputs)


@compiled(_nrt=False)
def fill_windows(inputs: np.ndarray, frames: np.ndarray, windows: np.ndarray) -> None:
    """[any, INPUTS] to [frames, BANDS, CHANNELS]. Each frame has HISTORY_FRAMES before it."""
    for index in range(len(frames)):
        frame, window = frames[index], windows[index]
        for band in range(BANDS):
            window[band, 0], window[band, CHANNELS - 1] = inputs[frame, band], _PLACES[band]
        for channel in range(1, CHANNELS - 1):
            later, earlier = frame - _LAGS[channel - 1], frame - _LAGS[channel]
            change = np.float32(0)
            for between in range(earlier + 1, later + 1):
                change += inputs[between, LEVEL_CHANGE]
            for band in range(BANDS):
                window[band, channel] = _CHANGE_SCALE * (inputs[later, band] - inputs[earlier, band] + change)


FRONT_END = BandFrontEnd(
    "movements-64", _WINDOW, INPUTS, quick_peak.FRONT_END.statistic_count, normalise, fill_inputs
)
