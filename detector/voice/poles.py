"""Moves estimated formants onto the nearest resonances of the frame's own linear predictors.

One predictor's poles shift with its order, and no order suits every voice, so several vote. Each lane
follows one formant in a predictor of one order.
"""

from typing import Any

import numpy as np

from ..lanes import (
    LANES,
    Shapes,
    larger,
    load,
    log2,
    multiply_add,
    spread,
    step,
    store,
    total,
    where_above,
)
from .spectrum import BIN_HZ, POWER_START

_BINS = 176  # 5.5 kHz
_HZ_PER_RADIAN = _BINS * BIN_HZ / np.pi
_ORDERS = (10, 11, 12, 13)
_TOP_ORDER = max(_ORDERS)
_NOISE_FLOOR = np.float32(1.00002)
_NEWTON_STEPS = 4
_START_RADIUS = 1.05  # a bandwidth of 170 Hz
# The distance from the estimate of F1, F2 and F3, as a share of it, at which a pole's vote fades to nothing.
_REACH = (0.55, 0.25, 0.15)
_HALF_VOTE_BANDWIDTH_HZ = 400
_ESTIMATE_VOTE = np.float32(0.4)

SCRATCH: Shapes = {
    "autocorrelation": LANES,
    "forward": (_TOP_ORDER, LANES),
    "backward": (_TOP_ORDER, LANES),
    "predictor": (_TOP_ORDER + 1, LANES),
}


def pole_tables() -> dict[str, np.ndarray]:
    formant_lanes = np.arange(LANES) // len(_ORDERS) == np.arange(3)[:, None]
    return {
        "cosines": np.cos(np.outer(np.arange(_BINS) + 0.5, np.arange(LANES)) * np.pi / _BINS),
        "orders": np.resize(_ORDERS, LANES),
        "formant_lanes": formant_lanes,
        "inverse_reach": (1 / np.array(_REACH)) @ formant_lanes,
    }


