"""The state of the sheets that open over the table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

from big2.gui.model.controls import Control

from big2.engine.deals import MAX_SEED
from big2.rules import PRESETS, Rules


class ScoreRow(NamedTuple):
    seed: int | None
    rules: Rules
    scores: tuple[int, ...]


@dataclass
class Scrolling:
    offset: int = 0
    limit: int = 0  # the drawing knows how much fits, and sets this

    def scroll(self, steps: int) -> None:
        self.offset = min(max(self.offset + steps, 0), self.limit)

    def controls(self) -> list[Control]:
        return [
            Control("Up", "up", partial(self.scroll, -1)),
            Control("Down", "down", partial(self.scroll, 1)),
        ]


class Help(Scrolling):
    """The rules in force, and the keys."""


@dataclass(kw_only=True)
class ScoreSheet(Scrolling):
    """`offset` counts back from the latest game."""

    rows: list[ScoreRow]

    def scroll(self, steps: int) -> None:
        super().scroll(-steps)


@dataclass(kw_only=True)
class Message(Scrolling):
    title: str
    text: str


class NewGame:
    """A choice of rules, and a seed that may be left empty."""

    def __init__(
        self,
        first_rules: Rules,
        rules: Rules,
        last_seed: int | None,
        deal: Callable[[Rules, int | None], None],
    ) -> None:
        self.choices = list(dict.fromkeys([*PRESETS.values(), first_rules]))
        self.rules = rules
        self.seed = ""
        self._last_seed, self._deal = last_seed, deal

    def choose(self, rules: Rules) -> None:
        self.rules = rules

    def controls(self) -> list[Control]:
        return [
            *(Control(digit, digit, partial(self._type, digit)) for digit in "0123456789"),
            Control("Erase", "backspace", self._erase),
            Control("Previous rules", "up", partial(self._step, -1)),
            Control("Next rules", "down", partial(self._step, 1)),
            Control("Same seed", "s", self._same_seed, "bottom"),
            Control("Deal", "return", self._confirm, "bottom", lit=True),
        ]

    def _step(self, step: int) -> None:
        self.rules = self.choices[(self.choices.index(self.rules) + step) % len(self.choices)]

    def _type(self, digit: str) -> None:
        if int(self.seed + digit) <= MAX_SEED:
            self.seed = str(int(self.seed + digit))

    def _erase(self) -> None:
        self.seed = self.seed[:-1]

    def _same_seed(self) -> None:
        self.seed = str(self._last_seed)

    def _confirm(self) -> None:
        self._deal(self.rules, int(self.seed) if self.seed else None)


Dialog: TypeAlias = Help | ScoreSheet | Message | NewGame
