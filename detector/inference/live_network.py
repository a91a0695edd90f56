"""Runs a `live` network, which keeps its activations so that a new frame costs one step."""

from collections.abc import Sequence

import numpy as np
from onnxruntime import InferenceSession, IOBinding

from ..errors import BundleError
from ..front_end import bands, quick_peak, slow_peak
from ..manifest import NetworkSpec

FRONT_ENDS = {each.name: each for each in (slow_peak.FRONT_END, quick_peak.FRONT_END)}
INPUT, OUTPUT = "inputs", "logits"
MEMORIES = ("past_inputs", "past_hidden")
NEXT_MEMORIES = tuple(f"next_{name}" for name in MEMORIES)
# Live audio comes in a few small sizes. Binding their buffers once saves a third of each call.
_MAX_BOUND_FRAMES = 12
_DTYPES = {"tensor(float)": np.float32, "tensor(uint8)": np.uint8}


class LiveNetwork:
    step_samples = bands.WINDOW_SAMPLES

    def __init__(self, session: InferenceSession, spec: NetworkSpec) -> None:
        self._session = session
        self._output_count = spec.output_count
        self._front_end = FRONT_ENDS[spec.front_end.name]
        self._statistics = self._front_end.new_statistics()
        self._memories = new_memories(session)
        self._bound: dict[int, tuple[IOBinding, np.ndarray, np.ndarray]] = {}

    def read(self, samples: np.ndarray, first_start: int, count: int, last: bool) -> np.ndarray:
        """[count, outputs] logits for the next frames. They hold until the next call."""
        binding, inputs, logits = self._bound.get(count) or self._bind(count)
        self._front_end.fill_inputs(samples, first_start, self._statistics, inputs)
        try:
            self._session.run_with_iobinding(binding)
        except RuntimeError as error:
            raise BundleError(f"the network doesn't fit its manifest: {error}".splitlines()[0]) from None
        return logits

    def _bind(self, count: int) -> tuple[IOBinding, np.ndarray, np.ndarray]:
        inputs = np.empty((count, self._front_end.input_count), np.float32)
        logits = np.empty((count, self._output_count), np.float32)
        bound = bind(self._session, inputs, self._memories, logits), inputs, logits
        if count <= _MAX_BOUND_FRAMES:
            self._bound[count] = bound
        return bound


def run_network(
    session: InferenceSession, inputs: np.ndarray, output_count: int, cuts: Sequence[int] = ()
) -> np.ndarray:
    """[frames, outputs] logits for a whole recording's inputs, given to it in parts."""
    memories, logits = new_memories(session), np.empty((len(inputs), output_count), np.float32)
    cuts = [cut for cut in cuts if cut < len(inputs)]
    for chunk, results in zip(np.split(inputs, cuts), np.split(logits, cuts), strict=True):
        session.run_with_iobinding(bind(session, chunk, memories, results))
    return logits


def new_memories(session: InferenceSession) -> list[np.ndarray]:
    described = {each.name: each for each in session.get_inputs()}
    try:
        return [np.zeros(described[name].shape, _DTYPES[described[name].type]) for name in MEMORIES]
    except (KeyError, TypeError, MemoryError):
        raise BundleError("the network is not of the `live` kind that its manifest names") from None


def bind(
    session: InferenceSession, inputs: np.ndarray, memories: list[np.ndarray], logits: np.ndarray
) -> IOBinding:
    """Ties arrays, which must outlive the binding, to a run. The run updates the memories in place.

    That is safe because each is read by one node only, on which the node that writes it depends.
    """
    binding = session.io_binding()
    for name, array in zip((INPUT, *MEMORIES), (inputs[None], *memories), strict=True):
        binding.bind_input(name, "cpu", 0, array.dtype, array.shape, array.ctypes.data)
    for name, array in zip((OUTPUT, *NEXT_MEMORIES), (logits[None], *memories), strict=True):
        binding.bind_output(name, "cpu", 0, array.dtype, array.shape, array.ctypes.data)
    return binding
