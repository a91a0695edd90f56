"""From TensorFlow to ONNX, and the check that the two agree."""

from collections.abc import Callable, Sequence

import numpy as np
import onnx
import tensorflow as tf
import tf2onnx
from scipy.special import expit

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
