"""The network's input: windows of MFCC frames, kept in a form that makes the first layer cheap.

Δ and ΔΔ are linear in the cepstra, so a window of 40 × 39 values is a fixed linear map of 48 × 13 cepstra.
Putting that map on the weights, once a step, leaves each example 40% of the first layer's work, with the
same result. Only a window that reaches an end of its recording has to be kept in full.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy import sparse

from phonoscope.front_end.mfcc import CEPSTRA, DELTA_REACH

from .method import WindowSettings
from .products import product

# Which array of frames holds a window, and the rows there of its centre and its recording's [first, end).
POSITION = np.dtype([("shard", "i4"), ("centre", "i4"), ("first", "i4"), ("end", "i4")])


def read_frames(shards: Sequence[np.ndarray], positions: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """[positions, offsets, COEFFICIENTS]: the frames around each centre, with zeros beyond its recording."""
    rows = positions["centre"][:, None] + offsets
    frames = np.empty((*rows.shape, 3 * CEPSTRA), np.float32)
    starts = np.flatnonzero(np.diff(positions["shard"], prepend=-1))
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
        shards[positions["shard"][start]].take(rows[start:end], axis=0, out=frames[start:end], mode="clip")
    frames[(rows < positions["first"][:, None]) | (rows >= positions["end"][:, None])] = 0
    return frames


class Windows:
    """A matrix [examples, inputs] that can be multiplied. Row `i` is the window at `positions[order[i]]`."""

    def __init__(self, shards: Sequence[np.ndarray], positions: np.ndarray, settings: WindowSettings) -> None:
        reach = DELTA_REACH * settings.deltas
        offsets = np.arange(-reach, settings.frames + reach) - settings.frames // 2
        at_edge = (positions["centre"] + offsets[0] < positions["first"]) | (
            positions["centre"] + offsets[-1] >= positions["end"]
        )
        self.order = np.lexsort((positions["centre"], positions["shard"], at_edge))
        frames = read_frames(shards, positions[self.order], offsets).reshape(-1, len(offsets), 3, CEPSTRA)
        full = frames[:, reach : reach + settings.frames, : settings.deltas + 1, : settings.cepstra]
        inner = len(positions) - at_edge.sum()
        self._expansion = _expansion(settings)
        self._cepstra = frames[:inner, :, 0, : settings.cepstra].copy().reshape(-1, self._expansion.shape[0])
        self._edges = full[inner:].copy().reshape(-1, self._expansion.shape[1])
        self.sums = full.sum(axis=0).ravel().astype(float)
        self.square_sums = np.einsum("ntdc,ntdc->tdc", full, full).ravel().astype(float)

    def times(self, weights: np.ndarray) -> np.ndarray:
        """[examples, units], from weights [inputs, units]."""
        return np.vstack([product(self._cepstra, self._expansion @ weights), product(self._edges, weights)])

    def transposed_times(self, errors: np.ndarray) -> np.ndarray:
        """[inputs, units], from errors [examples, units]."""
        inner = len(self._cepstra)
        result = self._expansion.T @ product(self._cepstra, errors[:inner], transpose_left=True)
        result += product(self._edges, errors[inner:], transpose_left=True)
        return result


@cache
def _expansion(settings: WindowSettings) -> sparse.csr_array:
    """[cepstra of the widened window, inputs]: how much of each cepstrum is in each input."""
    steps = np.arange(-DELTA_REACH, DELTA_REACH + 1)
    reach = DELTA_REACH * settings.deltas
    in_time = np.zeros((settings.frames + 2 * reach, settings.frames, settings.deltas + 1))
    kernel = np.ones(1)
    for degree in range(settings.deltas + 1):
        for frame in range(settings.frames):
            first = frame + reach - len(kernel) // 2
            in_time[first : first + len(kernel), frame, degree] = kernel
        kernel = np.convolve(kernel, steps / np.sum(steps**2))
    expansion = sparse.kron(in_time.reshape(len(in_time), -1), sparse.eye_array(settings.cepstra), "csr")
    return sparse.csr_array(expansion, dtype=np.float32)
