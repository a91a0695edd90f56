"""When a network can take its next steps, and which rows they make ready."""

import numpy as np

from phonoscope.bundle import Bundle
from phonoscope.front_end.tape import Tape
from phonoscope.inference.forecast import HEAD_COUNT
from phonoscope.inference.live_network import LiveNetwork
from phonoscope.inference.paper_network import PaperNetwork
from phonoscope.timing import FRAME_SAMPLES, HOP_SAMPLES, MARGIN_SAMPLES, SAMPLE_RATE, frame_count

_NO_LOGITS = np.zeros((0, 0), np.float32)


class Steps:
    """Step `i` reads frame `i` and answers for row `i - delay_frames`. Or it only counts, with no network."""

    def __init__(self, bundle: Bundle, run_network: bool) -> None:
        manifest = bundle.manifest
        kind = LiveNetwork if manifest.kind == "live" else PaperNetwork
        other_heads = HEAD_COUNT + 1 + len(manifest.phones) if manifest.kind == "live" else 0
        self._network = kind(bundle.network, len(manifest.features) + other_heads) if run_network else None
        self._step_samples = kind.step_samples
        self._delay_frames = manifest.delay_frames
        self.lookahead_s = lookahead_s(manifest.delay_frames, kind.step_samples)
        self.tape = Tape()
        self.step_count = self.row_count = 0

    def push(self, samples: np.ndarray, last: bool = False) -> np.ndarray:
        """[steps, outputs] logits of the steps that 16 kHz samples allow. The new rows stay on the tape."""
        tape, done = self.tape, self.step_count
        frames_before = frame_count(tape.end) if last else 0
        tape.append(samples, self.row_count * HOP_SAMPLES - MARGIN_SAMPLES)
        if last:
            steps = frames_before + self._delay_frames
        else:
            steps = (tape.end - self._step_samples) // HOP_SAMPLES + 1
        if steps <= done:
            return _NO_LOGITS
        self.step_count, self.row_count = steps, max(0, steps - self._delay_frames)
        if self._network is None:
            return _NO_LOGITS
        return self._network.read(tape.samples, done * HOP_SAMPLES - tape.offset, steps - done, last)

    def finish(self) -> np.ndarray:
        """The steps past the recording's end that its last rows wait for."""
        return self.push(self.tape.continuation(self._delay_frames * HOP_SAMPLES), last=True)


def lookahead_s(delay_frames: int, step_samples: int) -> float:
    """The audio needed past a frame's own end."""
    return (delay_frames * HOP_SAMPLES + step_samples - FRAME_SAMPLES) / SAMPLE_RATE
