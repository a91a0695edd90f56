"""When a network can take its next steps, and which frames they answer for."""

from collections.abc import Collection

import numpy as np

from ..bundle import Bundle
from ..errors import BundleError
from ..front_end.tape import Tape
from ..manifest import FEATURE_HEAD, NetworkSpec
from ..timing import FRAME_SAMPLES, HOP_SAMPLES, MARGIN_SAMPLES, SAMPLE_RATE, frame_count
from .live_network import FRONT_ENDS, LiveNetwork
from .paper_network import PaperNetwork

_RUNNERS: dict[str, type[LiveNetwork | PaperNetwork]] = {
    "mfcc-39": PaperNetwork,
    **dict.fromkeys(FRONT_ENDS, LiveNetwork),
}


class Steps:
    """Runs the cheapest network that has these heads. With none, it only counts the frames.

    Step `i` reads frame `i`. A row is ready once the feature head has answered for it.
    """

    def __init__(self, bundle: Bundle, heads: Collection[str]) -> None:
        name = bundle.manifest.network_with([FEATURE_HEAD, *heads])
        if name is None:
            raise BundleError(f"{bundle.folder.name}: has no {' or '.join(heads)} head; use a `live` bundle")
        self.spec = spec = bundle.manifest.networks[name]
        runner = _RUNNERS[spec.front_end.name]
        self._network = runner(bundle.session(name), spec) if heads else None
        self._step_samples = runner.step_samples
        self._delays = {head: spec.heads[head].delay_frames for head in (FEATURE_HEAD, *heads)}
        self.tape = Tape()
        self._no_logits = np.zeros((0, spec.output_count), np.float32)
        self.logits = self._no_logits  # [steps, outputs] of the last push. They hold until the next.
        self.first_step = self.step_count = self.row_count = 0
        self._frame_total = 1 << 62  # Not known before the end.

    def push(self, samples: np.ndarray) -> None:
        """Takes the steps that 16 kHz samples allow. The new rows stay on the tape."""
        self.tape.append(samples, self.row_count * HOP_SAMPLES - MARGIN_SAMPLES)
        self._step_to((self.tape.end - self._step_samples) // HOP_SAMPLES + 1, last=False)

    def finish(self) -> None:
        """Takes the steps past the recording's end that its last frames wait for."""
        tape, delay_frames = self.tape, max(self._delays.values())
        self._frame_total = frame_count(tape.end)
        tape.append(
            tape.continuation(delay_frames * HOP_SAMPLES), self.row_count * HOP_SAMPLES - MARGIN_SAMPLES
        )
        self._step_to(self._frame_total + delay_frames, last=True)

    def answering(self, head: str) -> np.ndarray:
        """The rows of `logits` in which this head answers for a frame of the recording, the next in order.

        They keep every output, and so stay contiguous; `spec.outputs(head)` picks the head's own.
        """
        first_frame = self.first_step - self._delays[head]
        return self.logits[max(0, -first_frame) : max(0, self._frame_total - first_frame)]

    def _step_to(self, step_count: int, last: bool) -> None:
        done = self.first_step = self.step_count
        self.logits = self._no_logits
        if step_count > done:
            self.step_count = step_count
            self.row_count = min(max(0, step_count - self._delays[FEATURE_HEAD]), self._frame_total)
            if self._network is not None:
                first_start = done * HOP_SAMPLES - self.tape.offset
                self.logits = self._network.read(self.tape.samples, first_start, step_count - done, last)


def lookahead_s(spec: NetworkSpec, head: str = FEATURE_HEAD) -> float:
    """The audio that a head needs past a frame's own end."""
    step_samples = _RUNNERS[spec.front_end.name].step_samples
    return (spec.heads[head].delay_frames * HOP_SAMPLES + step_samples - FRAME_SAMPLES) / SAMPLE_RATE
