import numba
import numpy as np
import pytest
from steady_vowels import VOWELS, vowel

from phonoscope import lanes
from phonoscope.lanes import LANES, load, store
from phonoscope.voice import poles, spectrum, tracker


@numba.njit
def powers_and_logarithms(values):
    out = np.empty((2, len(values)), np.float32)
    for at in range(0, len(values), LANES):
        store(out[0], at, lanes.exp2(load(values, at)))
        store(out[1], at, lanes.log2(lanes.magnitude(load(values, at))))
    return out


@numba.njit
def analyse(samples, states, tables):
    spectrum.measure_spectrum(samples, 1000, states[0], tables[0])
    poles.fit_predictors(states[0], tables[0])


def test_exp2_and_log2_are_as_close_as_they_say():
    values = np.linspace(-100, 100, 1000 * LANES, dtype=np.float32)
    powers, logarithms = powers_and_logarithms(values)
    np.testing.assert_allclose(powers, np.exp2(values), rtol=2e-4)
    np.testing.assert_allclose(logarithms, np.log2(np.abs(values)), atol=1e-3)


def test_every_field_of_a_record_starts_on_a_cache_line():
    record = lanes.aligned_record(lanes.record_layout(one=(), few=3, many=(5, 7), last=16))
    assert [record[name].ctypes.data % 64 for name in record.dtype.names] == [0] * 4


def test_spectrum_and_predictors_equal_numpys():
    samples, state = vowel(130, VOWELS["e"]), lanes.aligned_record(tracker.STATE)
    analyse(samples, state, tracker.make_tables())
    windowed = np.diff(samples[743:1256]) * np.hanning(514)[1:-1]
    power = np.abs(np.fft.rfft(windowed, 1024)[1::2][: spectrum.BINS]) ** 2
    np.testing.assert_allclose(state["power"][0, spectrum.POWER_START :], power, atol=1e-5 * power.max())

    r = np.cos(np.outer(np.arange(14), np.arange(176) + 0.5) * np.pi / 176) @ power[:176]
    r[0] *= 1.00002
    for lane, order in enumerate([10, 11, 12, 13]):
        matrix = r[np.abs(np.arange(order)[:, None] - np.arange(order))]
        wanted = np.r_[1, -np.linalg.solve(matrix, r[1 : order + 1]), np.zeros(13 - order)]
        assert state["predictor"][0, :, lane] == pytest.approx(wanted, abs=0.01)
