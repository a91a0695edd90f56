import math

import numpy as np

from phonoscope.cli.display.overview import Bins, Overview


def test_bins_hold_the_means_of_their_rows_however_many_came():
    rows = np.random.default_rng(0).random((20000, 2))
    rows[::3, 1] = np.nan
    bins = Bins(2)
    for part in np.split(rows, [1, 4096, 4097, 4097, 19001]):
        bins.add(part)
    assert bins.rows_per_bin == 8
    assert np.allclose(bins.means(), np.nanmean(rows.reshape(-1, 8, 2), axis=1))


def test_a_burst_of_tone_is_drawn_at_its_time_and_frequency():
    time = np.arange(44100) / 44100
    tone = (np.sin(2 * np.pi * 2000 * time) * np.exp(-(((time - 0.7) / 0.01) ** 2))).astype(np.float32)
    overview = Overview(["time"], 44100, start_s=0.5, end_s=math.inf, expected_s=0.5)
    for part in np.split(tone, [5, 30000]):
        overview.listen(part)
    power = overview.power.means()
    step, band = np.unravel_index(power.argmax(), power.shape)
    assert abs(0.5 + step * overview.spectrum_bin_s - 0.7) <= 0.001
    assert band * 8000 / (power.shape[1] - 1) == 2000
