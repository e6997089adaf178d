"""What the inspector shows: whose inputs, at which turn, and for which move."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from big2.gui.model.position import Position
from big2.gui.processes.readings import Readings
from big2.gui.processes.thinking import Reading

from big2.cards import SEATS
from big2.engine.jit import Bytes
from big2.view import Move


class Page(NamedTuple):
    seat: int
    position: Position
    reading: Reading
    earlier: Bytes | None  # the seat's observation at its turn before
    ranking: list[int]  # indexes of the legal moves, likeliest first
    chosen: int | None  # the move whose features are shown
    played: Move | None


class Inspector:
    def __init__(self) -> None:
        self.open = False
        self.seat: int | None = None  # None follows the turn
        self._picked: tuple[Position, int] | None = None

    def toggle(self) -> None:
        self.open = not self.open

    def show_seat(self, seat: int | None) -> None:
        self.open, self.seat, self._picked = True, seat, None

    def pick(self, page: Page, move: int) -> None:
        self._picked = (page.position, move)

    def unpick(self) -> None:
        self._picked = None

    def pick_next(self, page: Page | None, step: int) -> None:
        if page and page.chosen is not None:
            place = min(max(page.ranking.index(page.chosen) + step, 0), len(page.ranking) - 1)
            self.pick(page, page.ranking[place])

    def seat_at(self, position: Position, shown: Collection[int], bottom: int) -> int:
        if self.seat is not None:
            return self.seat
        return position.game.seat if len(shown) == SEATS else bottom

    def page(
        self, positions: Sequence[Position], index: int, seat: int, readings: Readings, selected: Move | None
    ) -> Page | None:
        """The seat's latest turn up to `index`, since off turn a network is given nothing."""
        turns = [turn for turn in range(index + 1) if positions[turn].to_move == seat]
        turn = turns[-1] if turns else index
        position, reading = positions[turn], readings.reading(positions[turn], seat)
        before = readings.reading(positions[turns[-2]], seat) if len(turns) > 1 else None
        if reading is None:
            return None
        moves, ranking = reading.inspection.moves, reading.ranking
        played = positions[turn + 1].plays[-1].move if turns and turn + 1 < len(positions) else None
        wishes = [self._picked[1]] if self._picked and self._picked[0] is position else []
        wishes += [moves.index(move) for move in (selected, played) if move and move in moves]
        chosen = next(iter(wishes + ranking), None)
        return Page(
            seat, position, reading, before and before.inspection.observation, ranking, chosen, played
        )
