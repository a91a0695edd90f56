"""The streaming network to ONNX, in floats and in 8 bits."""

import numpy as np
import onnx
import tensorflow as tf
from onnx import TensorProto

from phonoscope.bundle import open_session
from phonoscope.inference.live_network import INPUT, MEMORIES, NEXT_MEMORIES, OUTPUT, run_network

from ..export.conversion import convert
from ..export.int8 import Int8Graph
from .network import FIRST_WIDTH, WIDTH, Network


def to_onnx(network: Network, exits: int) -> onnx.ModelProto:
    def stream(*arrays: tf.Tensor) -> dict[str, tf.Tensor]:
        results = network.stream(exits, *(array[0] for array in arrays))
        return {name: result[None] for name, result in zip((OUTPUT, *NEXT_MEMORIES), results, strict=True)}

    shapes = (1, None, network.input_count), *_memory_shapes(network, exits)
    names = INPUT, *MEMORIES
    return convert(
        stream, [tf.TensorSpec(shape, name=name) for shape, name in zip(shapes, names, strict=True)]
    )


def to_int8(network: Network, exits: int, typical_inputs: np.ndarray) -> onnx.ModelProto:
    """A memory holds the very integers that its layer gave."""
    activations: dict[str, np.ndarray] = {}
    network.logits(typical_inputs, activations)
    graph, reaches = Int8Graph(activations), network.reaches(exits)

    def last_frames(rows: str, count: int, outputs: list[str] | None = None) -> str:
        return graph.add("Slice", [rows, [-count], [np.iinfo(np.int64).max], [1]], outputs)

    joined = graph.add("Concat", [MEMORIES[0], INPUT], axis=1)
    last_frames(joined, FIRST_WIDTH - 1, [NEXT_MEMORIES[0]])
    sums = [graph.convolve(network.first, graph.quantise(joined, typical_inputs), FIRST_WIDTH)]
    pasts = [f"past{index}" for index in range(len(reaches))]
    graph.add("Split", [MEMORIES[1], reaches], pasts, axis=1)
    memories = []
    for past, reach, block, dilation in zip(pasts, reaches, network.blocks, network.dilations, strict=False):
        joined = graph.add("Concat", [past, sums[-1].name], axis=1)
        memories.append(last_frames(joined, reach))
        change = graph.convolve(block, sums[-1]._replace(name=joined), WIDTH, dilations=[dilation])
        sums.append(graph.sum(sums[-1], change, f"after_{block.name}"))
    graph.add("Concat", memories, [NEXT_MEMORIES[1]], axis=1)
    logits = [
        graph.logits(answers, graph.convolve(head, sums[depth]), [OUTPUT] if exits == 1 else None)
        for depth, head, answers in network.exits[:exits]
    ]
    if exits > 1:
        graph.add("Concat", logits, [OUTPUT], axis=2)
    output_count = sum(each.answers.units for each in network.exits[:exits])
    kinds = list(zip((TensorProto.FLOAT, TensorProto.UINT8), _memory_shapes(network, exits), strict=True))
    return graph.model(
        {
            INPUT: (TensorProto.FLOAT, [1, "frames", network.input_count]),
            **dict(zip(MEMORIES, kinds, strict=True)),
        },
        {
            OUTPUT: (TensorProto.FLOAT, [1, "frames", output_count]),
            **dict(zip(NEXT_MEMORIES, kinds, strict=True)),
        },
    )


def run_in_chunks(model: onnx.ModelProto, inputs: np.ndarray, output_count: int) -> np.ndarray:
    """[frames, outputs] logits, computed as a stream would, so that the memories are checked too."""
    return run_network(open_session(model.SerializeToString()), inputs, output_count, cuts=(1, 4, 60))


def _memory_shapes(network: Network, exits: int) -> list[tuple[int, int, int]]:
    return [(1, FIRST_WIDTH - 1, network.input_count), (1, sum(network.reaches(exits)), network.channels)]
