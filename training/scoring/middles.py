"""A phone's score: the mean of a column over the phone's middle half."""

from collections.abc import Iterable, Sequence

import numpy as np

from phonoscope.phone_scores import middle_frames


def middle_means(times: np.ndarray, values: np.ndarray, spans_s: Iterable[Sequence[float]]) -> np.ndarray:
    """times [frames], values [frames, columns], each span's start and end -> [spans, columns].

    NaN for a span that lies outside the frames.
    """
    times = np.ascontiguousarray(times)
    middles = [values[middle_frames(times, start_s, end_s)] for start_s, end_s in spans_s]
    means = np.full((len(middles), values.shape[1]), np.nan, values.dtype)
    for row, middle in enumerate(middles):
        if len(middle):
            means[row] = middle.mean(axis=0)
    return means
