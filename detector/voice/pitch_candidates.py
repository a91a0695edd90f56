"""The periods that a frame may have, one in each lane, and the cues by which a network judges them."""

from typing import Any

import numpy as np

from ..lanes import LANES, Shapes, bits_above, larger, load, log2, lowest_bit, spread, step, store
from .periodicity import LAGS, SHORTEST_LAG, measure_correlation

CUES = 18
_LOWEST_PEAK = np.float32(0.2)
_LOUDEST_KEPT = np.float32(0.98)  # falls by 9 dB a second
_QUIETEST_RISE = np.float32(1.01)
_LEVEL_RANGE = np.float32(1e5)  # 50 dB
_SILENT_LEVEL = 4e-11  # -120 dBFS: below it are only the ringing of filters and rounding
_FADE_IN_FRAMES = 10
_HALF, _ONE, _TINY = np.float32(0.5), np.float32(1), np.float32(1e-18)

STATE: Shapes = {
    "lags": LANES,
    "cues": (CUES, LANES),
    "recent_correlation": LAGS,
    "usual_correlation": LAGS,
    "usual_level": (),
    "loudest": (),
    "quietest": (),
    "frames_heard": (),
}


@step
def find_candidates(state: Any, tables: Any) -> int:
    """Fills `state.lags` and `state.cues` for the newest block. Returns the number of candidates."""
    level = measure_correlation(state, tables)
    if not 1e-17 < level < 1e18:  # Digital silence, a NaN or an overflow must leave no mark.
        return 0
    count, highest = _find_peaks(state)
    state.loudest = max(state.loudest * _LOUDEST_KEPT, level)
    # As a recording starts, the level is low only because its window is still mostly empty.
    filled = max(level, state.energies[0])
    quietest = min(state.quietest * _QUIETEST_RISE, filled) if state.quietest else filled
    state.quietest = max(quietest, state.loudest / _LEVEL_RANGE)

    cues = state.cues
    treble = state.treble_energies[1] + state.treble_energies[2] + _TINY
    store(cues, 7 * LANES, _doubt(load(cues, 0)))
    store(cues, 1 * LANES, _doubt(load(cues, LANES)))
    store(cues, 8 * LANES, _doubt(spread(highest)))
    store(cues, 9 * LANES, log2(load(state.lags, 0)) - 5.5)
    store(cues, 10 * LANES, spread(count) * 0.2)
    store(cues, 11 * LANES, spread(state.correlation[0]))
    store(cues, 12 * LANES, _level_ratio(level, state.loudest))
    store(cues, 13 * LANES, _level_ratio(level, state.quietest))
    store(cues, 14 * LANES, _level_ratio(level, treble))
    store(cues, 15 * LANES, _level_ratio(level, state.energies[0] + _TINY))
    store(cues, 16 * LANES, _level_ratio(level, state.energies[4] + _TINY))
    store(cues, 17 * LANES, _doubt(load(cues, 3 * LANES)))

    # Loud frames count for more in what is usual, so it outlasts a consonant but follows a new voice.
    state.usual_level = state.usual_level * np.float32(0.95) + level
    for lag in range(0, LAGS, LANES):
        now, usual = load(state.correlation, lag), load(state.usual_correlation, lag)
        store(state.usual_correlation, lag, usual + (now - usual) * (level / state.usual_level))
        store(state.recent_correlation, lag, (now + load(state.recent_correlation, lag)) * 0.5 + 1e-9)
    return count if level > _SILENT_LEVEL else 0


@step
def forget_fade_in(state: Any) -> None:
    """Codecs and microphones fade in. Taken for the noise floor, that would make room noise seem a voice."""
    if state.quietest and state.frames_heard < _FADE_IN_FRAMES:
        state.frames_heard += 1
        state.quietest = 0


@step
def _find_peaks(state: Any) -> tuple[int, np.float32]:
    """Fills the lags and the cues that differ between peaks. Returns their number and the greatest height."""
    correlation, cues = state.correlation, state.cues
    store(state.lags, 0, spread(SHORTEST_LAG))
    count, highest = 0, np.float32(0)
    for first in range(1, LAGS, LANES):
        neighbours = larger(load(correlation, first - 1), load(correlation, first + 1) - 1e-7)
        peaks = bits_above(load(correlation, first), larger(neighbours, _LOWEST_PEAK))
        while peaks:
            at = first + lowest_bit(peaks)
            peaks &= peaks - 1
            if at >= LAGS - 1:
                break
            shift, height = _summit(correlation, at)
            if count == LANES:  # A ringing formant must not crowd out the long period of a deep voice.
                if height <= cues[0, count - 1]:
                    continue
                count -= 1
            lag = SHORTEST_LAG + at
            state.lags[count] = np.float32(lag) + shift
            half, double = lag // 2 - SHORTEST_LAG, int(2 * state.lags[count] + _HALF) - SHORTEST_LAG
            cues[0, count] = height
            cues[1, count] = highest
            cues[2, count] = correlation[half] if half >= 0 else -_ONE
            cues[3, count] = correlation[double] if double < LAGS else height
            cues[4, count] = state.recent_correlation[at]
            cues[5, count] = state.usual_correlation[at]
            cues[6, count] = min(count, 4) * 0.5
            highest = max(highest, height)
            count += 1
    return count, highest


@step
def _summit(values: np.ndarray, at: int) -> tuple[np.float32, np.float32]:
    """The offset and height of a parabola through a peak and its neighbours."""
    before, peak, after = values[at - 1], values[at], values[at + 1]
    shift = _HALF * (after - before) / ((peak - before) + (peak - after) + np.float32(1e-6))
    return shift, peak + _HALF * _HALF * (after - before) * shift


@step
def _doubt(correlation: Any) -> Any:
    """Spreads out the values near 1, where the choice between octaves is made."""
    return log2(larger(1.01 - correlation, 0.01)) * 0.5 + 1


@step
def _level_ratio(level: np.float32, other: np.float32) -> Any:
    return log2(spread(min(max(level / other, _ONE / _LEVEL_RANGE), _LEVEL_RANGE))) * 0.2
