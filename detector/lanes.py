"""Sixteen float32 values that Numba kernels treat as one number.

LLVM maps them onto whatever vector registers the processor has. Left to itself it keeps no running sums
in registers across an outer loop, which makes small filters and matrices several times slower; and with
the order of every sum written out, results cannot depend on how a loop was split.

Arithmetic works between `Lanes` and with plain numbers. Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba.extending
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable

from .compiling import compiled

LANES = 16
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_ALIGNMENT_BYTES = 4 * LANES

# Kernels allocate nothing, so they can do without reference counts, which cost more than their sums.
kernel = compiled(_nrt=False)
# A part of a kernel: compiled into its caller, and cached with it.
step = compiled(_nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
# Callers do not pass an intrinsic's first parameter, which its type hints fail to say.
intrinsic: Callable[..., Any] = numba.extending.intrinsic

Shapes = dict[str, int | tuple[int, ...]]


def aligned_record(layout: np.dtype) -> np.ndarray:
    """One zeroed record that starts on a cache line. Loads across two lines take twice as long."""
    memory = np.zeros(layout.itemsize + _ALIGNMENT_BYTES, np.uint8)
    return np.ndarray(1, layout, memory, -memory.ctypes.data % _ALIGNMENT_BYTES)


def record_layout(**shapes: int | tuple[int, ...]) -> np.dtype:
    """A record of float32 arrays, each starting on a cache line. The shape () is a single number."""
    formats = [np.dtype((np.float32, shape)) for shape in shapes.values()]
    ends = np.cumsum(
        [-(-field.itemsize // _ALIGNMENT_BYTES) * _ALIGNMENT_BYTES for field in formats]
    ).tolist()
    return np.dtype(
        {"names": list(shapes), "formats": formats, "offsets": [0, *ends[:-1]], "itemsize": ends[-1]}
    )


class Lanes(types.Type):
    """The Numba type."""


_lanes = Lanes("Lanes")
register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _widened(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """The arguments, with each plain number copied to all lanes."""
    widened = []
    for kind, value in zip(signature.args, values, strict=True):
        if kind != _lanes:
            first = builder.insert_element(
                _FLOATS(None), context.cast(builder, value, kind, types.float32), ir.IntType(32)(0)
            )
            value = builder.shuffle_vector(first, first, _INTEGERS(None))
        widened.append(value)
    return widened


def _lowering(build: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, values: build(
        builder, *_widened(context, builder, signature, values)
    )


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = ir.FunctionType(_FLOATS, [_FLOATS] * len(values))
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v16f32"), values)


def _define_operator(symbols: list[Any], build: Callable[..., Any]) -> None:
    for symbol in symbols:
        type_callable(symbol)(lambda _: lambda a, b: _lanes if _lanes in (a, b) else None)
        for pair in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
            lower_builtin(symbol, *pair)(_lowering(build))


_define_operator([operator.add, operator.iadd], ir.IRBuilder.fadd)
_define_operator([operator.sub, operator.isub], ir.IRBuilder.fsub)
_define_operator([operator.mul, operator.imul], ir.IRBuilder.fmul)
_define_operator([operator.truediv], ir.IRBuilder.fdiv)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]]), _FLOATS.as_pointer())


def _holds_lanes(array: Any) -> bool:
    return array.dtype == types.float32 and array.layout == "C"


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """`array.flat[start : start + LANES]`."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return (_lanes(array, types.intp), lower) if _holds_lanes(array) else None


