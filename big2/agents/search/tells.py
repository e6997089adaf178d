"""The belief network's input: what one opponent's turns so far give away about its hand."""

from collections.abc import Callable

import numpy as np

from big2.cards import HAND_SIZE, RANKS, SEATS
from big2.engine.bits import DECK, count, count_ranks, of_rank, of_suit
from big2.engine.jit import Bytes, Ints, Struct, Structs, kernel, subroutine
from big2.engine.ranking import FLUSH, KINDS, MAX_PLAY_SIZE, SINGLE, STRAIGHT, main_rank
from big2.engine.turns import all_played, cards_left
from big2.engine.views import ViewBatch
from big2.observations.full import mark_at_least
from big2.observations.layout import COUNT_LABELS, OPPONENTS, SUIT_LABELS, Field, Group, Layout
from big2.rules import Rules
from big2.rules.penalties import penalties_of, steps_of

_NUM_RANKS = len(RANKS)
_NEARLY_OUT = 3  # cards; a pass means more once any hand is this short
_MOST = 3  # of any one event
_PLAY_KINDS = KINDS[SINGLE:]
_SWITCHES: dict[str, Callable[[Rules], bool]] = {
    "triples": lambda rules: rules.triples,
    "four cards": lambda rules: rules.four_cards,
    "flushes": lambda rules: rules.flushes != "none",
    "low runs": lambda rules: rules.straights not in ("two-high", "no-two"),
    "same kind": lambda rules: rules.same_kind,
    "bombs": lambda rules: rules.bombs,
    "pass locks": lambda rules: rules.pass_locks,
    "large hands cost more": lambda rules: bool(steps_of(rules)),
    "twos cost more": lambda rules: penalties_of(rules).twos_double,
    "last card": lambda rules: rules.last_card != "free",
    "pairwise": lambda rules: rules.settlement == "pairwise",
    "three players": lambda rules: rules.players == 3,
    "two players": lambda rules: rules.players == 2,
}

TELLS = Layout(
    "tells",
    (
        Group("rules", (Field("switches", "the rules have this", tuple(_SWITCHES)),)),
        Group(
            "now",
            (
                Field("cards_left", "it has at least this many cards", COUNT_LABELS),
                Field("shortest", "every other hand has at least this many cards", COUNT_LABELS[:7]),
                Field("unseen", "unseen cards of this rank", RANKS, high=4),
                Field("suits", "cards that it has played of this suit, counted up to 6", SUIT_LABELS, high=6),
                Field("last_rank", "the rank of its latest play is at least this", RANKS),
                Field("last_size", "cards in that play", COUNT_LABELS[:MAX_PLAY_SIZE]),
                Field("last_led", "that play was a lead"),
                Field("last_lead_rank", "the rank of its latest lead is at least this", RANKS),
                Field("last_lead_size", "cards in that lead", COUNT_LABELS[:MAX_PLAY_SIZE]),
                Field(
                    "last_refused", "this rank could have beaten the latest single that it passed on", RANKS
                ),
            ),
        ),
        Group(
            "sets",
            (
                Field("led", "leads of this rank", RANKS, high=_MOST),
                Field("followed", "replies of this rank", RANKS, high=_MOST),
                Field("skipped", "replies above this rank, where it would have done", RANKS, high=_MOST),
                Field("refused", "passes where this rank would have done", RANKS, high=_MOST),
                Field("refused_late", "such a pass when a hand was nearly empty", RANKS),
            ),
            members=("singles", "pairs", "triples"),
        ),
        Group(
            "large",
            (
                Field("straights", "cards of this rank played in straights", RANKS, high=_MOST),
                Field("flushes", "in flushes", RANKS, high=_MOST),
                Field("others", "in other plays of four or five cards", RANKS, high=4),
            ),
        ),
        Group(
            "kinds",
            (
                Field("led", "leads of this kind", _PLAY_KINDS, high=_MOST),
                Field("followed", "replies of this kind", _PLAY_KINDS, high=_MOST),
                Field("refused", "passes on this kind", _PLAY_KINDS, high=_MOST),
            ),
        ),
    ),
)


