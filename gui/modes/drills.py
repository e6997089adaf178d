"""Where practice positions come from: the person's own mistakes, or new deals by theme."""

import json
import random
from collections.abc import Sequence
from concurrent.futures import Future
from typing import NamedTuple

from big2.analysis.practice import Puzzle, new_puzzle
from big2.analysis.themes import THEMES
from big2.language import phrase, sentences
from big2.rules import Rules

from ..model.practice_book import OwnMistake
from ..processes import coaching
from ..processes.stock import Order
from .session import Session

_AHEAD = 4  # positions of one kind; a slow one then has several answers' time to be found


class Exercise(NamedTuple):
    puzzle: Future[Puzzle | None]
    theme: str = ""  # either this
    mistake: OwnMistake | None = None  # or this


class Drill:
    title = ""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.answers: list[bool] = []

    def orders(self) -> list[Order]:
        """For the positions that come next."""
        raise NotImplementedError

    def take(self) -> Exercise | None:
        """None if there is nothing left."""
        raise NotImplementedError

    def task(self, exercise: Exercise) -> str:
        """What the person is told before they answer."""
        raise NotImplementedError

    def note(self, exercise: Exercise, right: bool) -> str:
        """Keep the answer. Returns what the person is told then."""
        raise NotImplementedError


class OwnDrill(Drill):
    title = phrase("My mistakes")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._asked: OwnMistake | None = None

    def orders(self) -> list[Order]:
        due = self.session.practice.due()[: _AHEAD + 1]
        return [_order_for(mistake) for mistake in due if mistake != self._asked]

    def take(self) -> Exercise | None:
        self.session.practice.catch_up()
        self._asked = mistake = next(iter(self.session.practice.due()), None)
        return Exercise(self.session.stock.take(_order_for(mistake)), mistake=mistake) if mistake else None

    def task(self, exercise: Exercise) -> str:
        task = phrase("You went wrong here in one of your games. Find a better move.")
        return sentences(task, self.session.practice.outlook())

    def note(self, exercise: Exercise, right: bool) -> str:
        assert exercise.mistake
        return self.session.practice.answer(exercise.mistake, right)


class ThemeDrill(Drill):
    """Several themes take turns, and then the theme is only told with the answer."""

    def __init__(self, session: Session, themes: Sequence[str], rules: Rules) -> None:
        super().__init__(session)
        self.title = THEMES[themes[0]].title if len(themes) == 1 else phrase("A bit of everything")
        themes = random.sample(themes, len(themes))
        self._orders: dict[str, Order] = {theme: (new_puzzle, (theme, rules)) for theme in themes}

    def orders(self) -> list[Order]:
        return list(self._orders.values()) * (_AHEAD if len(self._orders) == 1 else 1)

    def take(self) -> Exercise:
        stock, orders = self.session.stock, self._orders

        def delay(order: Order) -> tuple[bool, ...]:
            return stock.has_failed(order), not stock.is_ready(order), not stock.has_begun(order)

        theme = min(orders, key=lambda theme: delay(orders[theme]))
        orders[theme] = orders.pop(theme)  # to the back of the line
        return Exercise(stock.take(orders[theme]), theme)

    def task(self, exercise: Exercise) -> str:
        return THEMES[exercise.theme].summary if len(self._orders) == 1 else phrase("Find the best move.")

    def note(self, exercise: Exercise, right: bool) -> str:
        self.session.practice.note_answer(exercise.theme, right)
        if len(self._orders) == 1:
            return phrase("Click a move, or select its cards.")
        return phrase("Theme: {theme}", theme=THEMES[exercise.theme].title)


def _order_for(mistake: OwnMistake) -> Order:
    return coaching.own_puzzle, (json.dumps(mistake.position), mistake.played)
