"""What records of whole games and of one hand have in common."""

import os
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

from big2.cards import SEATS
from big2.errors import Big2Error
from big2.game import Game, View
from big2.language import phrase
from big2.moves import Play, check_seat
from big2.plumbing.files import user_path, write_atomically
from big2.record.lines import points_text
from big2.record.sheet import PLAYERS
from big2.rules import Rules

MAX_NAME = 1_000
NO_NAMES = ("",) * SEATS


class BaseRecord(ABC):
    """A game's moves, as each seat whose hand is known saw them."""

    rules: Rules
    moves: tuple[str, ...]

    @property
    @abstractmethod
    def seats(self) -> tuple[int, ...]:
        """The seats whose hands the record gives."""

    @abstractmethod
    def score_of(self, seat: int) -> int | None:
        """That seat's score; None if the game is unfinished, or the record does not tell."""

    @abstractmethod
    def _positions(self, moves: int | None = None) -> Iterator[Game]:
        """One game, yielded at the start and after each move. Only the hands of `seats` need be true."""

    def view(self, seat: int, moves: int | None = None) -> View:
        """What `seat` knew after the first `moves` moves; by default, after all of them."""
        *_, game = self._positions(moves)
        return game.view(self._known_seat(seat))

    def views(self, seat: int) -> list[View]:
        """What `seat` knew at each moment, from the game's first choice to the end of the record."""
        return [game.view(self._known_seat(seat)) for game in self._positions()]

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(user_path(path), str(self).encode())

    def _known_seat(self, seat: int) -> int:
        if check_seat(seat, self.rules) not in self.seats:
            raise Big2Error(
                phrase(
                    "the record gives only the hand of seat {known}, not of seat {seat}",
                    known=self.seats[0],
                    seat=seat,
                )
            )
        return seat


def clean_names(players: Sequence[str] | None, rules: Rules) -> tuple[str, ...]:
    """A name for each seat, each fit to stand on one line of a file."""
    if players is None or (isinstance(players, tuple) and players == NO_NAMES):
        return NO_NAMES[: rules.players]
    if isinstance(players, str) or not hasattr(players, "__len__") or len(players) != rules.players:
        hint = "; the size of the table is set in the rules" if isinstance(players, int) else ""
        raise Big2Error(f"players must be {rules.players} names, not {players!r:.200}{hint}")
    return tuple(_one_line(str(name)) for name in players)


def name_lines(players: Sequence[str]) -> list[str]:
    return [f"{key}: {name}" for key, name in zip(PLAYERS, players, strict=False) if name]


def move_lines(plays: Iterable[Play]) -> list[str]:
    return [f"{play.seat}: {play.move}" for play in plays]


def fact_lines(**facts: int | str | tuple[int, ...] | None) -> list[str]:
    """A line for each fact that is not None."""
    return [
        f"{heading.replace('_', ' ')}: {points_text(value) if isinstance(value, tuple) else value}"
        for heading, value in facts.items()
        if value is not None
    ]


def _one_line(name: str) -> str:
    printable = "".join(" " if unicodedata.category(char) in ("Cc", "Cs") else char for char in name)
    return " ".join(printable.split())[:MAX_NAME].rstrip()
