"""The forecast head's logits, for the frames that are in a vowel."""

from typing import NamedTuple

import numpy as np

from ..bundle import Bundle
from ..compiling import compiled
from ..errors import BundleError
from ..front_end.bands import BANDS
from ..front_end.movements import CHANNELS, FRONT_END, HISTORY_FRAMES, fill_inputs, fill_windows
from ..front_end.quick_peak import INPUTS
from ..manifest import FORECAST_HEAD, FORECAST_SIZE, VOWEL_HEAD, Manifest, NetworkSpec
from ..timing import HOP_SAMPLES, frame_count
from .steps import Steps

INPUT, OUTPUT = "windows", "logits"
_NO_LOGITS = np.zeros((0, FORECAST_SIZE), np.float32)
_AT_ONCE = 128  # So many frames' activations stay in the processor's cache.


class ForecastLogits(NamedTuple):
    first_frame: int
    vowel: np.ndarray  # [frames] log odds.
    heads: np.ndarray  # [frames that pass the gate, FORECAST_SIZE]


def gate_head(manifest: Manifest) -> str:
    """The head whose first output says whether the newest frame is a vowel."""
    return VOWEL_HEAD if manifest.has(VOWEL_HEAD) else FORECAST_HEAD


class ForecastNetwork:
    """A network of its own, which runs only on vowels; or a head of the main one, as in version 1."""

    def __init__(self, bundle: Bundle, spec: NetworkSpec) -> None:
        manifest = bundle.manifest
        self._gate = np.float32(manifest.forecast.vowel_gate)
        self._outputs = spec.outputs(gate_head(manifest))
        self._session = None
        if FORECAST_HEAD not in spec.heads:
            self._session = session = bundle.session(str(manifest.network_with([FORECAST_HEAD])))
            ends = [(each.name, each.shape[1:]) for each in (*session.get_inputs(), *session.get_outputs())]
            if ends != [(INPUT, [BANDS, CHANNELS]), (OUTPUT, [FORECAST_SIZE])]:
                raise BundleError("the forecast network doesn't fit its manifest")
            self._statistics = FRONT_END.new_statistics()
            self._history = np.zeros((HISTORY_FRAMES, INPUTS), np.float32)
            self._last_vowel = np.zeros(1, np.float32)
            self._frames_done = 0

    def read(self, steps: Steps) -> ForecastLogits:
        """What the last push allows. The main network's step may come just before its frame has ended."""
        if self._session is None:
            vowel = steps.logits[:, self._outputs.start].copy()
            return ForecastLogits(
                steps.first_step, vowel, steps.logits[vowel > self._gate, self._outputs].copy()
            )
        first, tape = self._frames_done, steps.tape
        self._frames_done = min(steps.step_count, frame_count(tape.end))
        vowel, rows, frames = _gated_frames(
            tape.samples,
            first * HOP_SAMPLES - tape.offset,
            self._frames_done - first,
            steps.logits,
            first - steps.first_step,
            self._outputs.start,
            self._gate,
            self._last_vowel,
            self._statistics,
            self._history,
        )
        heads = []
        for start in range(0, len(frames), _AT_ONCE):
            windows = np.empty((min(_AT_ONCE, len(frames) - start), BANDS, CHANNELS), np.float32)
            fill_windows(rows, frames[start : start + _AT_ONCE], windows)
            heads += self._session.run([OUTPUT], {INPUT: windows})
        return ForecastLogits(
            first, vowel, heads[0] if len(heads) == 1 else np.concatenate([_NO_LOGITS, *heads])
        )


@compiled()
def _gated_frames(
    samples: np.ndarray,
    first_start: int,
    count: int,
    logits: np.ndarray,
    first_row: int,
    output: int,
    gate: float,
    last_vowel: np.ndarray,
    statistics: np.ndarray,
    history: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each frame's log odds of a vowel, the inputs after their history, and the rows that pass the gate.

    `first_row` of the logits is -1 if the first frame's step was taken in an earlier push.
    """
    rows = np.empty((HISTORY_FRAMES + count, INPUTS), np.float32)
    _copy_rows(history, rows)
    fill_inputs(samples, first_start, statistics, rows[HISTORY_FRAMES:])
    _copy_rows(rows[count:], history)
    vowel, frames, passed = np.empty(count, np.float32), np.empty(count, np.int64), 0
    for index in range(count):
        vowel[index] = logits[first_row + index, output] if first_row + index >= 0 else last_vowel[0]
        frames[passed] = HISTORY_FRAMES + index
        passed += vowel[index] > gate
    if len(logits):
        last_vowel[0] = logits[-1, output]
    return vowel, rows, frames[:passed]


@compiled(inline="always")
def _copy_rows(source: np.ndarray, target: np.ndarray) -> None:
    """Assigning a slice takes Numba seconds to compile."""
    for row in range(HISTORY_FRAMES):
        for column in range(INPUTS):
            target[row, column] = source[row, column]
