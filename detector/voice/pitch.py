"""Chooses f0, or none: a network gives each candidate its odds, and the best path through them decides."""

from typing import Any

import numpy as np

from ..lanes import (
    LANES,
    Shapes,
    larger,
    largest,
    load,
    log2,
    magnitude,
    multiply_add,
    spread,
    step,
    store,
    where_above,
)
from .periodicity import RATE
from .pitch_candidates import CUES

HIDDEN = 16
# All in natural log odds.
_VOICED_BONUS = np.float32(0.3)
_OCTAVE_JUMP_COST = np.float32(6)
_SWITCH_COST = np.float32(2.2)
_UNVOICED = np.float32(0)  # as a lag

STATE: Shapes = {
    "hidden": (2, HIDDEN, LANES),
    "last_lags": LANES,
    "last_octaves": LANES,
    "path_scores": LANES,
    "last_count": (),
    "unvoiced_score": (),
}


@step
def choose_pitch(count: int, state: Any, tables: Any) -> np.float32:
    """Extends the paths by `count` candidates. Returns the f0 in Hz, or NaN, of the frame *before* them."""
    octaves = log2(load(state.lags, 0))
    scores, origins = spread(state.unvoiced_score - _SWITCH_COST), spread(_UNVOICED)
    unvoiced_score, unvoiced_origin = state.unvoiced_score, _UNVOICED
    for last in range(int(state.last_count)):
        score, lag = state.path_scores[last], state.last_lags[last]
        continued = score - magnitude(octaves - state.last_octaves[last]) * _OCTAVE_JUMP_COST
        origins = where_above(continued, scores, lag, origins)
        scores = larger(continued, scores)
        if score - _SWITCH_COST > unvoiced_score:
            unvoiced_score, unvoiced_origin = score - _SWITCH_COST, lag
    odds = _log_odds(state, tables) if count else spread(0)
    scores = where_above(
        count, load(tables.lane_numbers, 0), larger(scores + odds + _VOICED_BONUS, -1e3), -1e3
    )
    top = largest(scores)
    lag = largest(where_above(top, scores, _UNVOICED, origins)) if top > unvoiced_score else unvoiced_origin
    top = max(top, unvoiced_score)
    store(state.path_scores, 0, scores - top)
    store(state.last_octaves, 0, octaves)
    store(state.last_lags, 0, load(state.lags, 0))
    state.unvoiced_score, state.last_count = unvoiced_score - top, count
    return np.float32(RATE) / lag if lag > _UNVOICED else np.float32(np.nan)


def pitch_tables() -> dict[str, np.ndarray]:
    return {"lane_numbers": np.arange(LANES)}


@step
def _log_odds(state: Any, tables: Any) -> Any:
    _apply_layer(state.cues, CUES, tables.pitch_weights0, tables.pitch_biases0, state.hidden[0])
    _apply_layer(state.hidden[0], HIDDEN, tables.pitch_weights1, tables.pitch_biases1, state.hidden[1])
    odds = spread(tables.pitch_biases2[0])
    for unit in range(HIDDEN):
        odds = multiply_add(load(state.hidden[1], unit * LANES), tables.pitch_weights2[unit, 0], odds)
    return odds


@step
def _apply_layer(
    inputs: np.ndarray, size: int, weights: np.ndarray, biases: np.ndarray, out: np.ndarray
) -> None:
    """inputs: [size, candidates]. out: [HIDDEN, candidates]."""
    for unit in range(0, HIDDEN, 4):
        sum0, sum1 = spread(biases[unit]), spread(biases[unit + 1])
        sum2, sum3 = spread(biases[unit + 2]), spread(biases[unit + 3])
        for index in range(size):
            value = load(inputs, index * LANES)
            sum0 = multiply_add(value, weights[index, unit], sum0)
            sum1 = multiply_add(value, weights[index, unit + 1], sum1)
            sum2 = multiply_add(value, weights[index, unit + 2], sum2)
            sum3 = multiply_add(value, weights[index, unit + 3], sum3)
        for offset, value in enumerate((sum0, sum1, sum2, sum3)):
            store(out, (unit + offset) * LANES, larger(value, 0))
