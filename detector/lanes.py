"""Sixteen float32 values as one Numba value, with `+`, `-` and `*`.

Numba vectorises short loops poorly, and NumPy's FFT takes longer than the whole network. With a frame in
each lane an FFT needs no shuffling, and each lane's result is exactly what scalar code would give.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_lanes = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _row_pointer(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row], source_etype=_VECTOR)


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """A row of a contiguous float32 [rows, LANES] array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row_pointer(context, builder, array, *arguments), align=4, typ=_VECTOR)

    return _lanes(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row_pointer(context, builder, array, *arguments[:2]), align=4)

    return types.void(array, types.intp, _lanes), generate


@intrinsic
def spread(_: Any, value: Any) -> Any:
    """One number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _lanes(types.float32), generate


def _define(operation: Callable, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        return _lanes(left, right), lambda context, builder, _, values: getattr(builder, instruction)(*values)

    @overload(operation)
    def choose(left, right):  # type: ignore[no-untyped-def]  # Numba compares annotations with the lambda's.
        return (lambda left, right: apply(left, right)) if left == right == _lanes else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
