"""Kernels that fill a stream's rows."""

import numpy as np

from ..compiling import compiled
from ..lanes import LANES, load, spread, total
from ..timing import FRAME_SAMPLES, HOP_SAMPLES, SAMPLE_RATE

SILENCE_DBFS = -120.0


@compiled()
def fill_features(logits: np.ndarray, first_output: int, feature_count: int, table: np.ndarray) -> None:
    for row in range(len(table)):
        heads, cells = logits[row, first_output:], table[row, 1:]
        for feature in range(feature_count):
            cells[feature] = np.float32(1) / (np.float32(1) + np.exp(-heads[feature]))


@compiled()
def fill_measures(
    samples: np.ndarray, first_start: int, first_row: int, voice: np.ndarray, column: int, table: np.ndarray
) -> None:
    """Time; then, from `column` on, intensity without any DC offset, and any rows of `voice`."""
    for row in range(len(table)):
        table[row, 0] = ((first_row + row) * HOP_SAMPLES + FRAME_SAMPLES // 2) / SAMPLE_RATE
        start = first_start + row * HOP_SAMPLES
        sums, squares = spread(0), spread(0)
        for index in range(start, start + FRAME_SAMPLES, LANES):
            sums += load(samples, index)
        mean = total(sums) / FRAME_SAMPLES
        for index in range(start, start + FRAME_SAMPLES, LANES):
            centred = load(samples, index) - mean
            squares += centred * centred
        table[row, column] = max(10 * np.log10(total(squares) / FRAME_SAMPLES), SILENCE_DBFS)
    for row in range(len(voice)):
        for measure in range(voice.shape[1]):
            table[row, column + 1 + measure] = voice[row, measure]
