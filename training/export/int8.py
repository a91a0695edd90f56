"""Building a network of 8-bit integers, about four times as fast as one of floats.

Every scale is fixed, so results don't depend on how audio is cut. ONNX Runtime's own quantiser would rescale
a stream's memories, and needs three times the nodes.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import keras
import numpy as np
import onnx
from onnx import helper, numpy_helper
from scipy.special import expit

from phonoscope.errors import BundleError

from .conversion import OPSET

MAX_MEAN_DIFFERENCE = 0.01
# Processors without VNNI add two products in 16 bits, which full 8-bit weights could overflow.
_MAX_WEIGHT = 63
_CLIPPED_SHARE = 1e-5
_CONTRIB = "com.microsoft"


class Rows(NamedTuple):
    """A value, uint8 [batch, positions, channels], which stands for `step * (value - origin)`."""

    name: str
    step: np.float32
    origin: np.uint8 = np.uint8(0)


class Int8Graph:
    """`typical` holds each layer's outputs, by its name, for all the sorts of audio that it will hear."""

    def __init__(self, typical: Mapping[str, np.ndarray]) -> None:
        self._typical = typical
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def add(self, operation: str, inputs: list[Any], outputs: list[str] | None = None, **options: Any) -> str:
        """Inputs that are not names become constants. Gives the first output's name."""
        outputs = outputs or [f"value{len(self._nodes)}"]
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(operation, names, outputs, **options))
        return outputs[0]

    def quantise(self, name: str, typical: np.ndarray) -> Rows:
        scale = np.float32(np.quantile(np.abs(typical), 1 - _CLIPPED_SHARE) / 127), np.uint8(128)
        return Rows(self.add("QuantizeLinear", [name, *scale]), *scale)

    def convolve(self, layer: keras.layers.Dense, rows: Rows, width: int = 1, **options: Any) -> Rows:
        """With its output's origin at 0, a convolution is its own ReLU."""
        weights, weight_steps = _integer_weights(layer)
        kernel = weights.reshape(width, -1, layer.units).transpose(2, 1, 0)
        bias = np.rint(layer.bias.numpy() / (weight_steps * rows.step)).astype(np.int32)
        step = self._step(layer.name)
        inputs = [*rows, kernel, weight_steps, np.int8(0), step, np.uint8(0), bias]
        return Rows(self.add("QLinearConv", inputs, domain=_CONTRIB, channels_last=1, **options), step)

    def sum(self, first: Rows, second: Rows, name: str) -> Rows:
        step = self._step(name)
        return Rows(self.add("QLinearAdd", [*first, *second, step, np.uint8(0)], domain=_CONTRIB), step)

    def logits(self, layer: keras.layers.Dense, rows: Rows, outputs: list[str] | None = None) -> str:
        weights, weight_steps = _integer_weights(layer)
        inputs = [rows.name, weights, rows.step, weight_steps, rows.origin, "", layer.bias.numpy()]
        return self.add("MatMulIntegerToFloat", inputs, outputs, domain=_CONTRIB)

    def model(self, inputs: Mapping[str, tuple], outputs: Mapping[str, tuple]) -> onnx.ModelProto:
        """Each name has its type and its shape."""
        described = [
            [helper.make_tensor_value_info(name, *each[name]) for name in each] for each in (inputs, outputs)
        ]
        return helper.make_model(
            helper.make_graph(self._nodes, "int8", described[0], described[1], self._constants),
            opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(_CONTRIB, 1)],
            ir_version=8,
        )

    def _step(self, name: str) -> np.float32:
        return np.float32(max(np.quantile(self._typical[name], 1 - _CLIPPED_SHARE), 1e-3) / 255)

    def _constant(self, value: Any) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self._constants)}"))
        return self._constants[-1].name


def check_int8(found: np.ndarray, expected: np.ndarray) -> float:
    """The mean difference between two sets of logits, as probabilities."""
    difference = float(np.abs(expit(found) - expit(expected)).mean())
    if not difference <= MAX_MEAN_DIFFERENCE:
        raise BundleError("the 8-bit network is too far from Keras; set `int8: false` under `live`")
    return difference


def _integer_weights(layer: keras.layers.Dense) -> tuple[np.ndarray, np.ndarray]:
    kernel = layer.kernel.numpy()
    steps = (np.maximum(np.abs(kernel).max(0), 1e-4) / _MAX_WEIGHT).astype(np.float32)
    return np.rint(kernel / steps).astype(np.int8), steps
