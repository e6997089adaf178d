"""A dragon: a dealt hand that holds every rank."""

from typing import Any

from big2.cards import SEATS
from big2.engine.bits import EVERY_RANK, ranks_with
from big2.engine.jit import Ints, Struct, subroutine

NO_DRAGON = -1


@subroutine
def is_dragon(dealt: Any) -> Any:
    """For one hand, or in Python for an array of them."""
    return ranks_with(dealt, 1) == EVERY_RANK


@subroutine
def dragon_seat(hands: Ints, game: int, table: Struct) -> int:
    """The seat that was dealt the dragon with the highest 2, or NO_DRAGON."""
    winner, best = NO_DRAGON, 0
    for seat in range(SEATS):
        dealt = hands[game, seat] | table.played[seat]
        if is_dragon(dealt) and dealt > best:  # as numbers, hands compare from the top
            winner, best = seat, dealt
    return winner


@subroutine
def won_by_dragon(table: Struct) -> bool:
    return bool(table.over and table.turns == 0)
