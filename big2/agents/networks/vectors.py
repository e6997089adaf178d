"""Vectors of float32 for kernels: values that stay in a CPU's wide registers, with + - * / on every lane.

Numba vectorises a simple loop by itself, but it keeps no tile of sums in registers, as a fast product must.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numba
from llvmlite import ir
from numba.core import cgutils, codegen, types
from numba.core.types.containers import UniTuple
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Vector: TypeAlias = Any

# Numba's cache is keyed by the same text, so a cached kernel was always compiled for today's LANES.
_FEATURES = (
    codegen.get_host_cpu_features() if numba.config.CPU_FEATURES is None else numba.config.CPU_FEATURES
)
AVAILABLE = "+avx2" in _FEATURES and "+fma" in _FEATURES and not numba.config.DISABLE_JIT
LANES = 32 if "+avx512f" in _FEATURES else 16  # two registers
CELLS = 64  # compared at once

_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)
_EXPONENT_BIAS, _FRACTION_BITS = 127, 23


class _VectorType(types.Type):
    pass


_VECTOR = _VectorType("Vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _as_vector(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """A number becomes a vector that has it in every lane."""
    if kind == _VECTOR:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(0))


def _define(function: Callable[..., Any], emit: Callable[[Any, Any, Any], Any]) -> None:
    """Let kernels call `function` on two vectors, or on a vector and a number."""

    def typer(left: Any, right: Any) -> Any:
        return _VECTOR if _VECTOR in (left, right) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(signature.args, values, strict=True)
        return emit(builder, *(_as_vector(context, builder, *pair) for pair in pairs))

    type_callable(function)(lambda _: typer)
    for kinds in (_VectorType, _VectorType), (_VectorType, types.Number), (types.Number, _VectorType):
        lower_builtin(function, *kinds)(lower)


_FUSED = ("contract",)  # lets a product and a sum become one instruction
_define(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=_FUSED))
_define(operator.iadd, lambda builder, a, b: builder.fadd(a, b, flags=_FUSED))
_define(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=_FUSED))
_define(operator.sub, lambda builder, a, b: builder.fsub(a, b))
_define(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Of `array[index]`, where those are the first two arguments. No bound is checked."""
    kind, places = signature.args[0], cgutils.unpack_tuple(builder, values[1])
    array = context.make_array(kind)(context, builder, values[0])
    return builder.bitcast(
        cgutils.get_item_pointer(context, builder, kind, array, places), _FLOATS.as_pointer()
    )


def _load(_: Any, array: Any, index: Any) -> Any:
    """The `LANES` numbers that begin at `array[index]`, where `index` is a tuple."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _VECTOR(array, UniTuple(types.intp, array.ndim)), emit


def _store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.none(array, UniTuple(types.intp, array.ndim), vector), emit


def _clamp(_: Any, vector: Any, low: Any, high: Any) -> Any:
    """A NaN stays a NaN."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = values[0]
        for beyond, kind, value in zip("<>", signature.args[1:], values[1:], strict=True):
            bound = _as_vector(context, builder, kind, value)
            result = builder.select(builder.fcmp_ordered(beyond, result, bound), bound, result)
        return result

    return _VECTOR(vector, low, high), emit


def _rounded(_: Any, vector: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS])
        return builder.call(
            cgutils.get_or_insert_function(builder.module, kind, f"llvm.rint.v{LANES}f32"), values
        )

    return _VECTOR(vector), emit


def _power_of_two(_: Any, exponents: Any) -> Any:
    """For whole exponents from -126 to 127, which are written straight into a float's exponent bits."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        biased = builder.add(builder.fptosi(values[0], _INTEGERS), _INTEGERS(_EXPONENT_BIAS))
        return builder.bitcast(builder.shl(biased, _INTEGERS(_FRACTION_BITS)), _FLOATS)

    return _VECTOR(exponents), emit


def _unequal_cells(_: Any, left: Any, right: Any, first: Any) -> Any:
    """A bit for each of the `CELLS` int8 cells from `first` on, which is set where the two rows differ."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pieces = []
        for kind, value in zip(signature.args[:2], values[:2], strict=True):
            address = builder.gep(context.make_array(kind)(context, builder, value).data, values[2:])
            piece = builder.bitcast(address, ir.VectorType(ir.IntType(8), CELLS).as_pointer())
            pieces.append(builder.load(piece, align=1))
        return builder.bitcast(builder.icmp_signed("!=", *pieces), ir.IntType(CELLS))

    return types.uint64(left, right, types.intp), emit


load, store, unequal_cells = map(intrinsic, (_load, _store, _unequal_cells))
clamp, rounded, power_of_two = map(intrinsic, (_clamp, _rounded, _power_of_two))
