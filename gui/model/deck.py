"""The whole deck, laid out to pick cards from, with a row for each suit."""

from collections.abc import Callable
from functools import partial

from big2.cards import RANKS
from big2.language import phrase

from .controls import Control, shortcut


class Deck:
    def __init__(self, suits: str) -> None:
        self.rows = [[rank + suit for rank in RANKS] for suit in reversed(suits)]
        self.cards = frozenset(card for row in self.rows for card in row)
        self._cursor: tuple[int, int] | None = None  # a row and a column

    @property
    def pointed_at(self) -> str | None:
        return self.rows[self._cursor[0]][self._cursor[1]] if self._cursor else None

    def controls(self, toggle: Callable[[str], object]) -> list[Control]:
        steps = {"left": (0, -1), "up": (-1, 0), "down": (1, 0)}
        return [
            shortcut("right", partial(self._move, 0, 1), phrase("point at a card, with any arrow key")),
            *(shortcut(key, partial(self._move, *step)) for key, step in steps.items()),
            shortcut(
                "space",
                partial(toggle, self.pointed_at or ""),
                phrase("select that card, or put it back"),
                bool(self.pointed_at),
            ),
        ]

    def _move(self, rows: int, columns: int) -> None:
        row, column = self._cursor or (-rows, -columns)
        self._cursor = (row + rows) % len(self.rows), (column + columns) % len(RANKS)
