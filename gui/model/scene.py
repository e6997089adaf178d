"""All that the table shows, as plain data. A hidden card is not in it, so no drawing can give one away."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from big2.agents.levels import LEVELS
from big2.cards import HAND_SIZE
from big2.language import phrase, phrase_in
from big2.moves import Move, Play
from big2.rules.penalties import largest_hand
from big2.rules.wording import explain

from .position import Position
from .words import PERSON, YOU, signed

# Translators: short names that are common among your players. They sit in this order, from the bottom.
_NAMES = (
    phrase_in("opponent", "Ming"),
    phrase_in("opponent", "Kit"),
    phrase_in("opponent", "Lin"),
    phrase_in("opponent", "Sam"),
)


class Status(NamedTuple):
    text: str
    tone: Literal["plain", "prompt", "good", "bad", "result"] = "plain"
    detail: str = ""  # a second line


class Hint(NamedTuple):
    move: Move
    points: float  # that the seat can expect after it
    reason: str
    plan: tuple[Move, ...]  # the rest of the hand, as plays


class Spare(NamedTuple):
    """The card that the deal left over, which all have seen."""

    card: str
    seat: int  # that took it
    played: bool


@dataclass(frozen=True)
class ShownSeat:
    number: int
    name: str
    player: str
    cards: tuple[str | None, ...]  # None for a card that lies face down
    on_turn: bool
    passed: bool
    won: bool
    score: int | None  # once the game is over


@dataclass(frozen=True)
class Scene:
    seats: tuple[ShownSeat, ...]  # in the order of play, from the bottom
    names: tuple[str, ...]  # by seat number
    plays: tuple[Play, ...]
    to_beat: Play | None
    over: bool
    status: Status
    selected: frozenset[str] = frozenset()
    cursor: str | None = None
    hint: Hint | None = None
    better: tuple[str, ...] = ()  # the cards that the coach would have played
    scoring: str = ""  # how the scores came about, once there are any
    anticlockwise: bool = False
    spare: Spare | None = None
    largest_hand: int = HAND_SIZE


def seat_names(players: Sequence[str], bottom: int) -> tuple[str, ...]:
    """A seat whose player is not known, as in a game from elsewhere, goes by its number."""

    def name(seat: int) -> str:
        if seat == bottom and players[seat] == PERSON:
            return YOU
        return _NAMES[(seat - bottom) % len(players)] if players[seat] else phrase("Seat {seat}", seat=seat)

    return tuple(map(name, range(len(players))))


def agent_title(name: str) -> str:
    """A level's title. A user's own code goes by its class, since a name plate has little room."""
    return LEVELS[name].title if name in LEVELS else re.sub(r"^python:[^:]+:", "", name)


def scene_of(
    position: Position,
    players: Sequence[str],
    bottom: int,
    shown: Collection[int],
    names: tuple[str, ...] = (),
) -> Scene:
    """The table as seen from seat `bottom`, with the hands of the seats `shown` face up."""
    public, names, spare = position.public, names or seat_names(players, bottom), _spare(position)

    def cards(seat: int) -> tuple[str | None, ...]:
        if seat in shown:
            return position.views[seat].hand
        known = (spare.card,) if spare and spare.seat == seat and not spare.played else ()
        return (None,) * (public.cards_left[seat] - len(known)) + known

    seats = tuple(
        ShownSeat(
            number=seat,
            name=names[seat],
            player="" if names[seat] is YOU else agent_title(players[seat]),
            cards=cards(seat),
            on_turn=seat == position.to_move,
            passed=public.passed[seat] and not position.over,
            won=seat == position.winner,
            score=position.scores[seat] if position.scores else None,
        )
        for seat in ((bottom + step) % len(players) for step in range(len(players)))
    )
    scoring = explain(position.rules)["scoring"].text if position.over else ""
    return Scene(
        seats,
        names,
        position.plays,
        public.to_beat,
        position.over,
        _status(position, names),
        scoring=scoring,
        spare=spare,
        largest_hand=largest_hand(position.rules),
    )


def _spare(position: Position) -> Spare | None:
    card, seat = position.public.spare, position.public.spare_seat
    if card is None or seat is None:
        return None
    return Spare(card, seat, any(card in play.move.cards for play in position.plays))


def _status(position: Position, names: Sequence[str]) -> Status:
    name = names[position.seat]
    if position.over:
        text = phrase("You win the game") if name is YOU else phrase("{name} wins the game", name=name)
        if position.is_dragon:
            text = (
                phrase("You win with a dragon")
                if name is YOU
                else phrase("{name} wins with a dragon", name=name)
            )
        points = position.scores[position.seat]
        return Status(text if points is None else with_score(text, points), "result")
    if position.public.to_beat:
        return Status(phrase("Your turn") if name is YOU else phrase("{name} to play", name=name))
    if position.plays and name is YOU:
        return Status(phrase("Nobody beat the last play: You lead"))
    if position.plays:
        return Status(phrase("Nobody beat the last play: {name} leads", name=name))
    return Status(phrase("You open the game") if name is YOU else phrase("{name} opens the game", name=name))


def with_score(result: str, points: int) -> str:
    return phrase("{result}: {points}", result=result, points=signed(points))
