"""Matrix products, which are most of the time that training takes.

ONNX Runtime's kernels are as quick as the best BLAS, whichever one NumPy was built with. They also keep to
one thread, so workers don't fight over cores, and a result doesn't depend on how many there are.
"""

from functools import cache

import numpy as np
import onnxruntime
from onnx import TensorProto, helper

from phonoscope.bundle import open_session


def product(left: np.ndarray, right: np.ndarray, transpose_left: bool = False) -> np.ndarray:
    """`left @ right`, or `left.T @ right`, of float32 matrices."""
    if not left.size:
        return (left.T if transpose_left else left) @ right
    return _session(transpose_left).run(None, {"left": left, "right": right})[0]


@cache
def _session(transpose_left: bool) -> onnxruntime.InferenceSession:
    left, right, result = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None])
        for name in ("left", "right", "result")
    )
    node = helper.make_node("Gemm", ["left", "right"], ["result"], transA=int(transpose_left))
    graph = helper.make_graph([node], "product", [left, right], [result])
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 17)])
    return open_session(model.SerializeToString())
