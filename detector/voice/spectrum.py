"""The power spectrum of one frame, pre-emphasised, from which formants are measured.

A 512-point transform in two stages (32 × 16), each a small matrix product. Bin `k` lies at
`(k + 0.5) * BIN_HZ`: the half step makes the two halves of a real signal's spectrum exact mirror images.
"""

from typing import Any

import numpy as np

from ..lanes import LANES, load, multiply_add, reverse, spread, step, store
from ..timing import SAMPLE_RATE

WINDOW_SAMPLES = 512
BIN_HZ = SAMPLE_RATE / WINDOW_SAMPLES
_ROWS = WINDOW_SAMPLES // LANES
_GROUPS = 7
BINS = _GROUPS * _ROWS - LANES  # to 6.5 kHz
POWER_START = LANES  # zeros come before bin 0, for smoothing to reach into

SCRATCH = {
    "windowed": WINDOW_SAMPLES,
    "real": LANES * LANES,
    "imaginary": LANES * LANES,
    "power": POWER_START + BINS,
}


def spectrum_tables() -> dict[str, np.ndarray]:
    """The window, and the cosines and sines of the first stage, the turn between them and the second."""
    lanes = np.arange(LANES)
    angles = {
        "first": np.outer(np.arange(_ROWS), lanes + 0.5) / _ROWS,
        "turn": np.outer(lanes, lanes + 0.5) / WINDOW_SAMPLES,
        "second": np.outer(np.arange(_GROUPS), lanes) / LANES,
    }
    return {
        "window": np.hanning(WINDOW_SAMPLES + 2)[1:-1],
        **{f"{name}_cos": np.cos(2 * np.pi * turns).ravel() for name, turns in angles.items()},
        **{f"{name}_sin": np.sin(2 * np.pi * turns).ravel() for name, turns in angles.items()},
    }


@step
def measure_spectrum(samples: np.ndarray, centre: int, state: Any, tables: Any) -> None:
    """Fills `state.power` from the samples around `centre`."""
    start = centre - WINDOW_SAMPLES // 2
    for at in range(0, WINDOW_SAMPLES, LANES):
        rise = load(samples, start + at) - load(samples, start + at - 1)
        store(state.windowed, at, rise * load(tables.window, at))
    for column in range(0, LANES, 4):
        _transform_four_columns(column, state, tables)
    for group in range(_GROUPS):
        real_cos = real_sin = imaginary_cos = imaginary_sin = spread(0)
        for column in range(LANES):
            real, imaginary = load(state.real, column * LANES), load(state.imaginary, column * LANES)
            cos, sin = tables.second_cos[group * LANES + column], tables.second_sin[group * LANES + column]
            real_cos = multiply_add(real, cos, real_cos)
            real_sin = multiply_add(real, sin, real_sin)
            imaginary_cos = multiply_add(imaginary, cos, imaginary_cos)
            imaginary_sin = multiply_add(imaginary, sin, imaginary_sin)
        real, imaginary = real_cos - imaginary_sin, imaginary_cos + real_sin
        store(state.power, POWER_START + group * _ROWS, real * real + imaginary * imaginary)
        if group:  # The same sums give the negative frequencies, which mirror the bins just below.
            real, imaginary = real_cos + imaginary_sin, imaginary_cos - real_sin
            store(
                state.power, POWER_START + group * _ROWS - LANES, reverse(real * real + imaginary * imaginary)
            )


@step
def _transform_four_columns(column: int, state: Any, tables: Any) -> None:
    """Four at a time, so that eight independent sums keep the multipliers busy."""
    real0 = real1 = real2 = real3 = imaginary0 = imaginary1 = imaginary2 = imaginary3 = spread(0)
    windowed = state.windowed
    for row in range(0, WINDOW_SAMPLES, LANES):
        cos, sin = load(tables.first_cos, row), load(tables.first_sin, row)
        at = row + column
        real0, imaginary0 = (
            multiply_add(cos, windowed[at], real0),
            multiply_add(sin, windowed[at], imaginary0),
        )
        at += 1
        real1, imaginary1 = (
            multiply_add(cos, windowed[at], real1),
            multiply_add(sin, windowed[at], imaginary1),
        )
        at += 1
        real2, imaginary2 = (
            multiply_add(cos, windowed[at], real2),
            multiply_add(sin, windowed[at], imaginary2),
        )
        at += 1
        real3, imaginary3 = (
            multiply_add(cos, windowed[at], real3),
            multiply_add(sin, windowed[at], imaginary3),
        )
    _turn(real0, imaginary0, column * LANES, state, tables)
    _turn(real1, imaginary1, (column + 1) * LANES, state, tables)
    _turn(real2, imaginary2, (column + 2) * LANES, state, tables)
    _turn(real3, imaginary3, (column + 3) * LANES, state, tables)


@step
def _turn(real: Any, imaginary: Any, at: int, state: Any, tables: Any) -> None:
    cos, sin = load(tables.turn_cos, at), load(tables.turn_sin, at)
    store(state.real, at, real * cos - imaginary * sin)
    store(state.imaginary, at, real * sin + imaginary * cos)
