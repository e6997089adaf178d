"""What one seat knows, in text: its hand, the moves so far, and the moves open to it."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, SupportsIndex, TypeAlias

import numpy as np

from big2.cards import HAND_SIZE, SEATS, from_bits, parse_cards, to_bits
from big2.engine.actions import ACTION_OF_SLOTS, NUM_ACTIONS
from big2.engine.batch import GameBatch, logged_actions
from big2.engine.deals import check_seed
from big2.engine.hidden import sample_hands
from big2.engine.jit import Bytes, Ints, Structs
from big2.engine.ranking import KINDS
from big2.engine.rulebook import rulebook
from big2.engine.turns import LEGAL, LOG_ENTRY
from big2.engine.verdicts import action_error, examine, why_illegal
from big2.engine.views import Choices, ViewBatch
from big2.errors import Big2Error, IllegalMoveError, InvalidMoveError
from big2.observations import encode, get_layout, move_features
from big2.rules import Rules

if TYPE_CHECKING:
    from big2.game import GameSequence

MAX_SAMPLES = 1_000_000  # a game takes about 3 kB
ONLY_ROW = np.zeros(1, np.int64)  # of a batch of one


@dataclass(frozen=True)
class Move:
    """Cards from low to high, or none for a pass. `action` is its id in the hand that it is played from.

    An id would reveal where the cards lay in that hand, so in a view the other seats' plays have the id -1.
    """

    cards: tuple[str, ...]
    kind: str = field(compare=False)
    action: int = field(compare=False)

    def __str__(self) -> str:
        return " ".join(self.cards) or "pass"


MoveLike: TypeAlias = Move | str | SupportsIndex


class Play(NamedTuple):
    """A move that was made, which may be a pass, and who made it."""

    seat: int
    move: Move


class View:
    """One seat's knowledge at one moment. It is a copy, and holds nothing of the other hands."""

    def __init__(self, views: ViewBatch, log: Structs) -> None:
        self._log = log.copy()
        self._views = views._replace(history=(self._log[None], ONLY_ROW))  # a batch of one

    @property
    def rules(self) -> Rules:
        return self._views.rules

    @property
    def seat(self) -> int:
        return int(self._views.seats[0])

    @property
    def to_move(self) -> int | None:
        """The seat whose turn it is; None once the game is over."""
        table = self._views.tables[0]
        return None if table["over"] else int(table["seat"])

    @property
    def hand(self) -> tuple[str, ...]:
        return from_bits(self._views.hands[0], self.rules.suits)

    @property
    def cards_left(self) -> tuple[int, ...]:
        """The size of each seat's hand."""
        played = self._views.tables["played"][0, : self.rules.players].tolist()
        return tuple(HAND_SIZE - cards.bit_count() for cards in played)

    @property
    def passed(self) -> tuple[bool, ...]:
        """For each seat, whether it has passed since the last play (with `pass_locks`, since the lead)."""
        passed = self._views.tables["passed"][0]
        return tuple(bool(passed >> seat & 1) for seat in range(self.rules.players))

    @cached_property
    def plays(self) -> tuple[Play, ...]:
        """Every move so far, including passes and an opening card that the rules played automatically."""
        tables, dealt = self._views.tables, np.zeros((1, SEATS), np.int64)
        dealt[0, self.seat] = self._views.hands[0] | tables["played"][0, self.seat]
        return read_log(self._log, logged_actions(dealt, tables, self._log[None])[0], self.rules)

    @property
    def to_beat(self) -> Play | None:
        """The play on the table; None at a lead."""
        if not self._views.tables["top_cards"][0]:
            return None
        return next(play for play in reversed(self.plays) if play.move.cards)

    def legal_moves(self) -> list[Move]:
        """From the weakest single to the strongest five cards, then a pass. Empty on another's turn."""
        choices = self._choices
        return list(map(self._move, choices.cards.tolist(), choices.kinds.tolist(), choices.actions.tolist()))

    def action_mask(self) -> Bytes:
        """1 for each legal action id."""
        mask = np.zeros(NUM_ACTIONS, np.int8)
        mask[self._choices.actions] = 1
        return mask

    def observe(self, layout: str = "full") -> Bytes:
        observation: Bytes = encode(get_layout(layout, self.rules), self._views)[0]
        return observation

    def move_features(self) -> Bytes:
        """A row of the `moves` layout for each legal move, in their order."""
        return move_features(self._views, self._choices)

    def move(self, move: MoveLike) -> Move:
        """The legal move that a `Move`, a text or an action id names; an error says why it is none."""
        if self.to_move not in (self.seat, None):
            raise IllegalMoveError(f"it is the turn of seat {self.to_move}, not of seat {self.seat}")
        hand, tables = int(self._views.hands[0]), self._views.tables
        if isinstance(move, Move | str):
            cards = to_bits(parse_move(str(move)), self.rules.suits)
            verdict, kind, slots, _ = examine(cards, hand, tables, rulebook(self.rules))
            if verdict != LEGAL:
                raise IllegalMoveError(why_illegal(cards, hand, tables, self.rules))
            return self._move(cards, kind, int(ACTION_OF_SLOTS[slots]))
        action, legal = action_id(move), self._choices.actions.tolist()
        if action not in legal:
            raise action_error(action, hand, tables, self.rules)
        index = legal.index(action)
        return self._move(self._choices.cards[index], self._choices.kinds[index], action)

    def sample_games(self, n: int, seed: int | None = None) -> "GameSequence":
        """`n` games that give this very view, with the hidden cards dealt afresh.

        Every deal that agrees with what the seat knows for certain is equally likely. How well the other
        seats' choices suit their cards plays no part.
        """
        from big2.game import GameSequence  # a game gives views, so it imports this module

        count = check_count(n, "the number of games", MAX_SAMPLES)
        hands = sample_hands(self._views, np.random.default_rng(check_seed(seed)), count)
        tables = self._views.tables.repeat(count)
        return GameSequence(GameBatch.at(self.rules, hands, tables, self._log[None]))

    def __str__(self) -> str:
        top = self.to_beat
        table = f"to beat {top.move} from seat {top.seat}" if top else "nothing to beat"
        left = " ".join(map(str, self.cards_left))
        return f"seat {self.seat} holds {' '.join(self.hand) or 'nothing'}; {table}; cards left {left}"

    @cached_property
    def _choices(self) -> Choices:
        return self._views.choices()

    def _move(self, cards: int, kind: int, action: int) -> Move:
        return Move(from_bits(cards, self.rules.suits), KINDS[kind], action)


