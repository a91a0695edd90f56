"""The forecast head's logits, for the steps that are in a vowel."""

import numpy as np

from ..bundle import Bundle
from ..compiling import compiled
from ..errors import BundleError
from ..front_end.bands import BANDS
from ..front_end.quick_peak import FRONT_END, INPUTS
from ..manifest import FORECAST_HEAD, FORECAST_SIZE, VOWEL_HEAD, Manifest, NetworkSpec
from ..timing import HOP_SAMPLES
from .forecast_window import CHANNELS, HISTORY_FRAMES, fill_windows
from .steps import Steps

INPUT, OUTPUT = "windows", "logits"
_NO_LOGITS = np.zeros((0, FORECAST_SIZE), np.float32)


def gate_head(manifest: Manifest) -> str:
    """The head whose first output says whether the newest frame is a vowel."""
    return VOWEL_HEAD if manifest.has(VOWEL_HEAD) else FORECAST_HEAD


class ForecastLogits:
    """From a network of their own, which runs only on vowels; or from the main one, if it has the head."""

    def __init__(self, bundle: Bundle, spec: NetworkSpec) -> None:
        manifest = bundle.manifest
        self._gate = np.float32(manifest.forecast.vowel_gate)
        self._outputs = spec.outputs(gate_head(manifest))
        self._session = None
        if FORECAST_HEAD not in spec.heads:
            self._session = bundle.session(str(manifest.network_with([FORECAST_HEAD])))
            self._history = np.zeros((HISTORY_FRAMES, INPUTS), np.float32)
            # A network adapted from version 1 has another front end, whose inputs can't be shared.
            self._statistics = None if spec.front_end.name == FRONT_END.name else FRONT_END.new_statistics()
            ends = [
                (each.name, each.shape[1:])
                for each in (*self._session.get_inputs(), *self._session.get_outputs())
            ]
            if ends != [(INPUT, [BANDS, CHANNELS]), (OUTPUT, [FORECAST_SIZE])]:
                raise BundleError("the forecast network doesn't fit its manifest")

    def read(self, steps: Steps) -> tuple[np.ndarray, np.ndarray]:
        """For the last push: [steps] log odds of a vowel, and logits for those steps that pass the gate."""
        if not len(steps.logits):
            return _NO_LOGITS[:, 0].copy(), _NO_LOGITS
        if self._session is None:
            vowel = steps.logits[:, self._outputs.start].copy()
            return vowel, np.ascontiguousarray(steps.logits[vowel > self._gate, self._outputs])
        inputs = steps.inputs
        if self._statistics is not None:
            inputs = np.empty((len(inputs), INPUTS), np.float32)
            first_start = steps.first_step * HOP_SAMPLES - steps.tape.offset
            FRONT_END.fill_inputs(steps.tape.samples, first_start, self._statistics, inputs)
        vowel, windows = _gated_windows(steps.logits, self._outputs.start, self._gate, inputs, self._history)
        return vowel, self._session.run([OUTPUT], {INPUT: windows})[0] if len(windows) else _NO_LOGITS


@compiled()
def _gated_windows(
    logits: np.ndarray, output: int, gate: float, inputs: np.ndarray, history: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    rows = np.empty((HISTORY_FRAMES + len(inputs), INPUTS), np.float32)
    for row in range(len(rows)):
        source = history[row] if row < HISTORY_FRAMES else inputs[row - HISTORY_FRAMES]
        for column in range(INPUTS):
            rows[row, column] = source[column]
    for row in range(HISTORY_FRAMES):
        for column in range(INPUTS):
            history[row, column] = rows[len(inputs) + row, column]
    vowel, frames, count = np.empty(len(logits), np.float32), np.empty(len(logits), np.int64), 0
    for step in range(len(logits)):
        vowel[step], frames[count] = logits[step, output], HISTORY_FRAMES + step
        count += vowel[step] > gate
    windows = np.empty((count, BANDS, CHANNELS), np.float32)
    fill_windows(rows, frames[:count], windows)
    return vowel, windows