def encode_tells(views: ViewBatch) -> Bytes:
    """Views × opponents, in turn order × `TELLS.size`. Absent opponents show only the rules."""
    tells = np.zeros((len(views.hands), len(OPPONENTS), TELLS.size), np.int8)
    named = TELLS.named(tells)
    named["rules"]["switches"] = _switches(views.rules)
    _encode(views.seats, views.hands, views.tables, views.logs, views.rules.players, named)
    return tells


def _switches(rules: Rules) -> list[bool]:
    return [is_set(rules) for is_set in _SWITCHES.values()]


@subroutine
def _note(cells: Bytes, first: int, end: int, most: int = _MOST) -> None:
    for cell in range(first, end):
        cells[cell] = min(cells[cell] + 1, most)


@subroutine
def _note_pass(top: Struct, late: bool, out: Struct) -> None:
    size, rank = count(top.cards), main_rank(top.cards)
    _note(out.kinds.refused, top.kind - SINGLE, top.kind)
    if size <= len(out.sets):
        _note(out.sets[size - 1].refused, rank + 1, _NUM_RANKS)
        _note(out.sets[size - 1].refused_late, rank + 1, _NUM_RANKS * late, 1)
    for higher in range(_NUM_RANKS * (size == 1)):
        out.now.last_refused[higher] = higher > rank


@subroutine
def _note_play(play: Struct, top: Struct, out: Struct) -> None:
    size, rank = count(play.cards), main_rank(play.cards)
    _note(out.kinds.led if play.lead else out.kinds.followed, play.kind - SINGLE, play.kind)
    if size > len(out.sets):
        large = out.large
        cells = (
            large.straights
            if play.kind == STRAIGHT
            else large.flushes
            if play.kind == FLUSH
            else large.others
        )
        for each in range(_NUM_RANKS):
            cells[each] += count(of_rank(play.cards, each))
    elif play.lead:
        _note(out.sets[size - 1].led, rank, rank + 1)
    else:
        _note(out.sets[size - 1].followed, rank, rank + 1)
        _note(out.sets[size - 1].skipped, main_rank(top.cards) + 1, rank)
    mark_at_least(rank + 1, out.now.last_rank)
    out.now.last_led = play.lead
    for cards in range(MAX_PLAY_SIZE):
        out.now.last_size[cards] = cards + 1 == size
    if play.lead:
        mark_at_least(rank + 1, out.now.last_lead_rank)
        for cards in range(MAX_PLAY_SIZE):
            out.now.last_lead_size[cards] = cards + 1 == size


@subroutine
def _note_now(seat: int, unseen: int, table: Struct, players: int, out: Struct) -> None:
    shortest = HAND_SIZE
    for offset in range(1, players):
        shortest = min(shortest, cards_left(table, (seat + offset) % players))
    mark_at_least(cards_left(table, seat), out.cards_left)
    mark_at_least(shortest, out.shortest)
    count_ranks(unseen, out.unseen)
    for suit in range(4):
        out.suits[suit] = min(count(of_suit(table.played[seat], suit)), 6)


@kernel
def _encode(seats: Ints, hands: Ints, tables: Structs, logs: Structs, players: int, out: Structs) -> None:
    shed = np.empty(SEATS, np.int64)
    for view in range(len(hands)):
        table, top, late = tables[view], 0, False
        shed[:] = 0
        for turn in range(table.turns):
            entry = logs[view, turn]
            opponent = (entry.seat - seats[view] + players) % players - 1
            if opponent >= 0 and entry.cards:
                _note_play(entry, logs[view, top], out[view, opponent])
            elif opponent >= 0:
                _note_pass(logs[view, top], late, out[view, opponent])
            if entry.cards:
                top = turn
                shed[entry.seat] += count(entry.cards)
                late |= table.dealt[entry.seat] - shed[entry.seat] <= _NEARLY_OUT
        unseen = DECK ^ hands[view] ^ all_played(table)
        for opponent in range(players - 1):
            _note_now((seats[view] + 1 + opponent) % players, unseen, table, players, out[view, opponent].now)