def view_at(views: ViewBatch, row: int) -> View:
    """One of many views."""
    one = views.take(np.array([row]))
    return View(one, one.logs[0])


def batch_of_views(views: View | Iterable[View]) -> ViewBatch:
    """One view or many as the engine's batch, which callers must not write to."""
    if isinstance(views, View):
        return views._views
    listed = list(views) if isinstance(views, Iterable) else []
    if not listed or not all(isinstance(view, View) for view in listed):
        raise Big2Error(f"expected a View, or a list of one or more, not {views!r:.200}")
    logs = np.zeros((len(listed), max(len(view._log) for view in listed)), LOG_ENTRY)
    for row, view in enumerate(listed):
        logs[row, : len(view._log)] = view._log
    return ViewBatch(
        shared_rules(view.rules for view in listed),
        np.concatenate([view._views.seats for view in listed]),
        np.concatenate([view._views.hands for view in listed]),
        join_structs([view._views.tables for view in listed]),
        (logs, np.arange(len(listed))),
    )


def shared_rules(rules: Iterable[Rules]) -> Rules:
    first, *others = dict.fromkeys(rules)
    if others:
        raise Big2Error(f"one list cannot mix rules, and this one has '{first}' and '{others[0]}'")
    return first


def join_structs(arrays: list[Structs]) -> Structs:
    """Like `np.concatenate`, which compares the types field by field and so is far slower."""
    joined = np.frombuffer(bytearray().join(array.tobytes() for array in arrays), arrays[0].dtype)
    return joined.reshape(-1, *arrays[0].shape[1:])


def read_log(log: Structs, actions: Ints, rules: Rules) -> tuple[Play, ...]:
    return tuple(
        Play(seat, Move(from_bits(cards, rules.suits), KINDS[kind], action))
        for (cards, seat, kind, _), action in zip(log.tolist(), actions.tolist(), strict=True)
    )


def check_seat(seat: object, rules: Rules, what: str = "a seat") -> int:
    """`seat` as a plain int, if a table under these rules has it."""
    if not isinstance(seat, int | np.integer) or not 0 <= seat < rules.players:
        seats = ", ".join(map(str, range(rules.players - 1))) + f" or {rules.players - 1}"
        table = f"at a table of {rules.players}, " if rules.players < SEATS else ""
        raise Big2Error(f"{table}{what} is {seats}, not {seat!r:.200}")
    return int(seat)


def check_count(count: object, what: str, most: int, least: int = 1) -> int:
    if isinstance(count, bool) or not isinstance(count, int | np.integer) or not least <= count <= most:
        raise Big2Error(f"{what} must be a whole number from {least} to {most:,}, not {count!r:.200}")
    return int(count)


def action_id(action: object) -> int:
    """A Python int from any kind of integer: NumPy's, torch's, or a 0-d array."""
    if not isinstance(action, bool):
        try:
            return operator.index(action)  # type: ignore[arg-type]
        except TypeError:
            pass
    raise InvalidMoveError(f"{action!r:.200} is not a move: give a Move, its text or an integer action id")


def parse_move(text: str) -> tuple[str, ...]:
    """The cards of a move as people type it; none for a pass."""
    if text.strip().lower() in ("pass", "p", "passes"):
        return ()
    if cards := parse_cards(text):
        return cards
    raise InvalidMoveError("a move needs cards, or the word 'pass'")
