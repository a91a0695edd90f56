"""The forecast network to ONNX, in floats and in 8 bits."""

import numpy as np
import onnx
import tensorflow as tf
from onnx import TensorProto

from phonoscope.front_end.bands import BANDS
from phonoscope.front_end.movements import CHANNELS
from phonoscope.inference.forecast_logits import INPUT, OUTPUT
from phonoscope.manifest import FORECAST_SIZE

from ..export.conversion import convert
from ..export.int8 import Int8Graph
from .network import POSITIONS, STRIDE, WIDTHS, Network


def to_onnx(network: Network) -> onnx.ModelProto:
    return convert(
        lambda windows: {OUTPUT: network(windows)}, [tf.TensorSpec((None, BANDS, CHANNELS), name=INPUT)]
    )


def to_int8(network: Network, typical_windows: np.ndarray) -> onnx.ModelProto:
    """The frames lie end to end, as one long convolution is far faster than many short ones.

    The positions that straddle two frames are computed too, and never read.
    """
    activations: dict[str, np.ndarray] = {}
    network(typical_windows, activations)
    graph = Int8Graph(activations)
    rows = graph.quantise(graph.add("Reshape", [INPUT, [1, -1, CHANNELS]]), typical_windows)
    for layer, width in zip(network.convolutions, WIDTHS, strict=True):
        rows = graph.convolve(layer, rows, width, strides=[STRIDE], pads=[0, width - STRIDE])
    rows = graph.convolve(network.hidden[0], rows, POSITIONS, strides=[BANDS // STRIDE ** len(WIDTHS)])
    for layer in network.hidden[1:]:
        rows = graph.convolve(layer, rows)
    graph.add("Reshape", [graph.logits(network.answers, rows), [-1, FORECAST_SIZE]], [OUTPUT])
    return graph.model(
        {INPUT: (TensorProto.FLOAT, ["frames", BANDS, CHANNELS])},
        {OUTPUT: (TensorProto.FLOAT, ["frames", FORECAST_SIZE])},
    )
