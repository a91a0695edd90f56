"""Where frames lie in the audio. Frame `i` covers samples `[i * HOP_SAMPLES, + FRAME_SAMPLES)`."""

from typing import Any

import numpy as np

SAMPLE_RATE = 16_000
HOP_SAMPLES = SAMPLE_RATE // 100  # 10 ms
FRAME_SAMPLES = SAMPLE_RATE // 40  # 25 ms
HOP_S = HOP_SAMPLES / SAMPLE_RATE
FRAME_S = FRAME_SAMPLES / SAMPLE_RATE
# The audio that pitch and formants may read on each side of a frame.
MARGIN_SAMPLES = 3 * HOP_SAMPLES


def frame_count(sample_count: int) -> int:
    """How many whole frames fit in so many samples."""
    return max(0, (sample_count - FRAME_SAMPLES) // HOP_SAMPLES + 1)


def frame_time(index: int | np.ndarray) -> Any:
    """A frame's centre in seconds, or those of an array of frames."""
    return (index * HOP_SAMPLES + FRAME_SAMPLES // 2) / SAMPLE_RATE


def frame_times(count: int) -> np.ndarray:
    return frame_time(np.arange(count))


def nearest_frame(time_s: float) -> int:
    """The frame whose centre is nearest; negative or past the end where the time is."""
    return round((time_s - FRAME_S / 2) / HOP_S)
