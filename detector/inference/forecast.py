"""The forecast head's logits to `next_*` columns, which wait for their row, and events, which don't."""

import numpy as np

from ..columns import FORECAST_MANNERS, FORECAST_PLACES, FORECASTS
from ..compiling import compiled
from ..frames import Forecast
from ..manifest import FORECAST_SIZE, ForecastRules
from ..timing import frame_time
from .forecast_logits import ForecastLogits

# Where each answer lies in the forecast head. The columns are all but the first.
IN_VOWEL, CONSONANT = 0, 1
PLACES = slice(2, 2 + len(FORECAST_PLACES))
MANNERS = slice(PLACES.stop, FORECAST_SIZE)
_WIDTH = len(FORECASTS)
_PLACES, _MANNERS = PLACES.start - 1, MANNERS.start - 1
_NONE = -1


class Forecaster:
    """An event needs a chance of `threshold` that this is a vowel, with a consonant of that place next."""

    def __init__(self, rules: ForecastRules, threshold: float, delay_frames: int, first_column: int) -> None:
        self._first_column = first_column
        self._manner_threshold = rules.manner_threshold
        self._vowel_gate = np.float32(rules.vowel_gate)
        self._thresholds = threshold ** np.array(rules.place_powers)
        self._waiting = np.empty((delay_frames + 1, _WIDTH))
        self._announced = np.full(2, _NONE)  # The place and manner of this vowel's last event.

    def read(self, logits: ForecastLogits, first_row: int, table: np.ndarray) -> list[Forecast]:
        """Takes the next frames' logits, and fills the rows that have become ready, which lag behind them."""
        events = _forecast(
            *logits,
            first_row,
            self._first_column,
            self._vowel_gate,
            self._thresholds,
            self._manner_threshold,
            self._waiting,
            self._announced,
            table,
        )
        if events is None:
            return []
        return [
            Forecast(
                frame_time(int(frame)),
                FORECAST_PLACES[int(place)],
                place_probability,
                None if manner == _NONE else FORECAST_MANNERS[int(manner)],
                None if manner == _NONE else manner_probability,
            )
            for frame, place, place_probability, manner, manner_probability in events.tolist()
        ]


@compiled()
def _forecast(
    first_frame: int,
    vowel: np.ndarray,
    heads: np.ndarray,
    first_row: int,
    first_column: int,
    vowel_gate: float,
    thresholds: np.ndarray,
    manner_threshold: float,
    waiting: np.ndarray,
    announced: np.ndarray,
    table: np.ndarray,
) -> np.ndarray | None:
    events, event_count, used = np.empty((len(heads), 5)), 0, 0
    for row in range(min(len(table), first_frame - first_row)):
        for column in range(_WIDTH):
            table[row, first_column + column] = waiting[(first_row + row) % len(waiting), column]
    for index in range(len(vowel)):
        frame = first_frame + index
        values = waiting[frame % len(waiting)]
        if vowel[index] <= 0:
            announced[0] = announced[1] = _NONE
        if vowel[index] <= vowel_gate:
            for column in range(_WIDTH):
                values[column] = np.nan
        else:
            logits = heads[used]
            used += 1
            values[0] = 1 / (1 + np.exp(-logits[CONSONANT]))
            place = _softmax(logits[1 + _PLACES : 1 + _MANNERS], values[_PLACES:_MANNERS])
            manner = _softmax(logits[1 + _MANNERS :], values[_MANNERS:])
            consonant_follows = values[0] / (1 + np.exp(-min(vowel[index], logits[IN_VOWEL])))
            place_probability, manner_probability = values[_PLACES + place], values[_MANNERS + manner]
            if manner_probability < manner_threshold:
                manner = _NONE
            threshold = thresholds[place]
            new_manner = manner not in (announced[1], _NONE) and manner_probability >= threshold
            if (place != announced[0] or new_manner) and consonant_follows * place_probability >= threshold:
                announced[0], announced[1] = place, manner
                event = events[event_count]
                event[0], event[1], event[2] = frame, place, place_probability
                event[3], event[4] = manner, manner_probability
                event_count += 1
        if frame - first_row < len(table):
            for column in range(_WIDTH):
                table[frame - first_row, first_column + column] = values[column]
    return events[:event_count] if event_count else None


@compiled(inline="always")
def _softmax(logits: np.ndarray, probabilities: np.ndarray) -> int:
    """Also gives the likeliest."""
    best = 0
    for index in range(len(logits)):
        best = index if logits[index] > logits[best] else best
    total = 0.0
    for index in range(len(logits)):
        probabilities[index] = np.exp(logits[index] - logits[best])
        total += probabilities[index]
    for index in range(len(logits)):
        probabilities[index] /= total
    return best
