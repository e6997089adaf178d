"""What the inspector shows: whose inputs, at which turn, and for which move."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from big2.agents.base import Inspection
from big2.engine.jit import Bytes
from big2.moves import Move

from .position import Position
from .scrolling import Scrolling


class Reading(NamedTuple):
    """A network's inputs and outputs. It is `borrowed` where the seat has no network of its own."""

    inspection: Inspection
    network: str
    borrowed: bool
    ranking: list[int]  # indexes of the legal moves: the network's choice, then the others by probability

    @property
    def best(self) -> Move:
        return self.inspection.moves[self.ranking[0]]


class Page(NamedTuple):
    seat: int
    position: Position
    reading: Reading
    earlier: Bytes | None  # the seat's observation at its turn before
    chosen: int | None  # the move whose features are shown
    played: Move | None


class Inspector:
    def __init__(self) -> None:
        self.open = False
        self.seat: int | None = None  # None follows the turn
        self.scrolling = Scrolling()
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
            ranking = page.reading.ranking
            self.pick(page, ranking[min(max(ranking.index(page.chosen) + step, 0), len(ranking) - 1)])

    def seat_at(self, position: Position, shown: Collection[int], bottom: int) -> int:
        if self.seat is not None:
            return self.seat
        return position.seat if len(shown) == position.rules.players else bottom

    def page(
        self,
        positions: Sequence[Position],
        index: int,
        seat: int,
        read: Callable[[Position, int], Reading | None],
        selected: Move | None,
    ) -> Page | None:
        """The seat's latest turn up to `index`, since off turn a network is given nothing."""
        turns = [turn for turn in range(index + 1) if positions[turn].to_move == seat]
        turn = turns[-1] if turns else index
        position, reading = positions[turn], read(positions[turn], seat)
        before = read(positions[turns[-2]], seat) if len(turns) > 1 else None
        if reading is None:
            return None
        moves = reading.inspection.moves
        played = positions[turn + 1].plays[-1].move if turns and turn + 1 < len(positions) else None
        wishes = [self._picked[1]] if self._picked and self._picked[0] is position else []
        wishes += [moves.index(move) for move in (selected, played) if move and move in moves]
        chosen = next(iter(wishes + reading.ranking), None)
        alike = before is not None and before.inspection.layout == reading.inspection.layout
        earlier = before.inspection.observation if before and alike else None
        return Page(seat, position, reading, earlier, chosen, played)
