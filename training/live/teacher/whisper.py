"""The lower layers of the encoder of a pretrained Whisper (Radford et al. 2023), used only in training."""

from collections.abc import Mapping

import numpy as np
import tensorflow as tf
from scipy import fft, signal

from phonoscope.timing import HOP_SAMPLES, SAMPLE_RATE

from .transformer import Transformer, gelu

_PREFIX = "model.encoder."
_WINDOW_SAMPLES = 400
# The layers whose outputs are kept, as shares of the depth. Phones are told apart best from these two.
_DEPTHS = 5 / 12, 8 / 12


class Whisper:
    signature = _PREFIX + "conv1.weight"
    first_row_s = 0.0

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        names = [name.removeprefix(_PREFIX) for name in weights if name.startswith(_PREFIX)]
        layers = {name: int(name.split(".")[1]) if name.startswith("layers.") else 0 for name in names}
        self._kept = [round(depth * (1 + max(layers.values()))) for depth in _DEPTHS]
        self._net = Transformer(
            {name: weights[_PREFIX + name] for name in names if layers[name] < self._kept[-1]}
        )
        self._filters = _mel_filters(self._net.weights["conv1.weight"].shape[1])
        signature = [tf.TensorSpec((None, len(self._filters)))]
        self._run = tf.function(self._layers, signature, autograph=False)

    def encode(self, samples: np.ndarray) -> np.ndarray:
        """[frames, 2 * width], for at most 30 s. Whisper pads to that, but does as well without."""
        padded = np.pad(samples * (0.5 / (np.abs(samples).max() + 1e-9)), _WINDOW_SAMPLES // 2, "reflect")
        frames = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW_SAMPLES)[::HOP_SAMPLES]
        powers = np.abs(fft.rfft(frames * signal.get_window("hann", _WINDOW_SAMPLES))) ** 2
        logs = np.log10(np.maximum(powers @ self._filters.T, 1e-10))
        return self._run(np.float32(np.maximum(logs, logs.max() - 8) / 4 + 1)).numpy()

    def _layers(self, logs: tf.Tensor) -> tf.Tensor:
        net, rows = self._net, tf.cast(logs, self._net.dtype)
        for stride in 1, 2:
            rows = gelu(net.convolve(tf.pad(rows, [[1, 1], [0, 0]]), f"conv{stride}", stride))
        rows += tf.transpose(net.weights["embed_positions.weight"][:, : tf.shape(rows)[0]])
        outputs = []
        for index in range(self._kept[-1]):
            name = f"layers.{index}."
            rows += net.attention(net.norm(rows, name + "self_attn_layer_norm"), name + "self_attn")
            wide = gelu(net.dense(net.norm(rows, name + "final_layer_norm"), name + "fc1"))
            rows += net.dense(wide, name + "fc2")
            outputs.append(rows)
        return tf.cast(tf.concat([outputs[layer - 1] for layer in self._kept], 1), tf.float32)


def _mel_filters(count: int) -> np.ndarray:
    """[count, bins] triangles of equal area on Slaney's scale: linear to 1 kHz, then logarithmic."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2000) / log_step, count + 2)
    edges_hz = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(log_step * (mels - 15)))
    bins_hz = fft.rfftfreq(_WINDOW_SAMPLES, 1 / SAMPLE_RATE)
    threes = np.lib.stride_tricks.sliding_window_view(edges_hz, 3)
    return np.array([np.interp(bins_hz, each, [0, 2 / (each[2] - each[0]), 0]) for each in threes])
