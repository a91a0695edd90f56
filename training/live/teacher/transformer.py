"""The layers that both pretrained encoders are made of."""

from collections.abc import Mapping

import numpy as np
import tensorflow as tf

from ...hardware import compute_dtype

STRIDE_SAMPLES = 320  # Both give a row every 20 ms.
_HEAD_WIDTH = 64


class Transformer:
    """Weights by their names, as PyTorch stores them. Rows are [frames, width]."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.dtype = compute_dtype()
        self.weights = {name: tf.Variable(tf.cast(array.T, self.dtype)) for name, array in weights.items()}

    def dense(self, rows: tf.Tensor, name: str) -> tf.Tensor:
        kernel = self.weights[f"{name}.weight"]
        return rows @ tf.reshape(kernel, [-1, kernel.shape[-1]]) + self.weights.get(f"{name}.bias", 0)

    def convolve(self, rows: tf.Tensor, name: str, stride: int) -> tf.Tensor:
        width, channels, _ = self.weights[f"{name}.weight"].shape
        taps = tf.range(0, tf.shape(rows)[0] - width + 1, stride)[:, None] + tf.range(width)
        return self.dense(tf.reshape(tf.gather(rows, taps), [-1, width * channels]), name)

    def norm(self, rows: tf.Tensor, name: str, axis: int = 1) -> tf.Tensor:
        rows = tf.cast(rows, tf.float32)
        mean, variance = tf.nn.moments(rows, [axis], keepdims=True)
        scaled = tf.cast((rows - mean) * tf.math.rsqrt(variance + 1e-5), self.dtype)
        return scaled * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def attention(self, rows: tf.Tensor, name: str) -> tf.Tensor:
        width = rows.shape[1]
        by_head = [-1, width // _HEAD_WIDTH, _HEAD_WIDTH]
        queries, keys, values = (
            tf.transpose(tf.reshape(self.dense(rows, f"{name}.{part}_proj"), by_head), [1, 0, 2])
            for part in "qkv"
        )
        matches = tf.matmul(queries * _HEAD_WIDTH**-0.5, keys, transpose_b=True)
        mixed = tf.nn.softmax(matches) @ values
        return self.dense(tf.reshape(tf.transpose(mixed, [1, 0, 2]), [-1, width]), f"{name}.out_proj")


def gelu(rows: tf.Tensor) -> tf.Tensor:
    return tf.nn.gelu(rows, approximate=True)
