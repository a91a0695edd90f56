"""Causal residual convolutions over frames, and a head for each answer."""

from collections.abc import Callable, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from tensorflow.compiler.tf2xla.python import xla

from phonoscope.front_end import bands

FIRST_WIDTH = 4
WIDTH = 3
_DROPOUT_PATTERNS = 64


@tf.custom_gradient
def _product(rows: tf.Tensor, kernel: tf.Tensor) -> Any:
    """`rows @ kernel`. XLA's own gradient for the kernel runs at under half the speed of this one."""

    def gradient(upstream: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        # The barriers stop XLA from folding the transpose back in, and from multiplying in float32.
        (flipped,) = xla.optimization_barrier(tf.reshape(tf.transpose(upstream), [-1]))
        for_rows, for_kernel = xla.optimization_barrier(
            tf.matmul(upstream, kernel, transpose_b=True), tf.reshape(flipped, [kernel.shape[1], -1]) @ rows
        )
        return for_rows, tf.transpose(for_kernel)

    return rows @ kernel, gradient


class Network(keras.Model):
    """Each convolution is a dense layer on the frames that it taps, which is the fastest form on a CPU."""

    def __init__(self, channels: int, dilations: Sequence[int], head_channels: int, outputs: int) -> None:
        super().__init__()
        self.channels, self.dilations = channels, tuple(dilations)
        self.first = dense_layer("first", FIRST_WIDTH * bands.INPUTS, channels, 1.0)
        self.blocks = [
            dense_layer(f"block{index}", WIDTH * channels, channels, 0.3) for index in range(len(dilations))
        ]
        self.head = dense_layer("head", channels, head_channels, 0.5)
        self.answers = dense_layer("answers", head_channels, outputs, 0.05)
        self.built = True

    @property
    def dense_layers(self) -> list[keras.layers.Dense]:
        return [self.first, *self.blocks, self.head, self.answers]

    @property
    def reaches(self) -> list[int]:
        """How many past frames each block needs."""
        return [(WIDTH - 1) * dilation for dilation in self.dilations]

    def stream(
        self, inputs: tf.Tensor, past_inputs: tf.Tensor, past_hidden: tf.Tensor, seen: dict | None = None
    ) -> tuple[tf.Tensor, ...]:
        """[frames, inputs] and the memories to [frames, outputs] and the next memories.

        `seen` is filled with every layer's output, by its name, and with the sum after each block.
        """
        seen = {} if seen is None else seen
        pasts = [past_inputs, *tf.split(past_hidden, self.reaches)]
        memories = []
        names = ["inputs", "first", *(f"after_{block.name}" for block in self.blocks)]

        def convolve(layer: int, rows: tf.Tensor, width: int, dilation: int) -> tf.Tensor:
            seen[names[layer]] = rows
            joined = tf.concat([pasts[layer], rows], 0)
            reach = (width - 1) * dilation
            memories.append(joined[-reach:])
            taps = [joined[start : start - reach or None] for start in range(0, reach + 1, dilation)]
            dense = self.dense_layers[layer]
            seen[dense.name] = tf.nn.relu(dense(tf.concat(taps, 1)))
            return seen[dense.name]

        seen[names[-1]] = self._trunk(inputs, convolve)
        seen["head"] = tf.nn.relu(self.head(seen[names[-1]]))
        return self.answers(seen["head"]), memories[0], tf.concat(memories[1:], 0)

    def logits(self, inputs: np.ndarray, seen: dict | None = None) -> np.ndarray:
        """[frames, outputs] for a whole recording."""
        past_inputs = tf.zeros((FIRST_WIDTH - 1, bands.INPUTS))
        past_hidden = tf.zeros((sum(self.reaches), self.channels))
        return self.stream(tf.constant(inputs), past_inputs, past_hidden, seen)[0].numpy()

    def packed(
        self,
        inputs: tf.Tensor,
        age: tf.Tensor,
        dropout: float,
        seed: tf.Tensor,
        dtype: tf.DType,
    ) -> tf.Tensor:
        """The head's activations for pieces packed end to end, each starting as a new stream does.

        Dropout takes a channel from a whole piece, as single frames are too easily filled in.
        """
        shape = (len(self.blocks) + 1, _DROPOUT_PATTERNS, self.channels)
        kept = tf.cast(
            tf.cast(tf.random.stateless_uniform(shape, seed) >= dropout, tf.float32) / (1 - dropout), dtype
        )
        piece = tf.cumsum(tf.cast(age == 0, tf.int32)) % _DROPOUT_PATTERNS

        def convolve(layer: int, rows: tf.Tensor, width: int, dilation: int) -> tf.Tensor:
            taps = [
                tf.pad(rows[:-back], [[back, 0], [0, 0]]) * tf.cast(age >= back, dtype)[:, None]
                for back in range((width - 1) * dilation, 0, -dilation)
            ]
            result = tf.nn.relu(apply(self.dense_layers[layer], tf.concat([*taps, rows], 1)))
            return result * tf.gather(kept[layer], piece) if layer else result

        return tf.nn.relu(apply(self.head, self._trunk(tf.cast(inputs, dtype), convolve)))

    def _trunk(self, inputs: tf.Tensor, convolve: Callable) -> tf.Tensor:
        hidden = convolve(0, inputs, FIRST_WIDTH, 1)
        for layer, dilation in enumerate(self.dilations, 1):
            hidden += convolve(layer, hidden, WIDTH, dilation)
        return hidden


def apply(layer: keras.layers.Dense, rows: tf.Tensor) -> tf.Tensor:
    """The layer in the precision of its input."""
    return _product(rows, tf.cast(layer.kernel, rows.dtype)) + tf.cast(layer.bias, rows.dtype)


def dense_layer(name: str, inputs: int, outputs: int, scale: float) -> keras.layers.Dense:
    layer = keras.layers.Dense(
        outputs, kernel_initializer=keras.initializers.VarianceScaling(scale), name=name
    )
    layer.build((None, inputs))
    return layer
