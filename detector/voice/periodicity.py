"""How alike the signal is to itself one period earlier, for every period that a voice can have.

The signal is halved to 8 kHz and band-passed. Each 10 ms block is correlated with its past once; a frame's
normalised correlation is a weighted sum of the last few blocks.
"""

from typing import Any

import numpy as np

from ..lanes import LANES, larger, load, multiply_add, root, spread, step, store, total
from ..timing import HOP_SAMPLES, SAMPLE_RATE

RATE = SAMPLE_RATE // 2
BLOCK = HOP_SAMPLES // 2
LAGS = 8 * LANES
SHORTEST_LAG = 9  # so peaks lie between 10 and 135 samples: 800 to 59 Hz
_HISTORY = BLOCK + LAGS + LANES
_BLOCKS = 6
# How far the moment that is measured lies before the end of the newest block, at 16 kHz.
DELAY_SAMPLES = 360
_FILTER_DELAY = 4
_LOW_PASS_HZ = 900
_HIGH_PASS_HZ = 120

STATE = {
    "history": _HISTORY,  # newest first, so that growing lags are neighbours in memory
    "filter_memory": 8,
    "products": _BLOCKS * LAGS,
    "past_energies": _BLOCKS * LAGS,
    "energies": _BLOCKS,
    "treble_energies": _BLOCKS,
    "correlation": LAGS + 2 * LANES,
}


def _butterworth_feedback(corner_hz: float) -> tuple[np.float32, np.float32]:
    """The weights of the last two outputs in a second-order section."""
    warped = np.tan(np.pi * corner_hz / RATE)
    scale = 1 + np.sqrt(2) * warped + warped**2
    return np.float32(2 * (1 - warped**2) / scale), np.float32((np.sqrt(2) * warped - 1 - warped**2) / scale)


_LOW1, _LOW2 = _butterworth_feedback(_LOW_PASS_HZ)
_HIGH1, _HIGH2 = _butterworth_feedback(_HIGH_PASS_HZ)
_LOW_GAIN = np.float32((1 - _LOW1 - _LOW2) / 32)


def periodicity_tables() -> dict[str, np.ndarray]:
    """Each block's weight at each lag: a window centred on the frame, longer for longer periods."""
    lags = SHORTEST_LAG + np.arange(LAGS)
    ages = (np.arange(_BLOCKS)[:, None] + 0.5) * BLOCK + lags / 2 + _FILTER_DELAY
    half_width = 150 + 0.6 * lags
    weights = np.cos(np.pi / 2 * np.clip((ages - DELAY_SAMPLES / 2) / half_width, -1, 1)) ** 2
    return {"block_weights": (weights / weights.sum(axis=0)).ravel()}


@step
def add_block(samples: np.ndarray, start: int, state: Any) -> None:
    """Takes in the hop that begins at `start`."""
    for at in range(_HISTORY - LANES, BLOCK - 1, -LANES):
        store(state.history, at, load(state.history, at - BLOCK))
    for at in range((_BLOCKS - 1) * LAGS - LANES, -1, -LANES):
        store(state.products, at + LAGS, load(state.products, at))
        store(state.past_energies, at + LAGS, load(state.past_energies, at))
    for block in range(_BLOCKS - 1, 0, -1):
        state.energies[block] = state.energies[block - 1]
        state.treble_energies[block] = state.treble_energies[block - 1]
    _filter(samples, start, state)
    for first_lag in range(0, LAGS, 4 * LANES):
        _correlate(first_lag, state)
    energy = np.float32(0)
    for at in range(0, BLOCK, 2):
        energy += state.history[at] * state.history[at]
    state.energies[0] = energy
    treble = spread(0)
    for at in range(start, start + HOP_SAMPLES, LANES):
        rise = load(samples, at) - load(samples, at - 1)
        treble = multiply_add(rise, rise, treble)
    state.treble_energies[0] = total(treble)


@step
def _filter(samples: np.ndarray, start: int, state: Any) -> None:
    memory = state.filter_memory
    in1, in2, low1, low2, high1, high2 = memory[0], memory[1], memory[2], memory[3], memory[4], memory[5]
    for index in range(BLOCK):
        at = np.uint64(start + 2 * index)
        in0 = samples[at] + samples[at + np.uint64(1)]
        low0 = (in0 - in2) * _LOW_GAIN + _LOW2 * low2 + _LOW1 * low1
        high0 = (low0 - low2) + _HIGH2 * high2 + _HIGH1 * high1
        state.history[BLOCK - 1 - index] = high0
        in1, in2, low1, low2, high1, high2 = in0, in1, low0, low1, high0, high1
    if not 1e-15 < abs(high1) + abs(high2) < 1e15:  # Neither crawl through denormals nor keep a NaN.
        low1 = low2 = high1 = high2 = np.float32(0)
    memory[0], memory[1], memory[2], memory[3], memory[4], memory[5] = in1, in2, low1, low2, high1, high2


@step
def _correlate(first_lag: int, state: Any) -> None:
    """Four vectors of lags. The band is narrow enough for every other sample to stand for all."""
    product0 = product1 = product2 = product3 = energy0 = energy1 = energy2 = energy3 = spread(0)
    history = state.history
    for at in range(0, BLOCK, 2):
        now, then = history[at], at + SHORTEST_LAG + first_lag
        past = load(history, then)
        product0, energy0 = multiply_add(past, now, product0), multiply_add(past, past, energy0)
        past = load(history, then + LANES)
        product1, energy1 = multiply_add(past, now, product1), multiply_add(past, past, energy1)
        past = load(history, then + 2 * LANES)
        product2, energy2 = multiply_add(past, now, product2), multiply_add(past, past, energy2)
        past = load(history, then + 3 * LANES)
        product3, energy3 = multiply_add(past, now, product3), multiply_add(past, past, energy3)
    for product, energy in (product0, energy0), (product1, energy1), (product2, energy2), (product3, energy3):
        store(state.products, first_lag, product)
        store(state.past_energies, first_lag, energy)
        first_lag += LANES


@step
def measure_correlation(state: Any, tables: Any) -> np.float32:
    """Fills `state.correlation`, and returns the energy in the band."""
    level = np.float32(0)
    for lag in range(0, LAGS, LANES):
        product = spread(0)
        energy = past_energy = spread(1e-18)
        for block in range(_BLOCKS):
            at = block * LAGS + lag
            weight = load(tables.block_weights, at)
            product = multiply_add(weight, load(state.products, at), product)
            past_energy = multiply_add(weight, load(state.past_energies, at), past_energy)
            energy = multiply_add(weight, state.energies[block], energy)
        store(state.correlation, lag, larger(product / root(energy * past_energy), -1))  # never NaN
        if lag == 0:
            level = total(energy) / np.float32(LANES)
    return level
