"""Many games in arrays. `Game`, `VectorEnv`, the arena and the trainer are all built on this."""

import copy
from typing import Self

import numpy as np

from big2.cards import SEATS
from big2.engine import scoring, turns
from big2.engine.combinations import MAX_MOVES
from big2.engine.deals import MAX_SEED, seeded_deals
from big2.engine.jit import Ints, Structs, kernel
from big2.engine.ranking import classify
from big2.engine.rulebook import rulebook
from big2.engine.verdicts import why_illegal
from big2.engine.views import ViewBatch
from big2.errors import IllegalMoveError
from big2.rules.switches import Rules


class GameBatch:
    """Games that start from `hands` (games × 4 bitboards): one for each player, or any deal for four.

    `leaders` gives each game's first lead to a seat, or to the lowest card where it is NO_LEADER.
    Arrays by seat are always four wide. In the methods, `rows` picks some games, each at most once.
    """

    def __init__(self, rules: Rules, hands: Ints, leaders: Ints | None = None) -> None:
        self.rules = rules
        self.book = rulebook(rules)
        self.hands = np.zeros((len(hands), SEATS), np.int64)
        self.tables = np.zeros(len(hands), turns.TABLE_STATE)
        self.logs = np.zeros((len(hands), turns.MAX_TURNS), turns.LOG_ENTRY)
        self.redeal(np.arange(len(hands)), hands, leaders)

    @classmethod
    def for_practice(cls, rules: Rules, games: int, random: np.random.Generator) -> Self:
        """Fresh deals to learn from. Where the last winner leads, half are led so, since a match has both."""
        leaders = None
        if rules.next_lead == "winner":
            leaders = np.where(
                random.random(games) < 0.5, random.integers(rules.players, size=games), turns.NO_LEADER
            )
        return cls(rules, seeded_deals(int(random.integers(MAX_SEED)), 0, games), leaders)

    @classmethod
    def at(cls, rules: Rules, hands: Ints, tables: Structs, logs: Structs) -> Self:
        """Games under way, in which the seats now hold `hands`. Only a partial `logs` is copied."""
        games = cls.__new__(cls)
        games.rules, games.book, games.hands, games.tables = rules, rulebook(rules), hands, tables
        games.logs = logs
        if logs.shape != (len(hands), turns.MAX_TURNS):
            games.logs = np.zeros((len(hands), turns.MAX_TURNS), turns.LOG_ENTRY)
            games.logs.view(np.int64)[:, : 2 * logs.shape[1]] = logs.view(
                np.int64
            )  # far faster than by field
        return games

    @classmethod
    def from_views(cls, views: ViewBatch, hands: Ints) -> Self:
        """A game at the position of each view, in which the seats now hold `hands` (views × 4)."""
        return cls.at(views.rules, np.array(hands, np.int64, order="C"), views.tables.copy(), views.logs)

    def take(self, rows: Ints) -> Self:
        """A copy of these games. Here a row may come more than once."""
        games = copy.copy(self)
        games.hands, games.tables = self.hands.take(rows, axis=0), self.tables.take(rows)
        games.logs = self.logs.take(rows, axis=0)
        return games

    def restarted(self) -> Self:
        """The same games as they were before anyone had chosen a move."""
        return type(self)(self.rules, self.deals, self.tables["leader"])

    def __len__(self) -> int:
        return len(self.hands)

    @property
    def seats(self) -> Ints:
        return self.tables["seat"]

    @property
    def over(self) -> np.typing.NDArray[np.bool_]:
        return self.tables["over"]

    @property
    def deals(self) -> Ints:
        """The hands as they were dealt (games × 4), without a spare card."""
        dealt: Ints = (self.hands | self.tables["played"]) & ~self.tables["spare"][:, None]
        return dealt

    def redeal(self, rows: Ints, hands: Ints, leaders: Ints | None = None) -> None:
        self.hands[rows] = hands
        leaders = np.full(len(rows), turns.NO_LEADER if leaders is None else leaders, np.int64)
        _start(rows, leaders, self.hands, self.tables, self.logs, self.book)

    def views(self, rows: Ints, seats: Ints | None = None) -> ViewBatch:
        """A copy of what `seats` see; by default, the seats to move."""
        seats = self.seats[rows] if seats is None else seats
        history = (self.logs, np.array(rows, np.int64))
        return ViewBatch(self.rules, seats, self.hands[rows, seats], self.tables.take(rows), history)

    def turns_so_far(self) -> tuple[ViewBatch, Ints]:
        """The view before each move that a seat made, by game and then by turn; and the row of its game."""
        numbers, first = np.arange(turns.MAX_TURNS), self.restarted().tables["turns"]
        rows, numbers = np.nonzero((first[:, None] <= numbers) & (numbers < self.tables["turns"][:, None]))
        return self.views(np.arange(len(self))).earlier(rows, numbers, self.hands[rows]), rows

    def log(self, row: int) -> Structs:
        """A copy of one game's turns so far."""
        return self.logs[row, : self.tables["turns"][row]].copy()

    def play(self, rows: Ints, cards: Ints) -> None:
        """Make every move, or make none and raise an error that names the game."""
        if (illegal := _try_play(rows, cards, self.hands, self.tables, self.logs, self.book)) >= 0:
            row = rows[illegal]
            hand, table = int(self.hands[row, self.seats[row]]), self.tables[row : row + 1]
            raise IllegalMoveError(f"game {row}: {why_illegal(int(cards[illegal]), hand, table, self.rules)}")

    def play_forced(self, rows: Ints) -> Ints:
        """Play on while there is only one legal move. Returns the rows that then await a decision."""
        _play_forced(rows, self.hands, self.tables, self.logs, self.book)
        return rows[~self.over[rows]]

    def scores(self) -> Ints:
        """Games × 4; zero for an absent seat, and for a game that is not over."""
        return _settle(self.hands, self.tables, self.logs, self.book)[0]

    def payers(self) -> Ints:
        """For each game, the seat that pays for everyone under `last_card = pays`, or -1."""
        return _settle(self.hands, self.tables, self.logs, self.book)[1]


