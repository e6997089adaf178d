"""What one seat of each of many games can see, and the moves open to it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from big2.engine.combinations import MAX_MOVES
from big2.engine.counts import count_cards
from big2.engine.jit import Ints, Struct, Structs, kernel, subroutine
from big2.engine.ranking import classify, kind_of
from big2.engine.rulebook import rulebook
from big2.engine.turns import LOG_ENTRY, MAX_TURNS, TABLE_STATE, add_legal, advance, rewind
from big2.rules.switches import Rules

_USUAL_MOVES = 32  # room for each view, at the first try


class Choices(NamedTuple):
    """The legal moves of many views, end to end: view i has those from `starts[i]` to `starts[i + 1]`.

    A view's moves run from the weakest single to the strongest five cards, with a pass last.
    """

    starts: Ints
    cards: Ints
    kinds: Ints

    @property
    def counts(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    @property
    def owners(self) -> Ints:
        """For each move, the index of its view."""
        return np.repeat(np.arange(len(self.starts) - 1), self.counts)

    def only(self, kept: NDArray[np.bool_]) -> "Choices":
        """Without the moves where `kept` is false."""
        return Choices(np.append(0, kept.cumsum())[self.starts], self.cards[kept], self.kinds[kept])

    def of_views(self, wanted: NDArray[np.bool_]) -> "Choices":
        """The moves of the views where `wanted` is true, without listing them again."""
        kept = wanted.repeat(self.counts)
        return Choices(np.append(0, self.counts[wanted].cumsum()), self.cards[kept], self.kinds[kept])


class ViewBatch(NamedTuple):
    """A seat, its hand and the public table for each of many games. No hidden card is in here."""

    rules: Rules
    seats: Ints
    hands: Ints
    tables: Structs
    # The games' own logs, and each view's row in them. They are shared, since few callers read them.
    history: tuple[Structs, Ints] | None = None

    def take(self, rows: Ints) -> "ViewBatch":
        history = None if self.history is None else (self.history[0], self.history[1][rows])
        return ViewBatch(self.rules, self.seats[rows], self.hands[rows], self.tables.take(rows), history)

    @property
    def cards_left(self) -> Ints:
        """The size of each hand (views × 4)."""
        left: Ints = self.tables["dealt"] - count_cards(self.tables["played"])
        return left

    @property
    def logs(self) -> Structs:
        """A copy of each view's turns so far (views × the most turns), padded with turns of seat -1.

        The games may have moved on since the views were taken, but must not have been dealt again.
        """
        if self.history is None:
            raise ValueError("these views were built without their history")
        turns = self.tables["turns"]
        return _copy_logs(*self.history, np.ascontiguousarray(turns), turns.max(initial=0))

    def earlier(self, rows: Ints, turns: Ints, hands: Ints) -> "ViewBatch":
        """What the seat to move saw before each of `turns`, in the game of the view at each of `rows`.

        `hands` (turns × 4) says what the seats hold now. Each view's turns are quickest in rising order.
        """
        assert self.history is not None
        history = self.history[0], self.history[1][rows]
        tables = _tables_before(self.tables, rows, turns, *history, rulebook(self.rules))
        seats = np.ascontiguousarray(tables["seat"])
        own = np.arange(len(rows)), seats
        since = self.tables["played"][rows, seats] ^ tables["played"][own]
        return ViewBatch(self.rules, seats, hands[own] | since, tables, history)

    def choices(self) -> Choices:
        """The legal moves; a seat that is not on turn has none."""
        starts, room = np.zeros(len(self.seats) + 1, np.int64), MAX_MOVES + _USUAL_MOVES * len(self.seats)
        while True:
            cards, kinds = np.empty(room, np.int64), np.empty(room, np.int64)
            if _list_choices(self.seats, self.hands, self.tables, rulebook(self.rules), starts, cards, kinds):
                return Choices(starts, cards[: starts[-1]].copy(), kinds[: starts[-1]].copy())
            room *= 4


@kernel
def _copy_logs(logs: Structs, rows: Ints, turns: Ints, width: int) -> Structs:
    copies = np.zeros((len(rows), width), LOG_ENTRY)
    for view, row in enumerate(rows):
        for turn in range(width):
            if turn < turns[view]:
                copies[view, turn] = logs[row, turn]
            else:
                copies[view, turn].seat = -1
    return copies


@kernel
def _tables_before(
    now: Structs, views: Ints, turns: Ints, logs: Structs, rows: Ints, book: Structs
) -> Structs:
    tables = np.empty(len(views), TABLE_STATE)
    replay, replay_log = np.zeros(1, TABLE_STATE), np.empty((1, MAX_TURNS), LOG_ENTRY)
    for index, row in enumerate(rows):
        if not index or row != rows[index - 1] or turns[index] < replay[0].turns:
            rewind(replay[0], now[views[index]], logs[row, 0].seat, book[0])
        for turn in range(replay[0].turns, turns[index]):
            advance(logs[row, turn].cards, replay, replay_log, 0, book[0])
        tables[index] = replay[0]
    return tables


@subroutine
def _sort_plays(cards: Ints, keys: Ints, first: int, end: int) -> None:
    """Insertion sort by key, then cards: the lists are short and nearly in order already."""
    for unsorted in range(first + 1, end):
        key, play, place = keys[unsorted], cards[unsorted], unsorted
        while place > first and (
            keys[place - 1] > key or (keys[place - 1] == key and cards[place - 1] > play)
        ):
            keys[place], cards[place] = keys[place - 1], cards[place - 1]
            place -= 1
        keys[place], cards[place] = key, play


@subroutine
def add_choices(hand: int, table: Struct, rules: Struct, cards: Ints, kinds: Ints, first: int) -> int:
    """Write the legal moves from `first` on, in the order of `Choices`. Returns where they end."""
    end = add_legal(hand, table, rules, cards, first)
    for move in range(first, end):
        kinds[move] = classify(cards[move], rules)  # keys, until the moves are sorted
    _sort_plays(cards, kinds, first, end - (table.top_cards != 0))
    for move in range(first, end):
        kinds[move] = kind_of(kinds[move])
    return end


@kernel
def _list_choices(
    seats: Ints, hands: Ints, tables: Structs, book: Structs, starts: Ints, cards: Ints, kinds: Ints
) -> bool:
    """Returns False if `cards` and `kinds` have too little room."""
    for view in range(len(hands)):
        end = starts[view]
        if end + MAX_MOVES > len(cards):
            return False
        if seats[view] == tables[view].seat:
            end = add_choices(hands[view], tables[view], book[0], cards, kinds, end)
        starts[view + 1] = end
    return True
