"""The forecast heads' logits to `next_*` columns, which wait for their row, and events, which don't."""

import numpy as np

from ..columns import FORECAST_MANNERS, FORECAST_PLACES, FORECASTS
from ..compiling import compiled
from ..frames import Forecast
from ..manifest import FEATURE_HEAD, FORECAST_HEAD, FORECAST_SIZE, NetworkSpec
from ..timing import frame_time

# The columns are filled while the log odds of a vowel are above this. At even odds they would be empty for
# the end of one vowel in five, which is where they know most.
VOWEL_GATE = -1.75
_WIDTH = len(FORECASTS)
_PLACES = 1
_MANNERS = _PLACES + len(FORECAST_PLACES)
_NONE = -1


class Forecaster:
    """An event needs a chance of `threshold` that this is a vowel, with a consonant of that place next."""

    def __init__(self, spec: NetworkSpec, first_column: int, threshold: float) -> None:
        self._first_head = spec.outputs(FORECAST_HEAD).start
        self._first_column = first_column
        self._threshold = float(threshold)
        self._waiting = np.empty((spec.heads[FEATURE_HEAD].delay_frames + 1, _WIDTH))
        self._announced = np.full(2, _NONE)  # The place and manner of this vowel's last event.

    def read(self, logits: np.ndarray, first_step: int, first_row: int, table: np.ndarray) -> list[Forecast]:
        """Takes the logits of the next steps, and fills the rows that those steps make ready."""
        events = _forecast(
            logits,
            first_step,
            first_row,
            self._first_head,
            self._first_column,
            self._threshold,
            self._waiting,
            self._announced,
            table,
        )
        if events is None:
            return []
        return [
            Forecast(
                frame_time(int(step)),
                FORECAST_PLACES[int(place)],
                place_probability,
                FORECAST_MANNERS[int(manner)],
                manner_probability,
            )
            for step, place, place_probability, manner, manner_probability in events.tolist()
        ]


@compiled()
def _forecast(
    logits: np.ndarray,
    first_step: int,
    first_row: int,
    first_head: int,
    first_column: int,
    threshold: float,
    waiting: np.ndarray,
    announced: np.ndarray,
    table: np.ndarray,
) -> np.ndarray | None:
    events, event_count = np.empty((len(logits), 5)), 0
    for index in range(len(logits)):
        step = first_step + index
        heads, values = logits[index, first_head:], waiting[step % len(waiting)]
        if heads[0] <= 0:
            announced[:] = _NONE
        if heads[0] <= VOWEL_GATE:
            values[:] = np.nan
        else:
            values[0] = 1 / (1 + np.exp(-heads[1]))
            place = _softmax(heads[1 + _PLACES : 1 + _MANNERS], values[_PLACES:_MANNERS])
            manner = _softmax(heads[1 + _MANNERS : FORECAST_SIZE], values[_MANNERS:])
            consonant_follows = values[0] / (1 + np.exp(-heads[0]))
            place_probability, manner_probability = values[_PLACES + place], values[_MANNERS + manner]
            is_news = place != announced[0] or (manner != announced[1] and manner_probability >= threshold)
            if is_news and consonant_follows * place_probability >= threshold:
                announced[0], announced[1] = place, manner
                event = events[event_count]
                event[0], event[1], event[2] = step, place, place_probability
                event[3], event[4] = manner, manner_probability
                event_count += 1
        row = step + 1 - len(waiting) - first_row
        if 0 <= row < len(table):
            oldest = waiting[(step + 1) % len(waiting)]
            for column in range(_WIDTH):
                table[row, first_column + column] = oldest[column]
    return events[:event_count] if event_count else None


@compiled(inline="always")
def _softmax(logits: np.ndarray, probabilities: np.ndarray) -> int:
    """Also gives the likeliest."""
    best = int(logits.argmax())
    total = 0.0
    for index in range(len(logits)):
        probabilities[index] = np.exp(logits[index] - logits[best])
        total += probabilities[index]
    for index in range(len(logits)):
        probabilities[index] /= total
    return best
