"""Vectors for kernels: values that stay in a CPU's wide registers. This is the only code that knows the CPU.

Numba vectorises a simple loop by itself, but it keeps no tile of sums in registers, as a fast product must.
A `Vector` has float32 lanes, and + - * / work on all of them. `Sums` has integer lanes. Arrays here have one
dimension, and no bound is checked.
"""

import inspect
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numba
from llvmlite import ir
from numba.core import cgutils, codegen, types
from numba.extending import lower_builtin, models, register_model, type_callable

Vector: TypeAlias = Any
Sums: TypeAlias = Any

# The cache is keyed by the same text, so a cached kernel was always compiled for today's LANES.
_FEATURES = (
    codegen.get_host_cpu_features() if numba.config.CPU_FEATURES is None else numba.config.CPU_FEATURES
).split(",")
_AVX512, _AVX2 = "+avx512bw" in _FEATURES, "+avx2" in _FEATURES
_VNNI = ("+avx512vnni" if _AVX512 else "+avxvnni") in _FEATURES
FAST_INTEGERS = _AVX2  # elsewhere `add_products` is right, but no faster than floats
LANES = 32 if _AVX512 else 16  # two registers on x86, and four on ARM
CELLS = 64  # compared at once
LARGEST_PART = 2**15 - 1  # of a partial sum

_I8, _I16, _I32 = ir.IntType(8), ir.IntType(16), ir.IntType(32)
_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_I32, LANES)
_BYTES, _WORDS = ir.VectorType(_I8, 4 * LANES), ir.VectorType(_I16, 2 * LANES)  # the same bits
_EXPONENT_BIAS, _FRACTION_BITS = 127, 23


class _VectorType(types.Type):
    pass


_VECTOR, _SUMS = _VectorType("Vector"), _VectorType("Sums")
register_model(_VectorType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS if kind == _VECTOR else _INTEGERS)
)


def _primitive(result: Any, *kinds: Any) -> Callable[[Callable[..., Any]], Any]:
    """Let kernels call a function that emits LLVM code.

    It gets each argument as its kind says: a `_VECTOR`, which a number may stand for, a `_SUMS`, a Numba type
    of number, or with None the address of an array's data.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            _align_stack(builder.function)
            given = zip(kinds, signature.args, values, strict=True)
            return emit(builder, *(_as_kind(context, builder, *argument) for argument in given))

        type_callable(emit)(lambda _: _typer(result, len(kinds)))
        lower_builtin(emit, *[types.Any] * len(kinds))(lower)
        return emit

    return define


def _align_stack(function: Any) -> None:
    """Or a spilled register may straddle two pages, which slows about one process in twenty by a third."""
    function.attributes.alignstack = 64
    function.attributes.add("nounwind")  # llvmlite writes the alignment only beside a named attribute


def _typer(result: Any, count: int) -> Callable[..., Any]:
    def typer(*_: Any) -> Any:
        return result

    parameters = [
        inspect.Parameter(f"a{place}", inspect.Parameter.POSITIONAL_OR_KEYWORD) for place in range(count)
    ]
    typer.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return typer


def _as_kind(context: Any, builder: Any, wanted: Any, kind: Any, value: Any) -> Any:
    if wanted is None:
        return context.make_array(kind)(context, builder, value).data
    if wanted == _VECTOR and kind != _VECTOR:
        return _spread(builder, context.cast(builder, value, kind, types.float32), LANES)
    return context.cast(builder, value, kind, wanted)


def _spread(builder: Any, number: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, lanes)(ir.Undefined), number, _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, lanes)(0))


def _pick(builder: Any, lanes: range, first: Any, second: Any = None) -> Any:
    """Those lanes of two vectors laid end to end."""
    return builder.shuffle_vector(first, second or first, ir.VectorType(_I32, len(lanes))(list(lanes)))


def _address(builder: Any, data: Any, at: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(data, [at]), kind.as_pointer())


def _read(builder: Any, data: Any, at: Any, kind: Any) -> Any:
    return builder.load(_address(builder, data, at, kind), align=1)


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), values)


def _operator(function: Callable[..., Any], instruction: str) -> None:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        given = zip(signature.args, values, strict=True)
        operands = (_as_kind(context, builder, _VECTOR, *operand) for operand in given)
        return getattr(builder, instruction)(*operands, flags=("contract",))  # a * b + c is one instruction

    type_callable(function)(lambda _: lambda left, right: _VECTOR if _VECTOR in (left, right) else None)
    for kinds in (_VectorType, _VectorType), (_VectorType, types.Number), (types.Number, _VectorType):
        lower_builtin(function, *kinds)(lower)


_operator(operator.add, "fadd")
_operator(operator.iadd, "fadd")
_operator(operator.sub, "fsub")
_operator(operator.mul, "fmul")
_operator(operator.truediv, "fdiv")


@_primitive(_VECTOR, _VECTOR)
def spread(_: Any, number: Any) -> Any:
    """A number in every lane."""
    return number


@_primitive(_VECTOR, None, types.intp)
def load(builder: Any, array: Any, at: Any) -> Any:
    return _read(builder, array, at, _FLOATS)


@_primitive(types.none, None, types.intp, _VECTOR)
def store(builder: Any, array: Any, at: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, array, at, _FLOATS), align=1)


@_primitive(types.none, None, types.intp, _VECTOR)
def store_bytes(builder: Any, array: Any, at: Any, vector: Any) -> None:
    """For lanes from 0 to 127, which are rounded down."""
    whole = builder.fptosi(vector, _INTEGERS)
    for beyond, bound in ("<", _INTEGERS(-128)), (">", _INTEGERS(127)):  # x86 packs fastest within bounds
        whole = builder.select(builder.icmp_signed(beyond, whole, bound), bound, whole)
    cells = builder.trunc(whole, ir.VectorType(_I8, LANES))
    builder.store(cells, _address(builder, array, at, cells.type), align=1)


@_primitive(_VECTOR, _VECTOR, _VECTOR)
def at_least(builder: Any, vector: Any, bound: Any) -> Any:
    """A NaN in `vector` stays."""
    return builder.select(builder.fcmp_ordered("<", vector, bound), bound, vector)


@_primitive(_VECTOR, _VECTOR, _VECTOR)
def at_most(builder: Any, vector: Any, bound: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", vector, bound), bound, vector)


@_primitive(types.float32, _VECTOR)
def largest(builder: Any, vector: Any) -> Any:
    while (half := vector.type.count // 2) >= 1:
        low, high = _pick(builder, range(half), vector), _pick(builder, range(half, 2 * half), vector)
        vector = builder.select(builder.fcmp_ordered("<", low, high), high, low)
    return builder.extract_element(vector, _I32(0))


@_primitive(_VECTOR, _VECTOR)
def size_of(builder: Any, vector: Any) -> Any:
    return _call(builder, f"fabs.v{LANES}f32", _FLOATS, vector)


@_primitive(_VECTOR, _VECTOR)
def rounded(builder: Any, vector: Any) -> Any:
    return _call(builder, f"rint.v{LANES}f32", _FLOATS, vector)


@_primitive(_VECTOR, _VECTOR)
def power_of_two(builder: Any, exponents: Any) -> Any:
    """For whole exponents from -126 to 127, which are written straight into a float's exponent bits."""
    biased = builder.add(builder.fptosi(exponents, _INTEGERS), _INTEGERS(_EXPONENT_BIAS))
    return builder.bitcast(builder.shl(biased, _INTEGERS(_FRACTION_BITS)), _FLOATS)


