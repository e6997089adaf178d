"""A move and who made it, and the checks on the moves and seats that callers name."""

import functools
import itertools
import operator
from dataclasses import dataclass, field
from typing import NamedTuple, SupportsIndex, TypeAlias

import numpy as np

from big2.cards import SEATS, from_bits
from big2.engine.actions import action_ids
from big2.engine.jit import Structs
from big2.engine.ranking import KINDS
from big2.engine.views import Choices, ViewBatch
from big2.errors import Big2Error, InvalidMoveError
from big2.rules import Rules


@dataclass(frozen=True)
class Move:
    """Cards from low to high, or none for a pass. `action` is its id in the hand that it is played from.

    An id would reveal where the cards lay in that hand, so in a view the other seats' plays have the id -1.
    So has every move under rules that deal more than 13 cards.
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


def move_of(cards: int, kind: int, action: int, rules: Rules) -> Move:
    return Move(from_bits(cards, rules.suits), KINDS[kind], action)


def legal_moves_of(views: ViewBatch, choices: Choices) -> list[list[Move]]:
    """Each view's moves as text. A move that several views have is built once."""
    move = functools.cache(functools.partial(move_of, rules=views.rules))
    actions = action_ids(choices.cards, views.hands.repeat(choices.counts), views.rules)
    moves = list(map(move, choices.cards.tolist(), choices.kinds.tolist(), actions.tolist()))
    return [moves[first:end] for first, end in itertools.pairwise(choices.starts.tolist())]


def read_log(log: Structs, dealt: list[int], rules: Rules) -> tuple[Play, ...]:
    """`dealt` has each seat's first hand, or 0 where that is hidden, so that its plays get no action id."""
    turns, hands, before = log.tolist(), list(dealt), []
    for cards, seat, *_ in turns:
        before.append(hands[seat])
        hands[seat] &= ~cards
    actions = action_ids(np.ascontiguousarray(log["cards"]), np.array(before, np.int64), rules).tolist()
    return tuple(
        Play(seat, move_of(cards, kind, action, rules))
        for (cards, seat, kind, _), action in zip(turns, actions, strict=True)
    )


def check_seat(seat: object, rules: Rules, what: str = "a seat") -> int:
    """`seat` as a plain int, if a table under these rules has it."""
    if not isinstance(seat, int | np.integer) or not 0 <= seat < rules.players:
        seats = ", ".join(map(str, range(rules.players - 1))) + f" or {rules.players - 1}"
        table = f"at a table of {rules.players}, " if rules.players < SEATS else ""
        raise Big2Error(f"{table}{what} is {seats}, not {seat!r:.200}")
    return int(seat)


def action_id(action: object) -> int:
    """A Python int from any kind of integer: NumPy's, torch's, or a 0-d array."""
    if not isinstance(action, bool):
        try:
            return operator.index(action)  # type: ignore[arg-type]
        except TypeError:
            pass
    raise InvalidMoveError(f"{action!r:.200} is not a move: give a Move, its text or an integer action id")
