"""Convolutions over frequency, so that a formant's movement is learnt once for every voice."""

from collections.abc import Callable

import keras
import numpy as np
import tensorflow as tf

from phonoscope.front_end.bands import BANDS
from phonoscope.front_end.movements import CHANNELS
from phonoscope.manifest import FORECAST_SIZE

from ..layers import dense_layer
from .settings import ForecastSettings

STRIDE = 2
WIDTHS = (6, 4, 4)
POSITIONS = 6  # What the convolutions leave of 64 bands: 30, 14, then 6.


class Network:
    def __init__(self, settings: ForecastSettings) -> None:
        channels = (CHANNELS, *settings.channels)
        self.convolutions = [
            dense_layer(f"convolution{index}", width * channels[index], channels[index + 1], 2.0)
            for index, width in enumerate(WIDTHS)
        ]
        sizes = (POSITIONS * channels[-1], *settings.hidden)
        self.hidden = [
            dense_layer(f"hidden{index}", sizes[index], sizes[index + 1], 1.0)
            for index in range(len(sizes) - 1)
        ]
        self.answers = dense_layer("answers", sizes[-1], FORECAST_SIZE, 0.05)
        self.dense_layers = [*self.convolutions, *self.hidden, self.answers]

    def activations(
        self, windows: tf.Tensor, run: Callable[[keras.layers.Dense, tf.Tensor], tf.Tensor]
    ) -> tf.Tensor:
        """[frames, BANDS, CHANNELS] to the last hidden layer. `run` applies a layer and its ReLU."""
        rows, positions = windows, BANDS
        for layer, width in zip(self.convolutions, WIDTHS, strict=True):
            pairs = tf.reshape(rows, [-1, positions // STRIDE, STRIDE * rows.shape[-1]])
            positions = (positions - width) // STRIDE + 1
            taps = tf.concat([pairs[:, start : start + positions] for start in range(width // STRIDE)], 2)
            rows = run(layer, tf.reshape(taps, [-1, taps.shape[2]]))
        rows = tf.reshape(rows, [-1, positions * rows.shape[1]])
        for layer in self.hidden:
            rows = run(layer, rows)
        return rows

    def __call__(self, windows: tf.Tensor | np.ndarray, seen: dict | None = None) -> tf.Tensor:
        """[frames, FORECAST_SIZE] logits. `seen` is filled with every layer's output, by its name."""
        seen = {} if seen is None else seen
        return self.answers(
            self.activations(
                windows, lambda layer, rows: seen.setdefault(layer.name, tf.nn.relu(layer(rows)))
            )
        )
