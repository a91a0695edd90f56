"""From TensorFlow to ONNX, the check that the two agree, and the way back."""

from collections.abc import Callable, Sequence

import numpy as np
import onnx
import tensorflow as tf
import tf2onnx
from onnx import numpy_helper
from scipy.special import expit

from phonoscope.bundle import FLOAT_SUFFIX, Bundle, open_session
from phonoscope.errors import BundleError

OPSET = 17
TOLERANCE = 1e-3


def convert(
    function: Callable[..., dict[str, tf.Tensor]], inputs: Sequence[tf.TensorSpec]
) -> onnx.ModelProto:
    """The keys of the function's result name the outputs. `from_keras` doesn't work with Keras 3."""
    traced = tf.function(function, input_signature=inputs, autograph=False)
    model, _ = tf2onnx.convert.from_function(traced, inputs, opset=OPSET)
    return model


def check_against_keras(exported: np.ndarray, expected: np.ndarray) -> float:
    """The greatest difference between two sets of logits, as probabilities."""
    difference = float(np.abs(expit(exported) - expit(expected)).max())
    if not difference <= TOLERANCE:
        raise BundleError(f"the exported network is {difference:.2g} from Keras, so no bundle was written")
    return difference


def read_weights(bundle: Bundle, network: str) -> list[tuple[np.ndarray, np.ndarray]]:
    """The kernel and bias of each layer of a bundle's float network, each after those that feed it."""
    path = bundle.file(network + FLOAT_SUFFIX)
    open_session(path)  # Refuses a damaged file with a clear message.
    graph = onnx.load(path, load_external_data=False).graph
    stored = {
        each.name: numpy_helper.to_array(each)
        for each in graph.initializer
        if each.data_type == onnx.TensorProto.FLOAT and each.data_location == onnx.TensorProto.DEFAULT
    }
    products = {node.output[0]: node.input[1] for node in graph.node if node.op_type == "MatMul"}
    pairs = [
        node.input[1:] if node.op_type == "Gemm" else [products.get(node.input[0]), node.input[1]]
        for node in graph.node
        if node.op_type in ("Gemm", "Add")
    ]
    layers = [(stored[pair[0]], stored[pair[1]]) for pair in pairs if len(stored.keys() & pair) == 2]
    if not layers:
        raise BundleError(f"{bundle.folder}: its network was not made by `phonoscope train`")
    return layers
