"""All that the table shows, as plain data. A hidden card is not in it, so no drawing can give one away."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from big2.gui.model.position import Position
from big2.gui.model.words import PERSON, does, signed

from big2.cards import SEATS
from big2.view import Play

_COMPASS = ("South", "West", "North", "East")


class Status(NamedTuple):
    text: str
    tone: Literal["plain", "prompt", "good", "bad", "result"] = "plain"


@dataclass(frozen=True)
class Seat:
    number: int
    name: str
    player: str
    cards: tuple[str | None, ...]  # None for a card that lies face down
    on_turn: bool
    passed: bool
    score: int | None  # once the game is over


@dataclass(frozen=True)
class Scene:
    seats: tuple[Seat, ...]  # clockwise from the bottom
    names: tuple[str, ...]  # by seat number
    plays: tuple[Play, ...]
    to_beat: Play | None
    over: bool
    status: Status
    selected: frozenset[str] = frozenset()
    cursor: str | None = None
    totals: tuple[int, ...] | None = None  # by seat number, over `games` games
    games: int = 0


def seat_names(players: Sequence[str], bottom: int) -> tuple[str, ...]:
    return tuple(
        "You" if seat == bottom and players[seat] == PERSON else _COMPASS[(seat - bottom) % SEATS]
        for seat in range(SEATS)
    )


def scene_of(
    position: Position, players: Sequence[str], bottom: int = 0, shown: Collection[int] = range(SEATS)
) -> Scene:
    """The table as seen from seat `bottom`, with the hands of the seats `shown` face up."""
    public, names = position.views[bottom], seat_names(players, bottom)
    seats = tuple(
        Seat(
            number=seat,
            name=names[seat],
            player="" if names[seat] == "You" else players[seat],
            cards=position.hands[seat] if seat in shown else (None,) * public.cards_left[seat],
            on_turn=seat == position.to_move,
            passed=public.passed[seat] and not position.over,
            score=position.scores[seat] if position.over else None,
        )
        for seat in ((bottom + step) % SEATS for step in range(SEATS))
    )
    return Scene(seats, names, position.plays, public.to_beat, position.over, _status(position, names))


def _status(position: Position, names: Sequence[str]) -> Status:
    if position.to_move is None:
        winner = position.game.seat
        return Status(f"{does(names[winner], 'win')} the game: {signed(position.scores[winner])}", "result")
    name = names[position.to_move]
    if position.views[0].to_beat:
        return Status("Your turn" if name == "You" else f"{name} to play")
    if position.plays:
        return Status(f"Everyone else passed: {does(name, 'lead')}")
    return Status(f"{does(name, 'open')} the game")
