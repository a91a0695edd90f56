"""The lower layers of a pretrained wav2vec 2.0 base model (Baevski et al. 2020), used only in training."""

from functools import partial
from pathlib import Path

import numpy as np
import tensorflow as tf
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, LocalEntryNotFoundError
from safetensors import safe_open

from phonoscope.errors import SettingsError
from phonoscope.timing import SAMPLE_RATE

from ...hardware import compute_dtype

WIDTH = 768
STRIDE_SAMPLES = 320
REACH_SAMPLES = 400
# Phones are told apart best here; the layers above turn towards English spelling.
LAYERS = 5
# Each length is compiled once.
WINDOWS_SAMPLES = [int(seconds * SAMPLE_RATE) for seconds in (1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6)]
_STRIDES = (5, 2, 2, 2, 2, 2, 2)
_HEADS, _POSITION_GROUPS = 12, 16


class Encoder:
    def __init__(self, model: str) -> None:
        """`model` is a name on huggingface.co, or a folder with `model.safetensors`."""
        try:
            path = Path(model, "model.safetensors")
            file = safe_open(path if path.exists() else hf_hub_download(model, path.name), "np")
        except (HfHubHTTPError, HFValidationError, LocalEntryNotFoundError) as error:
            raise SettingsError(f"the teacher {model!r} can't be had: {str(error).splitlines()[0]}") from None
        names = {name.removeprefix("wav2vec2."): name for name in file.keys()}  # noqa: SIM118
        if "encoder.pos_conv_embed.conv.weight_v" not in names:
            raise SettingsError(f"the teacher {model!r} is not a wav2vec 2.0 base model")
        self._dtype = compute_dtype()
        # Stored as PyTorch has them, outputs first.
        self._weights = {
            short: tf.Variable(tf.cast(file.get_tensor(name).T, self._dtype))
            for short, name in names.items()
            if not short.startswith("encoder.layers.") or int(short.split(".")[2]) < LAYERS
        }
        direction, length = (
            file.get_tensor(names[f"encoder.pos_conv_embed.conv.weight_{part}"]) for part in "vg"
        )
        kernel = (direction * length / np.linalg.norm(direction, axis=(0, 1), keepdims=True)).T
        self._position_kernels = [tf.Variable(part) for part in np.split(kernel, _POSITION_GROUPS, 2)]
        self._encoders = {
            size: tf.function(partial(self._encode), jit_compile=True, autograph=False)
            for size in WINDOWS_SAMPLES
        }

    def encode(self, samples: np.ndarray) -> np.ndarray:
        """float16 [frames, WIDTH]. Frame `i` starts at sample `i * STRIDE_SAMPLES`."""
        samples = (samples - samples.mean()) / (samples.std() + 1e-9)
        frames = np.arange(max(1, len(samples) // STRIDE_SAMPLES))
        results = []
        for part in np.array_split(frames, -(-len(frames) // (WINDOWS_SAMPLES[-1] // STRIDE_SAMPLES - 1))):
            size = next(size for size in WINDOWS_SAMPLES if size > len(part) * STRIDE_SAMPLES)
            window = samples[part[0] * STRIDE_SAMPLES :][:size]
            results.append(self._encoders[size](np.pad(window, (0, size - len(window)))).numpy()[: len(part)])
        return np.concatenate(results).astype(np.float16)

    def _encode(self, samples: tf.Tensor) -> tf.Tensor:
        rows = tf.cast(samples[:, None], self._dtype)
        for index, stride in enumerate(_STRIDES):
            kernel = self._weights[f"feature_extractor.conv_layers.{index}.conv.weight"]
            width = kernel.shape[0]
            taps = np.arange(0, rows.shape[0] - width + 1, stride)[:, None] + np.arange(width)
            rows = tf.reshape(tf.gather(rows, taps), [len(taps), -1]) @ tf.reshape(
                kernel, [-1, kernel.shape[2]]
            )
            rows = _gelu(rows if index else self._norm(rows, "feature_extractor.conv_layers.0.layer_norm", 0))
        rows = self._dense(self._norm(rows, "feature_projection.layer_norm"), "feature_projection.projection")
        rows = self._norm(rows + self._positions(rows), "encoder.layer_norm")
        for index in range(LAYERS):
            name = f"encoder.layers.{index}."
            rows = self._norm(rows + self._attention(rows, name + "attention."), name + "layer_norm")
            wide = _gelu(self._dense(rows, name + "feed_forward.intermediate_dense"))
            rows = self._norm(
                rows + self._dense(wide, name + "feed_forward.output_dense"), name + "final_layer_norm"
            )
        return tf.cast(rows, tf.float32)

    def _positions(self, rows: tf.Tensor) -> tf.Tensor:
        width = self._position_kernels[0].shape[0]
        padded = tf.pad(tf.cast(rows, tf.float32), [[width // 2, width // 2 - 1], [0, 0]])
        groups = zip(tf.split(padded[None], _POSITION_GROUPS, 2), self._position_kernels, strict=True)
        mixed = tf.concat([tf.nn.conv1d(group, kernel, 1, "VALID")[0] for group, kernel in groups], 1)
        return _gelu(tf.cast(mixed, self._dtype) + self._weights["encoder.pos_conv_embed.conv.bias"])

    def _attention(self, rows: tf.Tensor, name: str) -> tf.Tensor:
        queries, keys, values = (
            tf.transpose(
                tf.reshape(self._dense(rows, f"{name}{part}_proj"), [rows.shape[0], _HEADS, -1]), [1, 0, 2]
            )
            for part in "qkv"
        )
        matches = tf.cast(tf.matmul(queries, keys, transpose_b=True), tf.float32) / (WIDTH / _HEADS) ** 0.5
        mixed = tf.cast(tf.nn.softmax(matches), self._dtype) @ values
        return self._dense(tf.reshape(tf.transpose(mixed, [1, 0, 2]), [-1, WIDTH]), name + "out_proj")

    def _dense(self, rows: tf.Tensor, name: str) -> tf.Tensor:
        return rows @ self._weights[name + ".weight"] + self._weights[name + ".bias"]

    def _norm(self, rows: tf.Tensor, name: str, axis: int = 1) -> tf.Tensor:
        rows = tf.cast(rows, tf.float32)
        mean, variance = tf.nn.moments(rows, [axis], keepdims=True)
        scaled = tf.cast((rows - mean) * tf.math.rsqrt(variance + 1e-5), self._dtype)
        return scaled * self._weights[name + ".weight"] + self._weights[name + ".bias"]


def _gelu(rows: tf.Tensor) -> tf.Tensor:
    return tf.cast(tf.nn.gelu(tf.cast(rows, tf.float32), approximate=True), rows.dtype)
