"""The best way through a chain of units, some of which may be left out."""

import numpy as np

from ..compiling import compiled

# Only this many states around the best one are kept, so that memory grows with the audio alone.
BEAM_STATES = 768
STATES_PER_UNIT = 3  # Each takes a frame or more.
_IMPOSSIBLE = -1e30
_STAY, _ADVANCE, _SKIP = 0, 1, 2


@compiled()
def best_starts(
    scores: np.ndarray, columns: np.ndarray, optional: np.ndarray, costs: np.ndarray, changes: np.ndarray
) -> np.ndarray:
    """Each unit's first frame, or -1 if it is left out; all -1 if there is no way through.

    scores: [frames, any] log scores, of which unit `u` takes column `columns[u]`.
    optional, costs: [units] whether a unit may be left out (never two in a row), and what entering it costs.
    changes: [frames] the score for entering any unit at that frame.
    """
    frames, states = len(scores), len(columns) * STATES_PER_UNIT
    width = min(states, BEAM_STATES)
    moves = np.empty((frames, width), np.uint8)
    lows = np.zeros(frames, np.int64)
    previous, current = np.full(states, _IMPOSSIBLE), np.full(states, _IMPOSSIBLE)
    # The frames that each unit and those after it need, so that the beam moves on in time to reach the end.
    needed = np.cumsum((~optional)[::-1] * STATES_PER_UNIT)[::-1]
    best_state = low = 0
    for frame in range(frames):
        new_low = max(low, min(best_state - width // 2, states - width))
        while new_low + width < states and needed[(new_low + width // 2) // STATES_PER_UNIT] > frames - frame:
            new_low += 1
        best = _IMPOSSIBLE
        for state in range(new_low, new_low + width):
            unit, part = state // STATES_PER_UNIT, state % STATES_PER_UNIT
            score, move = previous[state], _STAY
            if frame == 0:
                opens = part == 0 and (unit == 0 or (unit == 1 and optional[0]))
                score = -costs[unit] if opens else _IMPOSSIBLE
            elif state:
                entry = changes[frame] - costs[unit] if part == 0 else 0.0
                if previous[state - 1] + entry > score:
                    score, move = previous[state - 1] + entry, _ADVANCE
                may_skip = part == 0 and unit >= 2 and optional[unit - 1]
                if may_skip and previous[state - 1 - STATES_PER_UNIT] + entry > score:
                    score, move = previous[state - 1 - STATES_PER_UNIT] + entry, _SKIP
            current[state] = score + scores[frame, columns[unit]]
            moves[frame, state - new_low] = move
            if current[state] > best:
                best, best_state = current[state], state
        previous[low:new_low] = _IMPOSSIBLE
        current[low:new_low] = _IMPOSSIBLE
        lows[frame] = low = new_low
        previous, current = current, previous

    starts = np.full(len(columns), -1)
    state = states - 1
    if optional[-1] and len(columns) > 1 and previous[state - STATES_PER_UNIT] > previous[state]:
        state -= STATES_PER_UNIT
    if previous[state] < _IMPOSSIBLE / 2:
        return starts
    for frame in range(frames - 1, -1, -1):
        starts[state // STATES_PER_UNIT] = frame
        move = moves[frame, state - lows[frame]]
        state -= 1 + STATES_PER_UNIT if move == _SKIP else int(move)
    return starts


@compiled()
def refined_edges(
    scores: np.ndarray, columns: np.ndarray, edges: np.ndarray, changes: np.ndarray, temperature: float
) -> np.ndarray:
    """[units + 1] edges in frames, each inner one moved to its mean position between its two units."""
    refined = edges.astype(np.float64)
    for index in range(1, len(columns)):
        first = (edges[index - 1] + edges[index]) // 2 + 1
        last = max(first, (edges[index] + edges[index + 1] - 1) // 2)
        totals, running = np.empty(last - first + 1), 0.0
        for frame in range(first, last + 1):
            totals[frame - first] = running + changes[frame]
            running += scores[frame, columns[index - 1]] - scores[frame, columns[index]]
        weights = np.exp((totals - totals.max()) / temperature)
        refined[index] = first + (weights * np.arange(len(weights))).sum() / weights.sum()
    return refined
