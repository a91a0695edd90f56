"""The streaming network in 8-bit integers, about four times as fast.

Every scale is fixed, and a memory holds the very integers that its layer gave, so results don't depend on how
audio is cut. ONNX Runtime's own quantiser would rescale the memories, and needs three times the nodes.
"""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from phonoscope.front_end import bands
from phonoscope.inference.live_network import INPUT, MEMORIES, NEXT_MEMORIES, OUTPUT

from ..export.conversion import OPSET
from .network import FIRST_WIDTH, WIDTH, Network

# Processors without VNNI add two products in 16 bits, which full 8-bit weights could overflow.
_MAX_WEIGHT = 63
_CLIPPED_SHARE = 1e-5
_CONTRIB = "com.microsoft"


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operation: str, inputs: list[Any], outputs: list[str] | None = None, **options: Any) -> str:
        """Inputs that are not names become constants. Gives the first output's name."""
        outputs = outputs or [f"value{len(self.nodes)}"]
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operation, names, outputs, **options))
        return outputs[0]

    def last_frames(self, rows: str, count: int, outputs: list[str] | None = None) -> str:
        return self.add("Slice", [rows, [-count], [np.iinfo(np.int64).max], [1]], outputs)

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self.constants)}"))
        return self.constants[-1].name


def quantise(network: Network, typical_inputs: np.ndarray) -> onnx.ModelProto:
    """The scales are set by [frames, inputs] of all the sorts of audio that the network will hear."""
    activations: dict[str, np.ndarray] = {}
    network.logits(typical_inputs, activations)
    graph = _Graph()
    zero = np.uint8(0)

    def step_for(name: str) -> np.float32:
        return np.float32(max(np.quantile(activations[name], 1 - _CLIPPED_SHARE), 1e-3) / 255)

    def convolve(layer: Any, rows: str, step: np.float32, origin: np.uint8, width: int, dilation: int) -> str:
        """With its output's origin at 0, a convolution is its own ReLU."""
        weights, weight_steps = _integer_weights(layer.kernel.numpy())
        kernel = weights.reshape(width, -1, layer.units).transpose(2, 1, 0)
        bias = np.rint(layer.bias.numpy() / (weight_steps * step)).astype(np.int32)
        inputs = [rows, step, origin, kernel, weight_steps, np.int8(0), step_for(layer.name), zero, bias]
        return graph.add("QLinearConv", inputs, domain=_CONTRIB, channels_last=1, dilations=[dilation])

    joined = graph.add("Concat", [MEMORIES[0], INPUT], axis=1)
    graph.last_frames(joined, FIRST_WIDTH - 1, [NEXT_MEMORIES[0]])
    input_step = np.float32(np.quantile(np.abs(activations["inputs"]), 1 - _CLIPPED_SHARE) / 127)
    rows = graph.add("QuantizeLinear", [joined, input_step, np.uint8(128)])
    hidden = convolve(network.first, rows, input_step, np.uint8(128), FIRST_WIDTH, 1)
    step = step_for(network.first.name)

    pasts = [f"past_{block.name}" for block in network.blocks]
    graph.add("Split", [MEMORIES[1], network.reaches], pasts, axis=1)
    memories = []
    for block, past, dilation, reach in zip(
        network.blocks, pasts, network.dilations, network.reaches, strict=True
    ):
        joined = graph.add("Concat", [past, hidden], axis=1)
        memories.append(graph.last_frames(joined, reach))
        change = convolve(block, joined, step, zero, WIDTH, dilation)
        sum_step = step_for(f"after_{block.name}")
        inputs = [hidden, step, zero, change, step_for(block.name), zero, sum_step, zero]
        hidden, step = graph.add("QLinearAdd", inputs, domain=_CONTRIB), sum_step
    graph.add("Concat", memories, [NEXT_MEMORIES[1]], axis=1)

    head = convolve(network.head, hidden, step, zero, 1, 1)
    weights, weight_steps = _integer_weights(network.answers.kernel.numpy())
    inputs = [head, weights, step_for("head"), weight_steps, zero, "", network.answers.bias.numpy()]
    graph.add("MatMulIntegerToFloat", inputs, [OUTPUT], domain=_CONTRIB)
    return _model(graph, network)


def _integer_weights(kernel: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    steps = (np.maximum(np.abs(kernel).max(0), 1e-4) / _MAX_WEIGHT).astype(np.float32)
    return np.rint(kernel / steps).astype(np.int8), steps


def _model(graph: _Graph, network: Network) -> onnx.ModelProto:
    def described(name: str, columns: int, memories: tuple[str, ...]) -> list[onnx.ValueInfoProto]:
        return [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "frames", columns]),
            helper.make_tensor_value_info(memories[0], TensorProto.FLOAT, [1, FIRST_WIDTH - 1, bands.INPUTS]),
            helper.make_tensor_value_info(
                memories[1], TensorProto.UINT8, [1, sum(network.reaches), network.channels]
            ),
        ]

    inputs, outputs = (
        described(INPUT, bands.INPUTS, MEMORIES),
        described(OUTPUT, network.answers.units, NEXT_MEMORIES),
    )
    return helper.make_model(
        helper.make_graph(graph.nodes, "live_int8", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(_CONTRIB, 1)],
        ir_version=8,
    )