@intrinsic
def store(_: Any, array: Any, start: Any, value: Any) -> Any:
    """`array.flat[start : start + LANES] = value`."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return (types.void(array, types.intp, _lanes), lower) if _holds_lanes(array) else None


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """The number in every lane."""
    return _lanes(number), _lowering(lambda builder, value: value)


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """`a * b + c`, in one instruction where there is one."""
    return _lanes(a, b, c), _lowering(lambda builder, *values: _call(builder, "fmuladd", *values))


@intrinsic
def root(_: Any, value: Any) -> Any:
    """The square root."""
    return _lanes(value), _lowering(lambda builder, value: _call(builder, "sqrt", value))


@intrinsic
def magnitude(_: Any, value: Any) -> Any:
    """The absolute value."""
    return _lanes(value), _lowering(lambda builder, value: _call(builder, "fabs", value))


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    """The larger in each lane; `b` where either is NaN."""
    return _lanes(a, b), _lowering(_larger)


@intrinsic
def where_above(_: Any, a: Any, b: Any, chosen: Any, otherwise: Any) -> Any:
    """`np.where(a > b, chosen, otherwise)`."""
    return _lanes(a, b, chosen, otherwise), _lowering(
        lambda builder, a, b, *choices: builder.select(builder.fcmp_ordered(">", a, b), *choices)
    )


@intrinsic
def bits_above(_: Any, a: Any, b: Any) -> Any:
    """An integer whose bit `i` says that `a > b` in lane `i`."""

    def build(builder: Any, a: Any, b: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", a, b), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(a, b), _lowering(build)


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""
    return types.int64(types.int64), lambda context, builder, signature, values: builder.cttz(
        values[0], cgutils.false_bit
    )


@intrinsic
def reverse(_: Any, value: Any) -> Any:
    """The lanes in the opposite order."""
    order = _INTEGERS(list(reversed(range(LANES))))
    return _lanes(value), _lowering(lambda builder, value: builder.shuffle_vector(value, value, order))


@intrinsic
def alternate(_: Any, first: Any, second: Any) -> Any:
    """Every other one of the 32 values."""
    order = _INTEGERS(list(range(0, 2 * LANES, 2)))
    return _lanes(first, second), _lowering(lambda builder, *values: builder.shuffle_vector(*values, order))


@intrinsic
def transpose(_: Any, array: Any, start: Any) -> Any:
    """Turns over, in place, the square of LANES × LANES values at `array.flat[start]`."""
    halves = [
        _INTEGERS([first + lane // 2 + LANES * (lane % 2) for lane in range(LANES)])
        for first in (0, LANES // 2)
    ]

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        first = _address(context, builder, signature, values)
        places = [builder.gep(first, [ir.IntType(32)(row)]) for row in range(LANES)]
        rows = [builder.load(place, align=4) for place in places]
        for _ in range(4):  # Four perfect shuffles of 16 rows.
            pairs = zip(rows[: LANES // 2], rows[LANES // 2 :], strict=True)
            rows = [builder.shuffle_vector(*pair, half) for pair in pairs for half in halves]
        for row, place in zip(rows, places, strict=True):
            builder.store(row, place, align=4)

    return (types.void(array, types.intp), lower) if _holds_lanes(array) else None


def _folding(combine: Callable[..., Any]) -> Callable[..., Any]:
    def build(builder: Any, value: Any) -> Any:
        for distance in 8, 4, 2, 1:
            partners = _INTEGERS([lane ^ distance for lane in range(LANES)])
            value = combine(builder, value, builder.shuffle_vector(value, value, partners))
        return builder.extract_element(value, ir.IntType(32)(0))

    return _lowering(build)


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum of the lanes."""
    return types.float32(value), _folding(ir.IRBuilder.fadd)


@intrinsic
def largest(_: Any, value: Any) -> Any:
    """The largest of the lanes."""
    return types.float32(value), _folding(_larger)


@intrinsic
def log2(_: Any, value: Any) -> Any:
    """The binary logarithm of positive numbers, to within 0.001."""

    def build(builder: Any, value: Any) -> Any:
        bits = builder.bitcast(value, _INTEGERS)
        exponent = builder.sitofp(builder.sub(builder.lshr(bits, _INTEGERS(23)), _INTEGERS(127)), _FLOATS)
        fraction = builder.fmul(
            builder.sitofp(builder.and_(bits, _INTEGERS(2**23 - 1)), _FLOATS), _FLOATS(2.0**-23)
        )
        # A cubic for log2(1 + fraction) that is exact at both ends, so that octaves join up.
        result = _FLOATS(0.15625)
        for coefficient in _FLOATS(-0.578125), _FLOATS(1.421875), exponent:
            result = _call(builder, "fmuladd", result, fraction, coefficient)
        return result

    return _lanes(value), _lowering(build)


@intrinsic
def exp2(_: Any, value: Any) -> Any:
    """Two to the power of numbers between -126 and 127, to within 0.02%."""

    def build(builder: Any, value: Any) -> Any:
        raised = builder.fadd(value, _FLOATS(127.0))
        exponent = builder.fptosi(raised, _INTEGERS)
        fraction = builder.fsub(raised, builder.sitofp(exponent, _FLOATS))
        result = _FLOATS(0.078125)
        for coefficient in 0.2265625, 0.6953125, 1.0:
            result = _call(builder, "fmuladd", result, fraction, _FLOATS(coefficient))
        return builder.fmul(result, builder.bitcast(builder.shl(exponent, _INTEGERS(23)), _FLOATS))

    return _lanes(value), _lowering(build)
