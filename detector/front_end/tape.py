"""The stretch of 16 kHz audio that a stream still needs."""

import numpy as np

from ..timing import MARGIN_SAMPLES

_SPARE_SAMPLES = 8_000


class Tape:
    """Sample `i` of the recording is `samples[i - offset]`, up to `end`. Before the start there are zeros."""

    def __init__(self) -> None:
        self.samples = np.zeros(MARGIN_SAMPLES, np.float32)
        self.offset = -MARGIN_SAMPLES
        self.end = 0

    def append(self, samples: np.ndarray, keep_from: int) -> None:
        used = self.end - self.offset
        if used + len(samples) > len(self.samples):
            kept = self.samples[keep_from - self.offset : used]
            self.offset, used = keep_from, len(kept)
            self.samples = np.empty(used + len(samples) + _SPARE_SAMPLES, np.float32)
            self.samples[:used] = kept
        self.samples[used : used + len(samples)] = samples
        self.end += len(samples)

    def continuation(self, count: int) -> np.ndarray:
        """Silence to follow the recording. Zeros would make a click of any DC offset."""
        return np.full(count, self.samples[self.end - self.offset - 1])
