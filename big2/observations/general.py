"""The `general` observation: `extended`, with hands of up to 18, the spare card, and any scoring."""

import functools

import numpy as np

from big2.cards import HAND_SIZE, LARGEST_HAND, RANKS, SEATS
from big2.engine.bits import lowest
from big2.engine.jit import Bytes, Ints, Struct, Structs, kernel, subroutine
from big2.engine.turns import all_played, cards_left, seat_after
from big2.observations.extended import EXTENDED, switch_cells
from big2.observations.full import mark_at_least
from big2.observations.layout import OPPONENTS, SUIT_LABELS, Field, Group, Layout
from big2.rules import Rules
from big2.rules.penalties import penalties_of

_COUNTS = tuple(str(cards) for cards in range(1, LARGEST_HAND + 1))
_PERCENT = 100

GENERAL = Layout(
    "general",
    (
        *EXTENDED.groups,
        Group(
            "stakes",
            (
                Field(
                    "ladder",
                    "penalty for this many cards left, in percent of the largest; 0 if no hand has so many",
                    _COUNTS,
                    high=_PERCENT,
                ),
                Field("twos", "each 2 left doubles a penalty"),
                Field("bombs", "a bomb doubles it, whether it is left or is the last play"),
                Field("last_twos", "each 2 in the last play doubles it"),
                Field("last_play", "the last play can double it, in any way"),
            ),
        ),
        Group(
            "holders",
            (
                Field("cards_left", "has at least this many cards", _COUNTS[HAND_SIZE:]),
                Field("penalty", "the ladder's value for the cards that it has now", high=_PERCENT),
                Field("took_spare", "was given the spare card"),
            ),
            members=("this seat", *OPPONENTS),
        ),
        Group(
            "spare",
            (
                Field("rank", "the rank of the spare card", RANKS),
                Field("suit", "its suit", SUIT_LABELS),
                Field("held", "it has not been played"),
            ),
        ),
    ),
    shows_rules=True,
)


@functools.cache
def rule_cells(rules: Rules) -> Bytes:
    """A row that has only the cells which are the same in every view."""
    row, penalties = np.zeros(GENERAL.size, np.int8), penalties_of(rules)
    named, ladder = GENERAL.named(row), np.array(penalties.ladder[1:])
    named["rules"] = switch_cells(rules)
    stakes = named["stakes"]
    stakes["ladder"][: len(ladder)] = -(-_PERCENT * ladder // ladder.max())  # rounded up
    stakes["twos"], stakes["bombs"] = penalties.twos_double, penalties.bombs_double
    stakes["last_twos"] = penalties.last_twos_double
    stakes["last_play"] = penalties.bombs_double or penalties.last_twos_double
    return row


@subroutine
def encode_holders_of(seat: int, table: Struct, out: Struct) -> None:
    """The groups `holders` and `spare`, in a row that has its `rule_cells`."""
    for offset in range(SEATS):
        other, cells = seat_after(table, seat, offset), out.holders[offset]
        held = cards_left(table, other)
        mark_at_least(held - HAND_SIZE, cells.cards_left)
        cells.penalty = out.stakes.ladder[held - 1] if held else 0
        cells.took_spare = table.spare != 0 and other == table.spare_seat
    if table.spare:
        out.spare.rank[lowest(table.spare) >> 2] = out.spare.suit[lowest(table.spare) & 3] = 1
        out.spare.held = table.spare & all_played(table) == 0


@kernel
def encode_holders(seats: Ints, tables: Structs, observations: Structs) -> None:
    for view in range(len(seats)):
        encode_holders_of(seats[view], tables[view], observations[view])