@kernel
def _start(rows: Ints, leaders: Ints, hands: Ints, tables: Structs, logs: Structs, book: Structs) -> None:
    for index, game in enumerate(rows):
        turns.start(hands, tables, logs, game, book[0], leaders[index])


@kernel
def _try_play(rows: Ints, cards: Ints, hands: Ints, tables: Structs, logs: Structs, book: Structs) -> int:
    """Make every move and return -1, or make none and return the index of the first illegal one."""
    rules = book[0]
    for index, game in enumerate(rows):
        table = tables[game]
        if turns.judge(cards[index], classify(cards[index], rules), hands[game, table.seat], table, rules):
            return index
    for index, game in enumerate(rows):
        turns.play(cards[index], hands, tables, logs, game, rules)
    return -1


@kernel
def _play_forced(rows: Ints, hands: Ints, tables: Structs, logs: Structs, book: Structs) -> None:
    legal = np.empty(MAX_MOVES, np.int64)
    for game in rows:
        while turns.add_legal(hands[game, tables[game].seat], tables[game], book[0], legal, 0) == 1:
            turns.play(legal[0], hands, tables, logs, game, book[0])


@kernel
def _settle(hands: Ints, tables: Structs, logs: Structs, book: Structs) -> tuple[Ints, Ints]:
    scores, payers = np.zeros_like(hands), np.full(len(hands), -1, np.int64)
    scratch = np.empty(MAX_MOVES, np.int64)
    for game in range(len(hands)):
        if tables[game].over:
            payers[game] = scoring.settle(hands, tables, logs, game, book[0], scratch, scores)
    return scores, payers
