"""Dense layers in the form that trains fastest on a CPU."""

from typing import Any

import keras
import tensorflow as tf
from tensorflow.compiler.tf2xla.python import xla


def dense_layer(name: str, inputs: int, outputs: int, scale: float) -> keras.layers.Dense:
    layer = keras.layers.Dense(
        outputs, kernel_initializer=keras.initializers.VarianceScaling(scale), name=name
    )
    layer.build((None, inputs))
    return layer


def apply(layer: keras.layers.Dense, rows: tf.Tensor) -> tf.Tensor:
    """The layer in the precision of its input. Only inside a function that XLA compiles."""
    return _product(rows, tf.cast(layer.kernel, rows.dtype)) + tf.cast(layer.bias, rows.dtype)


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


def binary_loss(logits: tf.Tensor, truth: tf.Tensor, known: tf.Tensor | float = 1.0) -> tf.Tensor:
    """`truth` is already weighted by how far it is `known`."""
    return tf.nn.softplus(logits) * known - logits * truth


def categorical_loss(logits: tf.Tensor, truth: tf.Tensor) -> tf.Tensor:
    """A row of zeros in `truth`, where the class is not known, costs nothing."""
    return -tf.reduce_sum(tf.nn.log_softmax(logits) * truth, 1)
