"""Runs a `paper` network, which sees a window of MFCCs centred on each frame."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from onnxruntime import InferenceSession

from ..errors import BundleError
from ..front_end.mfcc import COEFFICIENTS, DELTA_REACH, Mfcc
from ..manifest import NetworkSpec
from ..timing import FRAME_SAMPLES

WINDOW_FRAMES = 40
FRAMES_BEFORE = WINDOW_FRAMES // 2
FRAMES_AFTER = WINDOW_FRAMES - FRAMES_BEFORE - 1
DELAY_FRAMES = FRAMES_AFTER + 2 * DELTA_REACH
INPUT, OUTPUT = "windows", "logits"


class PaperNetwork:
    step_samples = FRAME_SAMPLES

    def __init__(self, session: InferenceSession, spec: NetworkSpec) -> None:
        output_count = spec.output_count
        inputs = [(each.name, each.shape[1:]) for each in session.get_inputs()]
        outputs = [(each.name, each.shape[1:]) for each in session.get_outputs()]
        if inputs != [(INPUT, [WINDOW_FRAMES, COEFFICIENTS])] or outputs != [(OUTPUT, [output_count])]:
            raise BundleError("the network doesn't fit its manifest")
        self._session = session
        self._output_count = output_count
        self._mfcc = Mfcc()
        self._history = np.zeros((FRAMES_BEFORE, COEFFICIENTS), np.float32)

    def read(self, samples: np.ndarray, first_start: int, count: int, last: bool) -> np.ndarray:
        """[count, outputs] logits, each row for the frame `DELAY_FRAMES` before the one read.

        The `last` frames lie past the recording, where training had zeros.
        """
        coefficients = self._mfcc.push(samples, first_start, 0 if last else count, last)
        after = np.zeros((FRAMES_AFTER if last else 0, COEFFICIENTS), np.float32)
        history = np.concatenate([self._history, coefficients, after])
        self._history = history[1 - WINDOW_FRAMES :]
        logits = np.zeros((count, self._output_count), np.float32)
        if len(history) >= WINDOW_FRAMES:
            windows = windows_of(history)
            logits[-len(windows) :] = self._session.run(None, {INPUT: windows})[0]
        return logits


def windows_of(coefficients: np.ndarray) -> np.ndarray:
    """[frames, coefficients] to every whole [WINDOW_FRAMES, coefficients] in them."""
    return np.ascontiguousarray(sliding_window_view(coefficients, WINDOW_FRAMES, 0).transpose(0, 2, 1))
