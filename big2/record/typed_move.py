"""One move of a record, and making it in a game, after any passes that the record leaves out."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple

from big2.errors import Big2Error
from big2.game import Game
from big2.notation import parse_move
from big2.record.lines import Line


class TypedMove(NamedTuple):
    line: Line
    seats: tuple[int, ...]  # that the line may mean: none if it names nobody, several for a shared name
    text: str
    on_turn: str = ""  # why no pass can be filled in before it, as the end of a message
    hint: str = ""  # for any error in it

    def blamed(self) -> AbstractContextManager[None]:
        return self.line.blamed(self.hint)

    def cards(self) -> tuple[str, ...]:
        with self.blamed():
            return parse_move(self.text)

    def check_turn(self, seat: int) -> None:
        if self.seats and seat not in self.seats:
            named = " or ".join(map(str, self.seats))
            raise Big2Error(f"it is the turn of seat {seat}, not of seat {named}{self.on_turn}")

    def make(self, game: Game, play: Callable[[str], None]) -> None:
        """`play` makes a move in `game`. The seats whose turns come before this one's have passed."""
        turn, hint = game.seat, self.hint
        if self.seats and turn not in self.seats and not game.over:
            while game.seat not in self.seats and not self.on_turn and game.view().to_beat:
                play("pass")
            if game.seat not in self.seats:
                with self.blamed():
                    self.check_turn(turn)
            hint += f" (it was the turn of seat {turn}, which is taken to have passed)"
        with self.line.blamed(hint):
            play(self.text)
