"""What the forecast network hears: the newest spectrum, and how each band has moved."""

import numpy as np

from ..compiling import compiled
from ..front_end.bands import BANDS
from ..front_end.quick_peak import LEVEL_CHANGE

# A band's channels are its level, its changes between these frames back, and its place among the bands.
LAGS = (0, 1, 2, 3, 5, 8, 13)
CHANNELS = len(LAGS) + 1
HISTORY_FRAMES = LAGS[-1]
_CHANGE_SCALE = np.float32(2)  # Changes are small, and share one 8-bit scale with the levels.
_PLACES = np.linspace(-2, 2, BANDS, dtype=np.float32)
_LAGS = np.array(LAGS)


@compiled(_nrt=False)
def fill_windows(inputs: np.ndarray, frames: np.ndarray, windows: np.ndarray) -> None:
    """[any, front end's inputs] to [frames, BANDS, CHANNELS]. Each frame has HISTORY_FRAMES before it."""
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
