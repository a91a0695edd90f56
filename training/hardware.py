"""The fastest arithmetic that this processor has for training."""

import tensorflow as tf
from llvmlite import binding


def compute_dtype() -> tf.DType:
    """bfloat16 nearly doubles the speed where it is native, and is far slower where it is not."""
    return tf.bfloat16 if binding.get_host_cpu_features().get("avx512bf16") else tf.float32
