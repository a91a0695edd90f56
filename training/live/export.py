"""The streaming network to ONNX, and back for adaptation."""

import numpy as np
import onnx
import tensorflow as tf
from onnx import numpy_helper

from phonoscope.bundle import FLOAT_SUFFIX, Bundle, open_session
from phonoscope.errors import BundleError
from phonoscope.front_end import bands
from phonoscope.inference.live_network import INPUT, MEMORIES, NEXT_MEMORIES, OUTPUT, bind, new_memories

from ..export.conversion import convert
from ..export.trained import NETWORK
from .network import FIRST_WIDTH, Network


def to_onnx(network: Network) -> onnx.ModelProto:
    def stream(*arrays: tf.Tensor) -> dict[str, tf.Tensor]:
        results = network.stream(*(array[0] for array in arrays))
        return {name: result[None] for name, result in zip((OUTPUT, *NEXT_MEMORIES), results, strict=True)}

    shapes = (
        (1, None, bands.INPUTS),
        (1, FIRST_WIDTH - 1, bands.INPUTS),
        (1, sum(network.reaches), network.channels),
    )
    names = INPUT, *MEMORIES
    return convert(
        stream, [tf.TensorSpec(shape, name=name) for shape, name in zip(shapes, names, strict=True)]
    )


def run_in_chunks(model: onnx.ModelProto, utterances: list[np.ndarray], output_count: int) -> np.ndarray:
    """[frames, outputs] logits, computed as a stream would, so that the memories are checked too."""
    session = open_session(model.SerializeToString())
    results = []
    for inputs in utterances:
        memories = new_memories(session)
        for chunk in np.split(inputs, [cut for cut in (1, 4, 60) if cut < len(inputs)]):
            results.append(np.empty((len(chunk), output_count), np.float32))
            session.run_with_iobinding(bind(session, chunk, memories, results[-1]))
    return np.concatenate(results)


def read_weights(bundle: Bundle) -> list[tuple[np.ndarray, np.ndarray]]:
    """The kernel and bias of each layer of a bundle's float network, in order."""
    open_session(bundle.file(NETWORK + FLOAT_SUFFIX))  # Refuses a damaged file with a clear message.
    graph = onnx.load(bundle.file(NETWORK + FLOAT_SUFFIX), load_external_data=False).graph
    stored = {
        each.name: numpy_helper.to_array(each)
        for each in graph.initializer
        if each.data_type == onnx.TensorProto.FLOAT and each.data_location == onnx.TensorProto.DEFAULT
    }
    arrays = [stored[name] for node in graph.node for name in node.input if name in stored]
    if [array.ndim for array in arrays] != [2, 1] * (len(arrays) // 2):
        raise BundleError(f"{bundle.folder}: its network was not made by `phonoscope train`")
    return list(zip(arrays[::2], arrays[1::2], strict=True))
