"""A frame's spectrum without its harmonics or its level: what the formant network sees."""

from typing import Any

import numpy as np

from ..lanes import (
    LANES,
    alternate,
    larger,
    largest,
    load,
    log2,
    magnitude,
    multiply_add,
    spread,
    step,
    store,
)
from .spectrum import BIN_HZ, POWER_START

BANDS = 6 * LANES  # every other bin, to 6 kHz
INPUTS = BANDS + LANES
_FLOOR = 1e-6
SCRATCH = {"inputs": INPUTS}


def envelope_tables() -> dict[str, np.ndarray]:
    return {"pitch_marks": np.linspace(np.log2(70), np.log2(600), LANES)}


@step
def measure_envelope(f0: np.float32, state: Any, tables: Any) -> None:
    """Fills `state.inputs` from `state.power`: its logarithm, averaged over one harmonic's width, then f0."""
    reach = min(max(f0 / np.float32(2 * BIN_HZ), np.float32(1.5)), np.float32(LANES - 2))
    whole = int(reach - np.float32(0.5))
    part = reach - np.float32(whole + 0.5)
    peak = spread(1e-30)
    for band in range(0, BANDS, LANES):
        at = POWER_START + 2 * band
        lower = (load(state.power, at - whole - 1) + load(state.power, at + whole + 1)) * part
        upper = (load(state.power, at + LANES - whole - 1) + load(state.power, at + LANES + whole + 1)) * part
        for offset in range(-whole, whole + 1):
            lower += load(state.power, at + offset)
            upper += load(state.power, at + LANES + offset)
        sums = alternate(lower, upper)
        store(state.inputs, band, sums)
        peak = larger(sums, peak)
    gain = np.float32(1) / largest(peak)
    for band in range(0, BANDS, LANES):
        store(state.inputs, band, log2(multiply_add(load(state.inputs, band), gain, _FLOOR)) * 0.25 + 2)
    store(state.inputs, BANDS, larger(1 - magnitude(log2(spread(f0)) - load(tables.pitch_marks, 0)) * 2, 0))
