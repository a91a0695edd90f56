"""The lower layers of a pretrained wav2vec 2.0 base model (Baevski et al. 2020), used only in training."""

from collections.abc import Mapping

import numpy as np
import tensorflow as tf

from phonoscope.timing import SAMPLE_RATE

from .transformer import Transformer, gelu

# Phones are told apart best here; the layers above turn towards English spelling.
LAYERS = 5
_REACH_SAMPLES = 400
_STRIDES = (5, 2, 2, 2, 2, 2, 2)
_POSITIONS = "encoder.pos_conv_embed.conv."
# A weight norm's length and direction, as PyTorch named them before version 2.1 and since.
_WEIGHT_NORM = {
    "parametrizations.weight.original0": "weight_g",
    "parametrizations.weight.original1": "weight_v",
}


class Wav2Vec2:
    signature = "feature_projection.projection.weight"
    first_row_s = _REACH_SAMPLES / 2 / SAMPLE_RATE

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        own = {name.removeprefix("wav2vec2."): array for name, array in weights.items()}
        for new, old in _WEIGHT_NORM.items():
            own[_POSITIONS + old] = (
                own.pop(_POSITIONS + new) if _POSITIONS + new in own else own[_POSITIONS + old]
            )
        length, direction = own[_POSITIONS + "weight_g"], own[_POSITIONS + "weight_v"]
        kernel = (direction * length / np.linalg.norm(direction, axis=(0, 1), keepdims=True)).T
        self._position_kernels = np.split(kernel, kernel.shape[2] // kernel.shape[1], 2)
        self._net = Transformer(
            {
                name: array
                for name, array in own.items()
                if not name.startswith("encoder.layers.") or int(name.split(".")[2]) < LAYERS
            }
        )
        self._run = tf.function(self._layers, [tf.TensorSpec((None, 1))], autograph=False)

    def encode(self, samples: np.ndarray) -> np.ndarray:
        """[frames, width]."""
        return self._run(((samples - samples.mean()) / (samples.std() + 1e-9))[:, None]).numpy()

    def _layers(self, samples: tf.Tensor) -> tf.Tensor:
        net, rows = self._net, tf.cast(samples, self._net.dtype)
        for index, stride in enumerate(_STRIDES):
            name = f"feature_extractor.conv_layers.{index}."
            rows = net.convolve(rows, name + "conv", stride)
            rows = gelu(rows if index else net.norm(rows, name + "layer_norm", 0))
        rows = net.dense(net.norm(rows, "feature_projection.layer_norm"), "feature_projection.projection")
        rows = net.norm(rows + self._positions(rows), "encoder.layer_norm")
        for index in range(LAYERS):
            name = f"encoder.layers.{index}."
            rows = net.norm(rows + net.attention(rows, name + "attention"), name + "layer_norm")
            wide = gelu(net.dense(rows, name + "feed_forward.intermediate_dense"))
            rows = net.norm(
                rows + net.dense(wide, name + "feed_forward.output_dense"), name + "final_layer_norm"
            )
        return tf.cast(rows, tf.float32)

    def _positions(self, rows: tf.Tensor) -> tf.Tensor:
        width = len(self._position_kernels[0])
        padded = tf.pad(tf.cast(rows, tf.float32), [[width // 2, width // 2 - 1], [0, 0]])
        groups = zip(
            tf.split(padded[None], len(self._position_kernels), 2), self._position_kernels, strict=True
        )
        mixed = tf.concat([tf.nn.conv1d(group, kernel, 1, "VALID")[0] for group, kernel in groups], 1)
        return gelu(tf.cast(mixed, self._net.dtype) + self._net.weights[_POSITIONS + "bias"])
