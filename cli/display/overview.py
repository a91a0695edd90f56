"""What a plot needs of a recording, gathered in memory that does not grow with its length."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from phonoscope.frames import Frames
from phonoscope.front_end.resampling import Resampler
from phonoscope.timing import HOP_SAMPLES, SAMPLE_RATE

_MAX_BINS = 4096
# A broad-band spectrogram, which shows formants rather than harmonics: a Hann window of 10 ms.
_WINDOW = np.hanning(HOP_SAMPLES).astype(np.float32)
_FFT_SIZE = 256
_FINE_HOP_SAMPLES = 16
_FINE_UP_TO_S = 60
_PRE_EMPHASIS = np.sin(np.linspace(0.02, np.pi / 2, _FFT_SIZE // 2 + 1, dtype=np.float32)) ** 2
_SLICE_SAMPLES = 1 << 15


class Bins:
    """Means of consecutive rows, NaN left out. Neighbouring bins merge whenever there are too many."""

    def __init__(self, width: int) -> None:
        self.rows_per_bin = 1
        self.row_count = 0
        self._sums = np.zeros((_MAX_BINS, width))
        self._counts = np.zeros((_MAX_BINS, width), np.int32)

    def add(self, rows: np.ndarray) -> None:
        if not len(rows):
            return
        while self.row_count + len(rows) > _MAX_BINS * self.rows_per_bin:
            for totals in self._sums, self._counts:
                totals[: _MAX_BINS // 2] = totals[::2] + totals[1::2]
                totals[_MAX_BINS // 2 :] = 0
            self.rows_per_bin *= 2
        bins, starts = np.unique(
            (self.row_count + np.arange(len(rows))) // self.rows_per_bin, return_index=True
        )
        known = ~np.isnan(rows)
        self._sums[bins] += np.add.reduceat(np.where(known, rows, 0), starts, dtype=np.float64)
        self._counts[bins] += np.add.reduceat(known, starts, dtype=np.int32)
        self.row_count += len(rows)

    def means(self) -> np.ndarray:
        """[bins, width]"""
        used = -(-self.row_count // self.rows_per_bin)
        with np.errstate(invalid="ignore"):
            return self._sums[:used] / self._counts[:used]


class Overview:
    """The frames and the spectrogram between two times. `expected_s` only chooses how fine to look."""

    def __init__(
        self, columns: Sequence[str], sample_rate: int, start_s: float, end_s: float, expected_s: float | None
    ) -> None:
        self.columns = tuple(columns)
        self.frames = Bins(len(columns))
        self.power = Bins(len(_PRE_EMPHASIS))
        self.start_s = start_s
        self._end_s = end_s
        self._hop = _FINE_HOP_SAMPLES if (expected_s or 0) <= _FINE_UP_TO_S else HOP_SAMPLES
        self._resampler = Resampler(sample_rate)
        # Half a window of silence centres the first spectrum on time 0.
        self._waiting = np.zeros(len(_WINDOW) // 2, np.float32)
        self._position = 0  # in hops

    @property
    def spectrum_bin_s(self) -> float:
        return self.power.rows_per_bin * self._hop / SAMPLE_RATE

    def write(self, frames: Frames) -> None:
        self.frames.add(frames.table)

    def listen(self, samples: np.ndarray) -> None:
        resampled = self._resampler.push(samples)
        for start in range(0, len(resampled), _SLICE_SAMPLES):
            self._waiting = np.concatenate([self._waiting, resampled[start : start + _SLICE_SAMPLES]])
            if len(self._waiting) < len(_WINDOW):
                continue
            windows = sliding_window_view(self._waiting, len(_WINDOW))[:: self._hop]
            times_s = (self._position + np.arange(len(windows))) * self._hop / SAMPLE_RATE
            shown = windows[(times_s >= self.start_s) & (times_s <= self._end_s)]
            self.power.add(np.abs(np.fft.rfft(shown * _WINDOW, _FFT_SIZE)) ** 2 * _PRE_EMPHASIS)
            self._position += len(windows)
            self._waiting = self._waiting[len(windows) * self._hop :]
