"""Cuts the phone head's frames into segments as they come, and never takes one back.

A frame is decided a few frames late: a segment ends there if the best path through the frames since then
says so. A change has to prove itself in that time, so a slow vowel that drifts is not cut up, and its label
comes from the whole of it.
"""

from collections.abc import Sequence

import numpy as np

from ..lanes import LANES
from ..manifest import PHONE_KINDS, DecoderSettings
from . import kernels
from .alphabet import alphabet

# The network's delay and the decoder's lag together: with the frame's own length and chunks of 40 ms, a
# phone comes within 300 ms of its end.
LATENCY_FRAMES = 24
MIN_LAG_FRAMES, MAX_LAG_FRAMES = 5, 8  # More is no help.


class Decoder:
    def __init__(
        self,
        classes: tuple[str, ...],
        shares: tuple[float, ...],
        delay_frames: int,
        settings: DecoderSettings,
        inventory: tuple[str, ...] | None = None,
    ) -> None:
        self.alphabet = alphabet(classes, shares, inventory, settings)
        tables = self.alphabet.tables
        class_width = -(-len(classes) // LANES) * LANES
        self._lag = lag = min(max(LATENCY_FRAMES - delay_frames, MIN_LAG_FRAMES), MAX_LAG_FRAMES)
        self._shortest = settings.shortest_frames
        width = len(tables.priors)

        cursor = np.zeros(1, kernels.CURSOR)
        cursor["lag"], cursor["shortest"], cursor["least_silence"] = lag, self._shortest, 1
        cursor["boundary_weight"], cursor["floor"] = settings.boundary_weight, settings.floor
        cursor["memory"] = settings.memory_frames
        transitions = _transitions(settings.change_costs)
        open_segment = _zeros(2, width)
        open_segment[kernels.ENTRIES, LANES:] = transitions[tables.kinds[1:], 0].repeat(LANES)
        self._state = (
            cursor,
            _zeros(kernels.RING, class_width),
            _zeros(kernels.RING, width),
            _zeros(kernels.RING),
            open_segment,
            _zeros(class_width),
            _zeros(lag + 2, width),
            _zeros(LANES + len(tables.kinds)),
            transitions,
            *tables,
        )

    def read(self, logits: np.ndarray, first_class: int, boundary_column: int, last: bool) -> np.ndarray:
        """The segments that these [frames, outputs] logits close; with `last`, all that are left.

        Each is a `kernels.SEGMENT`, and begins where the one before it ends. Silences are among them.
        """
        segments = np.empty((len(logits) + self._lag) // self._shortest + 2, kernels.SEGMENT)
        return segments[: kernels.decode(logits, first_class, boundary_column, last, segments, *self._state)]


def _zeros(*shape: int) -> np.ndarray:
    return np.zeros(shape, np.float32)


def _transitions(change_costs: Sequence[Sequence[float]]) -> np.ndarray:
    """[to, from] scores."""
    transitions = _zeros(len(PHONE_KINDS), LANES)
    transitions[:, : len(PHONE_KINDS)] = -np.array(change_costs).T
    return transitions
