"""Batch normalisation that exists only in training, and is then folded into the layers."""

from collections.abc import Sequence

import keras
import tensorflow as tf

from phonoscope.training.live.network import apply, product

_EPSILON = 1e-4


class BatchNorms:
    """A layer's own bias serves as the offset after normalising."""

    def __init__(self, layers: Sequence[keras.layers.Dense]) -> None:
        self._gains = {
            layer.name: keras.Variable(
                tf.fill([layer.units], 0.5 if "block" in layer.name else 1.0), name="gain"
            )
            for layer in layers
        }
        self.gains = list(self._gains.values())

    def apply(self, layer: keras.layers.Dense, rows: tf.Tensor) -> tf.Tensor:
        if layer.name not in self._gains:
            return apply(layer, rows)
        sums = tf.cast(product(rows, tf.cast(layer.kernel, rows.dtype)), tf.float32)
        scale, offset = self._scale_and_offset(layer, sums)
        return tf.cast(sums * scale + offset, rows.dtype)

    def fold(self, layer: keras.layers.Dense, rows: tf.Tensor) -> tf.Tensor:
        """Like `apply`, and makes the layer do the same alone from now on."""
        if layer.name in self._gains:
            scale, offset = self._scale_and_offset(layer, rows @ layer.kernel)
            layer.kernel.assign(layer.kernel * scale)
            layer.bias.assign(offset)
        return layer(rows)

    def _scale_and_offset(self, layer: keras.layers.Dense, sums: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        mean = tf.reduce_mean(sums, 0)
        scale = self._gains[layer.name] * tf.math.rsqrt(
            tf.reduce_mean(sums * sums, 0) - mean * mean + _EPSILON
        )
        return scale, layer.bias - mean * scale