@_primitive(types.uint64, None, types.intp, None, types.intp)
def unequal_cells(builder: Any, left: Any, left_at: Any, right: Any, right_at: Any) -> Any:
    """A bit for each of `CELLS` int8 cells, which is set where the two arrays differ."""
    kind = ir.VectorType(_I8, CELLS)
    unequal = builder.icmp_signed(
        "!=", _read(builder, left, left_at, kind), _read(builder, right, right_at, kind)
    )
    return builder.bitcast(unequal, ir.IntType(CELLS))


@_primitive(_SUMS)
def no_sums(_: Any) -> Any:
    return _INTEGERS(0)


@_primitive(_SUMS, _SUMS, None, types.intp, None, types.intp)
def add_products(builder: Any, parts: Any, inputs: Any, inputs_at: Any, weights: Any, weights_at: Any) -> Any:
    """Add to each lane the products of four int8 inputs, none below 0, with the lane's own four int8 weights.

    A lane may keep two partial sums, each of two of the four, which must stay within `LARGEST_PART`.
    """
    four = builder.bitcast(_spread(builder, _read(builder, inputs, inputs_at, _I32), LANES), _BYTES)
    operands = four, _read(builder, weights, weights_at, _BYTES)
    if _VNNI:  # LLVM 22 takes bytes here, and upgrades this older form by itself
        return _by_register(builder, f"avx512.vpdpbusd.{16 * LANES}", _I32, _I32, parts, *operands)
    if _AVX2:
        name = "avx512.pmaddubs.w.512" if _AVX512 else "avx2.pmadd.ub.sw"
        pairs = _by_register(builder, name, _I16, _I8, *operands)
        return builder.bitcast(builder.add(builder.bitcast(parts, _WORDS), pairs), _INTEGERS)
    products = builder.mul(*(builder.sext(operand, ir.VectorType(_I32, 4 * LANES)) for operand in operands))
    for byte in range(4):
        parts = builder.add(parts, _pick(builder, range(byte, 4 * LANES, 4), products))
    return parts


@_primitive(_SUMS, _SUMS, _SUMS)
def add_parts(builder: Any, sums: Any, parts: Any) -> Any:
    """Add partial sums from `add_products` to whole ones, which have 32 bits."""
    if _AVX2 and not _VNNI:
        name = "avx512.pmaddw.d.512" if _AVX512 else "avx2.pmadd.wd"
        parts = _by_register(builder, name, _I32, _I16, parts, _WORDS(1))
    return builder.add(sums, parts)


@_primitive(_VECTOR, _SUMS)
def as_floats(builder: Any, sums: Any) -> Any:
    return builder.sitofp(sums, _FLOATS)


def _by_register(builder: Any, instruction: str, result: Any, operand: Any, *vectors: Any) -> Any:
    """One instruction of x86 on each half of the vectors. `result` and `operand` are its lanes' types."""
    size, halves = 16 * LANES // operand.width, []
    vectors = tuple(builder.bitcast(vector, ir.VectorType(operand, 2 * size)) for vector in vectors)
    kind = ir.VectorType(result, 16 * LANES // result.width)
    for lanes in range(size), range(size, 2 * size):
        halves.append(
            _call(builder, f"x86.{instruction}", kind, *(_pick(builder, lanes, one) for one in vectors))
        )
    return _pick(builder, range(2 * kind.count), *halves)
