"""F1 to F3 as the first peaks of a linear predictor's spectrum."""

from typing import Any

import numpy as np

from phonoscope.lanes import LANES, load, multiply_add, spread, step, store
from phonoscope.spectrum import BIN_HZ

_BINS = 176
_ORDER = 12
SCRATCH = {"autocorrelation": LANES, "predictor": LANES, "envelope": _BINS}


def formant_tables() -> dict[str, np.ndarray]:
    angles = np.outer(np.arange(_BINS) + 0.5, np.arange(LANES)) * np.pi / _BINS
    return {
        "cosines": np.cos(angles).ravel(),
        "lag_cos": np.cos(angles).T.ravel(),
        "lag_sin": np.sin(angles).T.ravel(),
    }


@step
def measure_formants(f0: float, state: Any, tables: Any, row: np.ndarray) -> None:
    sums = spread(0)
    for at in range(_BINS):
        sums = multiply_add(load(tables.cosines, at * LANES), state.power[at], sums)
    store(state.autocorrelation, 0, sums)
    r, a = state.autocorrelation, state.predictor
    order = _ORDER if f0 < 165 else _ORDER - 2
    a[0], error = 1, r[0] * 1.00001
    for m in range(1, order + 1):
        k = 0.0
        for i in range(m):
            k -= a[i] * r[m - i] / error
        a[m] = 0
        for i in range(m // 2 + 1):
            a[i], a[m - i] = a[i] + k * a[m - i], a[m - i] + k * a[i]
        error *= 1 - k * k
    for at in range(0, _BINS, LANES):
        real = imaginary = spread(0)
        for i in range(order + 1):
            real = multiply_add(load(tables.lag_cos, i * _BINS + at), a[i] * 1.015**i, real)
            imaginary = multiply_add(load(tables.lag_sin, i * _BINS + at), a[i] * 1.015**i, imaginary)
        store(state.envelope, at, real * real + imaginary * imaginary)
    found = 0
    for at in range(5, _BINS - 1):
        x, y, z = state.envelope[at - 1], state.envelope[at], state.envelope[at + 1]
        if x > y < z and found < 3:
            found += 1
            row[found] = (at + 0.5 + 0.5 * (x - z) / (x + z - 2 * y)) * BIN_HZ
