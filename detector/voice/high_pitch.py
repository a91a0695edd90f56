"""Voices above 800 Hz, whose period is shorter than any candidate, so that two or more are taken for one."""

from typing import Any

import numpy as np

from ..lanes import step
from .spectrum import BIN_HZ, POWER_START

_LOWEST_HZ, _HIGHEST_HZ = 780, 1500
_LOWEST_MISTAKEN_HZ = 280
# A harmonic is absent if it has this share of its neighbours' power, or is faint and no peak.
_ABSENT, _FAINT, _PEAK = np.float32(0.002), np.float32(0.05), np.float32(5)


@step
def true_pitch(f0: np.float32, state: Any) -> np.float32:
    """f0, or a multiple of it if `state.power` holds only that multiple's harmonics."""
    if f0 < _LOWEST_MISTAKEN_HZ:
        return f0
    for multiple in range(int(_HIGHEST_HZ / f0), max(1, int(_LOWEST_HZ / f0)), -1):
        shared = others = between = np.float32(0)
        for harmonic in range(1, 2 * multiple + 1):
            if harmonic % multiple:
                others += _power_near(f0 * harmonic, state)
                for side in -0.5, 0.5:
                    between += _power_near(f0 * (harmonic + side), state) / 2
            else:
                shared += _power_near(f0 * harmonic, state)
        if others < min(_ABSENT * shared + _PEAK * between, _FAINT * shared):
            return np.float32(f0 * multiple)
    return f0


@step
def _power_near(hz: float, state: Any) -> np.float32:
    """Without the pre-emphasis, which would hide an ordinary voice's first harmonic."""
    at = POWER_START + int(hz / BIN_HZ)
    return np.float32((state.power[at - 1] + state.power[at] + state.power[at + 1]) / (hz * hz))
