"""Many games in arrays. `Game`, `VectorEnv`, the arena and the trainer are all built on this."""

import numpy as np

from big2.cards import SEATS
from big2.engine import turns
from big2.engine.actions import NUM_ACTIONS, SLOTS_OF_ACTION
from big2.engine.bits import cards_in, count
from big2.engine.jit import Ints, Structs, kernel
from big2.engine.ranking import classify
from big2.engine.rulebook import rulebook
from big2.engine.verdicts import action_error
from big2.engine.views import ViewBatch
from big2.errors import Big2Error
from big2.rules import Rules


class GameBatch:
    """Games that start from `hands` (games × 4 bitboards). `rows` picks some of them, each at most once."""

    def __init__(self, rules: Rules, hands: Ints) -> None:
        self.rules = rules
        self.book = rulebook(rules)
        self.hands = np.zeros((len(hands), SEATS), np.int64)
        self.tables = np.zeros(len(hands), turns.TABLE_STATE)
        self.logs = np.zeros((len(hands), turns.MAX_TURNS), turns.LOG_ENTRY)
        self.redeal(np.arange(len(hands)), hands)

    def __len__(self) -> int:
        return len(self.hands)

    @property
    def seats(self) -> Ints:
        return self.tables["seat"]

    @property
    def over(self) -> np.typing.NDArray[np.bool_]:
        return self.tables["over"]

    def redeal(self, rows: Ints, hands: Ints) -> None:
        self.hands[rows] = hands
        _start(rows, self.hands, self.tables, self.logs, self.book)

    def views(self, rows: Ints, seats: Ints | None = None) -> ViewBatch:
        """A copy of what `seats` see; by default, the seats to move."""
        seats = self.seats[rows] if seats is None else seats
        return ViewBatch(self.rules, seats, self.hands[rows, seats], self.tables.take(rows))

    def log(self, row: int) -> Structs:
        """A copy of one game's moves so far."""
        return self.logs[row, : self.tables["turns"][row]].copy()

    def try_play(self, rows: Ints, actions: Ints) -> int:
        """Make every move and return -1, or make none and return the index of the first illegal one."""
        return _try_play(rows, actions, self.hands, self.tables, self.logs, self.book)

    def play(self, rows: Ints, actions: Ints) -> None:
        """Make every move, or make none and raise an error that names the game."""
        if (illegal := self.try_play(rows, actions)) >= 0:
            error = self.error(int(rows[illegal]), int(actions[illegal]))
            raise type(error)(f"game {rows[illegal]}: {error}")

    def error(self, row: int, action: int) -> Big2Error:
        """Why `action` is not legal in one game."""
        hand = int(self.hands[row, self.seats[row]])
        return action_error(action, hand, self.tables[row : row + 1], self.rules)

    def play_forced(self, rows: Ints) -> Ints:
        """Play on while there is only one legal move. Returns the rows that then await a decision."""
        _play_forced(rows, self.hands, self.tables, self.logs, self.book)
        return rows[~self.over[rows]]

    def scores(self) -> Ints:
        """Games × 4; zero for a game that is not over."""
        return _scores(self.hands, self.tables, self.book)


@kernel
def _start(rows: Ints, hands: Ints, tables: Structs, logs: Structs, book: Structs) -> None:
    for game in rows:
        turns.start(hands, tables, logs, game, book[0])


@kernel
def _try_play(rows: Ints, actions: Ints, hands: Ints, tables: Structs, logs: Structs, book: Structs) -> int:
    rules = book[0]
    plays = np.empty(len(rows), np.int64)
    for index, game in enumerate(rows):
        if not 0 <= actions[index] < NUM_ACTIONS:
            return index
        hand, slots = hands[game, tables[game].seat], np.int64(SLOTS_OF_ACTION[actions[index]])
        cards = plays[index] = cards_in(int(slots), hand)
        if slots >> count(hand) or turns.judge(cards, classify(cards, rules), hand, tables[game], rules):
            return index
    for index, game in enumerate(rows):
        turns.play(plays[index], hands, tables, logs, game, rules)
    return -1


@kernel
def _play_forced(rows: Ints, hands: Ints, tables: Structs, logs: Structs, book: Structs) -> None:
    legal = np.empty(NUM_ACTIONS, np.int64)
    for game in rows:
        while turns.list_legal(hands[game, tables[game].seat], tables[game], book[0], legal) == 1:
            turns.play(legal[0], hands, tables, logs, game, book[0])


@kernel
def _scores(hands: Ints, tables: Structs, book: Structs) -> Ints:
    scores = np.zeros_like(hands)
    for game in range(len(hands)):
        if tables[game].over:
            turns.settle(hands, game, tables[game].seat, book[0], scores)
    return scores