@step
def fit_predictors(state: Any, tables: Any) -> None:
    """Fills `state.predictor` from `state.power`, by Schur's recursion."""
    sum0 = sum1 = sum2 = sum3 = spread(0)
    for at in range(0, _BINS, 4):
        power = state.power[POWER_START + at :]
        sum0 = multiply_add(load(tables.cosines, at * LANES), power[0], sum0)
        sum1 = multiply_add(load(tables.cosines, (at + 1) * LANES), power[1], sum1)
        sum2 = multiply_add(load(tables.cosines, (at + 2) * LANES), power[2], sum2)
        sum3 = multiply_add(load(tables.cosines, (at + 3) * LANES), power[3], sum3)
    store(state.autocorrelation, 0, (sum0 + sum1) + (sum2 + sum3))
    state.autocorrelation[0] *= _NOISE_FLOOR
    forward, backward, predictor = state.forward, state.backward, state.predictor
    for lag in range(_TOP_ORDER):
        store(forward, lag * LANES, spread(state.autocorrelation[lag + 1]))
        store(backward, lag * LANES, spread(state.autocorrelation[lag]))
    store(predictor, 0, spread(1))
    for order in range(_TOP_ORDER):
        done = order * LANES
        reflection = where_above(
            load(tables.orders, 0), order, 0 - load(forward, done) / load(backward, 0), 0
        )
        for at in range(0, _TOP_ORDER * LANES - done, LANES):
            ahead, behind = load(forward, done + at), load(backward, at)
            store(forward, done + at, multiply_add(reflection, behind, ahead))
            store(backward, at, multiply_add(reflection, ahead, behind))
        store(predictor, done + LANES, reflection)
        for at in range(LANES, (order + 1) // 2 * LANES + 1, LANES):
            early, late = load(predictor, at), load(predictor, done + LANES - at)
            store(predictor, at, multiply_add(reflection, late, early))
            store(predictor, done + LANES - at, multiply_add(reflection, early, late))


@step
def move_to_poles(formants: np.ndarray, state: Any, tables: Any) -> None:
    """Corrects three estimates in Hz. One with no pole near it stays where it is."""
    _put_in_order(formants)
    f1, f2, f3 = formants[0], formants[1], formants[2]
    estimate = _by_formant(f1, f2, f3, tables)
    cos, sin = _direction(estimate * (1 / _HZ_PER_RADIAN))
    real, imaginary = cos * _START_RADIUS, sin * _START_RADIUS
    unrest = spread(0)
    for _ in range(_NEWTON_STEPS):
        real, imaginary, unrest = _newton_step(real, imaginary, state.predictor)
    along = real * cos + imaginary * sin
    tangent = (imaginary * cos - real * sin) / larger(along, 1e-3)
    shift = (
        tangent / (1 + tangent * tangent * 0.32) * _HZ_PER_RADIAN / estimate
    )  # the arctangent of a small angle
    width = log2(real * real + imaginary * imaginary) * (np.log(2) * _HZ_PER_RADIAN / _HALF_VOTE_BANDWIDTH_HZ)
    # Nor is a pole a formant's own if it lies at its neighbour.
    room = where_above(
        shift, 0, _by_formant(f2 - f1, f3 - f2, f3, tables), _by_formant(f1, f2 - f1, f3 - f2, tables)
    )
    distance = shift * larger(load(tables.inverse_reach, 0), estimate / (room + 1))
    nearness = larger(1 - distance * distance, 0)
    nearness *= nearness
    votes = nearness * nearness / (1 + width * width + unrest * 2000)
    votes = where_above(along, 0.8, larger(votes, 0), 0)
    pulls = where_above(votes, 0, votes * shift, 0)
    for formant in range(3):
        own = load(tables.formant_lanes, formant * LANES)
        formants[formant] *= np.float32(1) + total(pulls * own) / (total(votes * own) + _ESTIMATE_VOTE)
    _put_in_order(formants)


@step
def _put_in_order(formants: np.ndarray) -> None:
    for at in 0, 1, 0:
        formants[at], formants[at + 1] = (
            min(formants[at], formants[at + 1]),
            max(formants[at], formants[at + 1]),
        )


@step
def _by_formant(first: np.float32, second: np.float32, third: np.float32, tables: Any) -> Any:
    upper = where_above(load(tables.formant_lanes, LANES), 0, second, third)
    return where_above(load(tables.formant_lanes, 0), 0, first, upper)


@step
def _direction(angle: Any) -> tuple[Any, Any]:
    """Cosine and sine up to π: a series for a quarter of the angle, doubled twice."""
    square = angle * angle * (1 / 16)
    sin = angle * (0.25 - square * (1 / 24 - square * (1 / 480)))
    cos = 1 - square * (0.5 - square * (1 / 24 - square * (1 / 720)))
    for _ in range(2):
        cos, sin = cos * cos - sin * sin, 2 * cos * sin
    return cos, sin


@step
def _newton_step(real: Any, imaginary: Any, predictor: np.ndarray) -> tuple[Any, Any, Any]:
    """A point nearer to a root of the predictor's polynomial, and the squared relative length of the step."""
    # Dividing twice by the real quadratic that has this point as a root takes half the work of complex sums.
    twice_real, less_square = real + real, 0 - (real * real + imaginary * imaginary)
    once1 = once2 = twice1 = twice2 = spread(0)
    for power in range(_TOP_ORDER, 0, -1):
        twice1, twice2 = multiply_add(twice_real, twice1, multiply_add(less_square, twice2, once2)), twice1
        coefficient = load(predictor, power * LANES)
        once1, once2 = multiply_add(twice_real, once1, multiply_add(less_square, once2, coefficient)), once1
    twice0 = twice_real * twice1 + less_square * twice2 + once2
    value_real, value_imaginary = 1 + real * once1 + less_square * once2, imaginary * once1
    slope_real = once1 - 2 * imaginary * imaginary * twice1
    slope_imaginary = 2 * imaginary * (twice0 - real * twice1)
    # The other roots lie around the circle, and each adds about a half to z A'(z) / A(z): leave that out.
    pull_real = real * slope_real - imaginary * slope_imaginary - 4.5 * value_real
    pull_imaginary = real * slope_imaginary + imaginary * slope_real - 4.5 * value_imaginary
    scale = 1 / (pull_real * pull_real + pull_imaginary * pull_imaginary)
    step_real = (value_real * pull_real + value_imaginary * pull_imaginary) * scale
    step_imaginary = (value_imaginary * pull_real - value_real * pull_imaginary) * scale
    return (
        real - (real * step_real - imaginary * step_imaginary),
        imaginary - (real * step_imaginary + imaginary * step_real),
        step_real * step_real + step_imaginary * step_imaginary,
    )
