"""The `extended` observation: `compact`, with the rules in force and what the order of the turns reveals."""

import functools

import numpy as np

from big2.cards import RANKS
from big2.engine.bits import count, highest, ranks_with
from big2.engine.jit import Bytes, Ints, Struct, Structs, kernel, subroutine
from big2.engine.ranking import MAX_PLAY_SIZE, main_rank
from big2.engine.turns import must_block
from big2.observations.full import COMPACT
from big2.observations.layout import OPPONENTS, SUIT_LABELS, Field, Group, Layout
from big2.rules import Rules
from big2.rules.penalties import nearest_named

_NUM_RANKS = len(RANKS)
_MOST = 3  # where the counts of evidence stop
_RECENT = ("latest", "2nd latest", "3rd latest", "4th latest")
# Written out, since a released layout must not grow when a switch gains a value.
_VALUES = {
    "players": ("2", "3", "4"),
    "opening": ("single", "any"),
    "flushes": ("top-card", "suit", "ranks", "none"),
    "straights": ("two-high", "no-two", "ace-low", "taiwan", "hong-kong"),
    "scoring": ("cards", "tiered", "taiwan", "hong-kong", "taiwan-online"),
    "last_card": ("free", "highest", "pays"),
    "settlement": ("winner", "pairwise"),
}
_FLAGS = ("triples", "four_cards", "same_kind", "bombs", "pass_locks")

_RULES = Group(
    "rules",
    (
        *(Field(switch, f"the value of the switch {switch}", values) for switch, values in _VALUES.items()),
        *(Field(switch, f"the switch {switch} is on") for switch in _FLAGS),
    ),
)


def _evidence(name: str, meaning: str) -> Field:
    return Field(name, f"{meaning}, counted up to {_MOST}", RANKS, high=_MOST)


EXTENDED = Layout(
    "extended",
    (
        *COMPACT.groups,
        _RULES,
        Group(
            "position",
            (
                Field("suit", "the suit of the highest card to beat", SUIT_LABELS),
                Field("must_block", "this seat is to move, and its only legal single is its highest card"),
                Field("holds_four", "this seat holds four of a kind"),
            ),
        ),
        Group(
            "turns",
            (
                _evidence("leads", "leads with a single or a pair of this rank"),
                _evidence("singles", "replies with a single of this rank"),
                _evidence("skipped_singles", "replies with a higher single where this rank would have done"),
                _evidence("passed_singles", "passes where a single of this rank would have done"),
                _evidence("skipped_pairs", "passes or higher replies where this pair would have done"),
                Field("size", "cards in the play that it made or passed on", _RECENT, high=MAX_PLAY_SIZE),
                Field("faced", "rank to beat: 1 for a 3, 13 for a 2, 0 at a lead", _RECENT, high=_NUM_RANKS),
                Field("played", "rank played: 1 for a 3, 13 for a 2, 0 for a pass", _RECENT, high=_NUM_RANKS),
            ),
            members=OPPONENTS,
        ),
    ),
    shows_rules=True,
)


@functools.cache
def switch_cells(rules: Rules) -> Structs:
    """The `rules` group, which is the same for every view. Any other scoring shows as the nearest one."""
    cells, rules = np.zeros((), _RULES.dtype), nearest_named(rules)
    for switch, values in _VALUES.items():
        cells[switch] = [value == str(getattr(rules, switch)) for value in values]
    for switch in _FLAGS:
        cells[switch] = getattr(rules, switch)
    return cells


@subroutine
def _tally(first: int, end: int, out: Bytes) -> None:
    for rank in range(first, end):
        out[rank] = min(out[rank] + 1, _MOST)


@subroutine
def _push(value: int, out: Bytes) -> None:
    for place in range(len(out) - 1, 0, -1):
        out[place] = out[place - 1]
    out[0] = value


@subroutine
def _note_turn(cards: int, faced: int, out: Struct) -> None:
    """One turn of an opponent, which played `cards` (0 for a pass) on `faced` (0 at a lead)."""
    rank = main_rank(cards) if cards else _NUM_RANKS
    enough = main_rank(faced) + 1 if faced else 0  # the lowest rank that wins in any suit
    _push(count(cards or faced), out.size)
    _push(enough, out.faced)
    _push(rank + 1 if cards else 0, out.played)
    if not faced and count(cards) <= 2:
        _tally(rank, rank + 1, out.leads)
    elif count(faced) == 1 and count(cards) == 1:
        _tally(rank, rank + 1, out.singles)
        _tally(enough, rank, out.skipped_singles)
    elif count(faced) == 1 and not cards:
        _tally(enough, rank, out.passed_singles)
    elif count(faced) == 2 and count(cards) <= 2:
        _tally(enough, rank, out.skipped_pairs)


@subroutine
def encode_extension_of(
    seat: int, hand: int, table: Struct, logs: Structs, row: int, rules: Struct, out: Struct
) -> None:
    """The groups `position` and `turns`, for a view whose log is `logs[row]`."""
    if table.top_cards:
        out.position.suit[highest(table.top_cards) & 3] = 1
    out.position.must_block = seat == table.seat and not table.over and must_block(table, rules)
    out.position.holds_four = ranks_with(hand, 4) != 0
    faced = 0
    for turn in range(table.turns):
        entry = logs[row, turn]
        faced = 0 if entry.lead else faced
        steps = entry.seat - seat + (table.players if entry.seat < seat else 0)
        if steps:
            _note_turn(entry.cards, faced, out.turns[steps - 1])
        faced = entry.cards or faced


@kernel
def encode_extension(
    seats: Ints, hands: Ints, tables: Structs, logs: Structs, rows: Ints, book: Structs, observations: Structs
) -> None:
    for view in range(len(hands)):
        encode_extension_of(
            seats[view], hands[view], tables[view], logs, rows[view], book[0], observations[view]
        )
