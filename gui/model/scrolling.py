"""How far a list or a text has been scrolled."""

from functools import partial

from .controls import Control, shortcut

_STEP = 44  # for one notch of the wheel


class Scrolling:
    """Lengths are in the units of the drawing, which knows how much fits and says so through `fit`."""

    def __init__(self, follows_end: bool = False) -> None:
        self.offset = 0.0
        self._limit = self._height = 0.0
        self._follows_end = follows_end
        self._followed: float | None = None

    def fit(self, content: float, height: float) -> None:
        """A list that follows its end stays there as it grows, unless the user has scrolled back."""
        at_end = self._follows_end and self.offset >= self._limit
        self._limit, self._height = max(content - height, 0), height
        self.move_to(self._limit if at_end else self.offset)

    def move_to(self, offset: float) -> None:
        self.offset = min(max(offset, 0), self._limit)

    def scroll(self, steps: int) -> None:
        self.move_to(self.offset + steps * _STEP)

    def turn_page(self, pages: int) -> None:
        self.move_to(self.offset + pages * 0.8 * self._height)

    def follow(self, top: float, bottom: float) -> None:
        """Bring the chosen row into view when it changes. Until then the user may scroll away from it."""
        if top != self._followed:
            self._followed = top
            self.move_to(min(max(self.offset, bottom - self._height), top))

    def page_keys(self, help: str = "") -> list[Control]:
        return [
            shortcut("page up", partial(self.turn_page, -1), help),
            shortcut("page down", partial(self.turn_page, 1)),
        ]
