"""Bitboards: a set of cards is an int64 with bit `rank * 4 + suit` set for each, so a rank is a nibble."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic

from big2.cards import DECK_SIZE
from big2.engine.jit import subroutine

DECK = (1 << DECK_SIZE) - 1
# The lowest card of each rank. A "rank set" is a subset of these bits.
EVERY_RANK = DECK // 0xF


def _instruction(emit: Callable[[Any, Any, Any], Any]) -> Callable[[int], int]:
    """A single processor instruction on an int64; Numba has no public name for these."""

    def typed(_context: Any, _bits: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return emit(builder, arguments[0], context.get_constant(types.boolean, False))

        return types.int64(types.int64), generate

    compiled: Callable[[int], int] = intrinsic(typed)
    return compiled


count = _instruction(lambda builder, bits, _zero_is_undefined: builder.ctpop(bits))
lowest = _instruction(lambda builder, bits, zero_is_undefined: builder.cttz(bits, zero_is_undefined))
_leading_zeros = _instruction(lambda builder, bits, zero_is_undefined: builder.ctlz(bits, zero_is_undefined))


def _marker(width: int) -> Callable[[int, Any], None]:
    """`mark(bits, cells)` counts each `width` bits into a cell of a struct of int8, or of one of its fields.

    It takes a few vector instructions for all the cells, where a loop takes a few for each.
    """

    def typed(_context: Any, _bits: Any, cells: Any) -> Any:
        is_struct = isinstance(cells, types.Record)
        size, per_byte = cells.size if is_struct else cells.nitems, 8 // width

        def vector(bits: int, value: Callable[[int], int]) -> Any:
            return ir.Constant(ir.VectorType(ir.IntType(bits), size), [value(cell) for cell in range(size)])

        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
            bits, out = arguments
            # Each cell takes the byte that has its bits, and counts those. A cast to a vector of bits
            # would be shorter, but at some sizes it aborts LLVM.
            eight_bytes = builder.bitcast(bits, ir.VectorType(ir.IntType(8), 8))
            spread = builder.shuffle_vector(
                eight_bytes, eight_bytes, vector(32, lambda cell: cell // per_byte)
            )
            own = builder.and_(spread, vector(8, lambda cell: (1 << width) - 1 << cell % per_byte * width))
            if width == 1:
                marks = builder.zext(builder.icmp_unsigned("!=", own, vector(8, lambda _: 0)), own.type)
            else:
                kind = ir.FunctionType(own.type, [own.type])
                marks = builder.call(
                    get_or_insert_function(builder.module, kind, f"llvm.ctpop.v{size}i8"), [own]
                )
            start = out if is_struct else context.make_array(cells)(context, builder, out).data
            builder.store(marks, builder.bitcast(start, marks.type.as_pointer()), align=1)

        return types.void(types.int64, cells), generate

    compiled: Callable[[int, Any], None] = intrinsic(typed)
    return compiled


mark_bits, count_ranks = _marker(1), _marker(4)


@subroutine
def highest(cards: int) -> int:
    return 63 - _leading_zeros(cards)


@subroutine
def of_rank(cards: int, rank: int) -> int:
    return cards & (0xF << 4 * rank)


@subroutine
def of_suit(cards: int, suit: int) -> int:
    return cards & (EVERY_RANK << suit)


@subroutine
def ranks_with(cards: int, at_least: int) -> int:
    """The rank set of the ranks of which `cards` has at least that many."""
    # Sum the four suits within each nibble, then add enough that a large count carries into bit 3.
    counts = (cards & EVERY_RANK) + (cards >> 1 & EVERY_RANK)
    counts += (cards >> 2 & EVERY_RANK) + (cards >> 3 & EVERY_RANK)
    return (counts + (8 - at_least) * EVERY_RANK) >> 3 & EVERY_RANK


@subroutine
def top_cards(cards: int, how_many: int) -> int:
    for _ in range(count(cards) - how_many):
        cards &= cards - 1  # drops the lowest
    return cards


@subroutine
def slots_of(cards: int, hand: int) -> int:
    """The places of `cards` in the sorted `hand`, as a bit for each."""
    slots = 0
    while cards:
        below = (cards & -cards) - 1
        slots |= 1 << count(hand & below)
        cards &= cards - 1
    return slots


@subroutine
def cards_in(slots: int, hand: int) -> int:
    """The cards at those places of the sorted `hand`."""
    cards = 0
    while slots:
        cards |= hand & -hand & -(slots & 1)  # the lowest card left, if this slot is named
        hand &= hand - 1
        slots >>= 1
    return cards
