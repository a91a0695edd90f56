"""Chooses f0, or none, from the peaks of the correlation: the best path so far, seen one frame later."""

from typing import Any

import numpy as np

from phonoscope.lanes import (
    LANES,
    bits_above,
    larger,
    largest,
    load,
    log2,
    lowest_bit,
    magnitude,
    spread,
    step,
    store,
    where_above,
)
from phonoscope.periodicity import LAGS, RATE, SHORTEST_LAG, measure_correlation

_LOWEST_PEAK = 0.3
_VOICING_THRESHOLD = 0.58
_OCTAVE_COST = 0.04
_JUMP_COST = 0.6
_SWITCH_COST = 0.25

STATE = {
    "lags": LANES,
    "heights": LANES,
    "last_lags": LANES,
    "scores": LANES,
    "octaves": LANES,
    "last_count": (),
    "unvoiced_score": (),
    "loudest": (),
}


@step
def next_pitch(state: Any, tables: Any) -> float:
    """f0 in Hz, or NaN, for the frame before the one whose block has just been added."""
    level = measure_correlation(state, tables)
    state.loudest = max(state.loudest * 0.995, level)
    store(state.lags, 0, spread(1))
    store(state.heights, 0, spread(-100))
    count = 0
    correlation = state.correlation
    for first in range(0, LAGS, LANES):
        bits = bits_above(
            load(correlation, first + 1),
            larger(larger(load(correlation, first), load(correlation, first + 2)), _LOWEST_PEAK),
        )
        while bits and count < LANES:
            at = first + 1 + lowest_bit(bits)
            bits &= bits - 1
            if at < LAGS - 1:
                a, b, c = correlation[at - 1], correlation[at], correlation[at + 1]
                shift = 0.5 * (c - a) / (2 * b - a - c)
                state.lags[count] = SHORTEST_LAG + at + shift
                state.heights[count] = b + 0.25 * (c - a) * shift
                count += 1
    octaves = log2(load(state.lags, 0))
    strengths = load(state.heights, 0) - (octaves - 5.5) * _OCTAVE_COST
    unvoiced = _VOICING_THRESHOLD + max(0.0, 1 - np.sqrt(level / state.loudest) / 0.04)
    best, origin = spread(state.unvoiced_score - _SWITCH_COST), spread(np.nan)
    quiet_best, quiet_origin = state.unvoiced_score, np.nan
    for last in range(int(state.last_count)):
        score = state.scores[last] - magnitude(octaves - state.octaves[last]) * _JUMP_COST
        origin = where_above(score, best, state.last_lags[last], origin)
        best = larger(score, best)
        if state.scores[last] - _SWITCH_COST > quiet_best:
            quiet_best, quiet_origin = state.scores[last] - _SWITCH_COST, state.last_lags[last]
    best += strengths
    quiet_best += unvoiced
    top = largest(best)
    lag = quiet_origin if quiet_best >= top else largest(where_above(top, best, 0, origin))
    top = max(top, quiet_best)
    store(state.scores, 0, best - top)
    store(state.octaves, 0, octaves)
    store(state.last_lags, 0, load(state.lags, 0))
    state.unvoiced_score, state.last_count = quiet_best - top, count
    return RATE / lag if lag > 0 else np.nan
