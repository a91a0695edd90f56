"""Estimates F1 to F3: a network rates the frequencies that each could have, and continuity weighs in."""

from typing import Any

import numpy as np

from ..lanes import (
    LANES,
    bits_above,
    exp2,
    larger,
    largest,
    load,
    lowest_bit,
    magnitude,
    multiply_add,
    spread,
    step,
    store,
    total,
    where_above,
)
from .envelope import INPUTS

WIDTH = 8 * LANES
LAYERS = 4
MARKS = 2 * LANES
# The frequencies that the network rates for each formant, evenly spaced in octaves.
MARK_OCTAVES = np.linspace(np.log2([200, 500, 1250]), np.log2([1300, 3700, 4700]), MARKS, axis=1)
_LONGEST_STEP = 4  # in marks, from one frame to the next
_STEP_CHANCES = np.exp(-np.abs(np.arange(-_LONGEST_STEP, _LONGEST_STEP + 1)) / 1.2)
_LEAP_CHANCE = 0.1 / MARKS
# Each formant is rated alone, so two may claim one peak. Marks this near the formant below count for less.
_CROWDED_OCTAVES = 0.22
_BELIEF_ROW = MARKS + LANES  # zeros between the rows, for steps to reach into

STATE = {"activations": WIDTH, "choices": MARKS, "beliefs": LANES + 3 * _BELIEF_ROW}


def formant_tables() -> dict[str, np.ndarray]:
    return {"mark_octaves": MARK_OCTAVES, "step_chances": _STEP_CHANCES / _STEP_CHANCES.sum()}


@step
def forget_formants(state: Any) -> None:
    for at in range(0, len(state.beliefs), LANES):
        store(state.beliefs, at, spread(0))


@step
def estimate_formants(formants: np.ndarray, state: Any, tables: Any) -> None:
    """Fills in three frequencies in Hz from `state.inputs`."""
    for at in range(0, WIDTH, LANES):
        store(state.activations, at, load(state.inputs, at) if at < INPUTS else spread(0))
    for layer in range(LAYERS):
        floor = 0 if layer < LAYERS - 1 else -np.inf
        _apply_layer(state.activations, tables.formant_weights[layer], tables.formant_biases[layer], floor)
    octave = np.float32(0)
    for formant in range(3):
        _update_belief(formant, state, tables)
        octave = _likeliest_above(octave, formant, state, tables)
        formants[formant] = largest(exp2(spread(octave)))


@step
def _apply_layer(values: np.ndarray, weights: np.ndarray, biases: np.ndarray, floor: float) -> None:
    """In place. Most values are zero, and their rows of weights are never read."""
    sums = _eight(biases, 0)
    for half in range(0, WIDTH, 4 * LANES):
        active = 0
        for at in range(0, 4 * LANES, LANES):
            active |= bits_above(magnitude(load(values, half + at)), 0) << at
        while active:
            index = half + lowest_bit(active)
            active &= active - 1
            row, value = _eight(weights, index * WIDTH), values[index]
            sums = (
                multiply_add(row[0], value, sums[0]),
                multiply_add(row[1], value, sums[1]),
                multiply_add(row[2], value, sums[2]),
                multiply_add(row[3], value, sums[3]),
                multiply_add(row[4], value, sums[4]),
                multiply_add(row[5], value, sums[5]),
                multiply_add(row[6], value, sums[6]),
                multiply_add(row[7], value, sums[7]),
            )
    for index in range(len(sums)):
        store(values, index * LANES, larger(sums[index], floor))


@step
def _eight(array: np.ndarray, at: int) -> tuple[Any, ...]:
    return (
        load(array, at),
        load(array, at + LANES),
        load(array, at + 2 * LANES),
        load(array, at + 3 * LANES),
        load(array, at + 4 * LANES),
        load(array, at + 5 * LANES),
        load(array, at + 6 * LANES),
        load(array, at + 7 * LANES),
    )


@step
def _update_belief(formant: int, state: Any, tables: Any) -> None:
    """One step of a hidden Markov filter over the marks."""
    marks, row = formant * MARKS, LANES + formant * _BELIEF_ROW
    low, high = load(state.activations, marks), load(state.activations, marks + LANES)
    top = largest(larger(low, high))
    expected_low = expected_high = spread(_LEAP_CHANCE)
    for index in range(len(tables.step_chances)):
        at, chance = row + index - _LONGEST_STEP, tables.step_chances[index]
        expected_low = multiply_add(load(state.beliefs, at), chance, expected_low)
        expected_high = multiply_add(load(state.beliefs, at + LANES), chance, expected_high)
    low = expected_low * exp2(larger((low - top) * np.log2(np.e), -40))
    high = expected_high * exp2(larger((high - top) * np.log2(np.e), -40))
    share = np.float32(1) / total(low + high)
    low, high = low * share, high * share
    store(state.beliefs, row, low)
    store(state.beliefs, row + LANES, high)


@step
def _likeliest_above(octave_below: np.float32, formant: int, state: Any, tables: Any) -> np.float32:
    """The centre of the belief's highest peak, in octaves."""
    for at in range(0, MARKS, LANES):
        room = (load(tables.mark_octaves, formant * MARKS + at) - octave_below) * (1 / _CROWDED_OCTAVES)
        room = where_above(room, 1, 1, larger(room, 1e-3))
        store(state.choices, at, load(state.beliefs, LANES + formant * _BELIEF_ROW + at) * room * room * room)
    low, high = load(state.choices, 0), load(state.choices, LANES)
    top = largest(larger(low, high))
    peak = lowest_bit(~(bits_above(top, low) | bits_above(top, high) << LANES))
    mass = moment = np.float32(0)
    for mark in range(max(peak - 2, 0), min(peak + 3, MARKS)):
        mass += state.choices[mark]
        moment += state.choices[mark] * tables.mark_octaves[formant, mark]
    return moment / mass
