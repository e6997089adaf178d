"""The state of the sheets that open over the window."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TypeAlias

from big2.engine.deals import MAX_SEED
from big2.language import phrase
from big2.rules import Rules

from .controls import Control, shortcut
from .forms import Choice, Focus, TextField
from .scrolling import Scrolling
from .series import Series


def seed_field(text: str, change: Callable[[str], object]) -> TextField:
    return TextField(
        phrase("Seed"), text, change, phrase("empty for a fresh deal"), len(str(MAX_SEED)), digits_only=True
    )


@dataclass(kw_only=True)
class _Page:
    scrolling: Scrolling = field(default_factory=Scrolling)

    def controls(self) -> list[Control]:
        up, down = partial(self.scrolling.scroll, -1), partial(self.scrolling.scroll, 1)
        return [shortcut("up", up), shortcut("down", down), *self.scrolling.page_keys()]


@dataclass
class Help(_Page):
    """How to play under `rules`, and the keys."""

    rules: Rules


@dataclass
class ScoreSheet(_Page):
    series: Series
    names: tuple[str, ...]
    open_row: Callable[[int], object]
    review_match: Callable[[], object] | None
    scrolling: Scrolling = field(default_factory=partial(Scrolling, follows_end=True), kw_only=True)
    cursor: int | None = None  # the row that the keys have come to

    def controls(self) -> list[Control]:
        controls = [
            shortcut("up", partial(self._move_cursor, -1)),
            shortcut("down", partial(self._move_cursor, 1)),
        ]
        if self.review_match:
            controls.append(
                Control(phrase("Review match"), "r", self.review_match, "bottom", lit=self.series.over)
            )
        if self.cursor is not None:
            controls.append(
                Control(phrase("Open deal"), "return", partial(self.open_row, self.cursor), "bottom")
            )
        return [*controls, *self.scrolling.page_keys()]

    def _move_cursor(self, step: int) -> None:
        if rows := len(self.series.rows):
            self.cursor = (min(step, 0) if self.cursor is None else self.cursor + step) % rows


@dataclass
class Message(_Page):
    title: str
    text: str
    confirm: Control | None = None

    def controls(self) -> list[Control]:
        return [*super().controls(), *([self.confirm] if self.confirm else [])]


class NewGame:
    """A choice of rules, and a seed that may be left empty."""

    def __init__(
        self,
        offer: Mapping[Rules, str],
        rules: Rules,
        last_seed: int | None,
        warning: str,
        deal: Callable[[Rules, int | None], None],
    ) -> None:
        self.warning = warning
        self.focus, self.scrolling = Focus(phrase("Seed")), Scrolling()
        self._offer, self._rules, self._last_seed, self._deal = offer, rules, last_seed, deal
        self._seed = ""

    @property
    def rules(self) -> Choice:
        return Choice(phrase("Rules"), self._rules, partial(setattr, self, "_rules"), self._offer)

    @property
    def seed(self) -> TextField:
        return seed_field(self._seed, partial(setattr, self, "_seed"))

    def controls(self) -> list[Control]:
        same_seed = partial(self.seed.change, str(self._last_seed))
        return [
            shortcut("up", partial(self.rules.step, -1)),
            shortcut("down", partial(self.rules.step, 1)),
            Control(phrase("Same seed"), "s", same_seed, "bottom", self._last_seed is not None),
            Control(phrase("Deal"), "return", self._confirm, "bottom", lit=True),
        ]

    def _confirm(self) -> None:
        self._deal(self._rules, int(self._seed) if self._seed else None)


Dialog: TypeAlias = Help | ScoreSheet | Message | NewGame
