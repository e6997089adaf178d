"""Costly moves as a list of cards, and the commonest kinds of mistake."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import FRect

from big2.analysis.reviews import Decision
from big2.analysis.summaries import Habit
from big2.language import counted, phrase

from ..model.controls import Control
from ..model.scrolling import Scrolling
from ..model.words import VERDICT_TITLES, for_the_table, sentence, signed
from . import theme
from .bars import draw_button
from .candidates import NO_REASON, draw_plan, plan_height
from .canvas import Canvas
from .cards import draw_tiles

_ROW, _HABIT_ROW = 25, 44


class MistakeCard(NamedTuple):
    name: str  # of its hotspot
    title: str
    decision: Decision
    click: Callable[[], object]
    is_open: bool = False  # then it has the plan that follows the better move

    @property
    def reason(self) -> str:
        return for_the_table(self.decision.reason or NO_REASON)


def draw_mistake_cards(
    canvas: Canvas, window: FRect, cards: Sequence[MistakeCard], scrolling: Scrolling
) -> None:
    width = window.width - 8  # beside the scroll bar
    heights = [
        88
        + canvas.paragraph_height(card.reason, width - 24, 12)
        + card.is_open * plan_height(card.decision.plan, width - 24)
        for card in cards
    ]
    with canvas.scrolled("mistakes", window, scrolling, sum(heights) + 6 * len(cards)) as y:
        for card, height in zip(cards, heights, strict=True):
            _draw_mistake(canvas, FRect(window.left, y, width, height), card)
            y += height + 6


def _draw_mistake(canvas: Canvas, box: FRect, card: MistakeCard) -> None:
    decision, colour = card.decision, theme.VERDICT_COLOURS[card.decision.verdict]
    canvas.box(box, theme.HOVERED if canvas.hot(card.name, box, card.click) else theme.RAISED, 8)
    left, y = box.left + 12, box.top + 16
    title = canvas.text(card.title, (left, y), 13, style="bold")
    canvas.text(VERDICT_TITLES[decision.verdict], (title.right + 10, y), 13, colour)
    price = phrase("{points} points", points=signed(-decision.cost, 1))
    canvas.explain(
        canvas.text(price, (box.right - 12, y), 13, colour, "midright", "bold"),
        phrase("What this move costs on average, give or take {margin:.1f} points.", margin=decision.ci95),
    )
    for label, move in ((phrase("Played"), decision.played), (phrase("Better"), decision.best)):
        y += _ROW
        canvas.text(label, (left, y), 12, theme.MUTED)
        draw_tiles(canvas, [move.cards], (left + 52, y))
    reason = canvas.paragraph(card.reason, (left, y + 15), box.width - 24, 12, theme.TEXT)
    if card.is_open:
        canvas.box(box, colour, 8, outline=1.5)
        draw_plan(canvas, FRect(left, reason.bottom + 4, box.width - 24, 0), decision.plan, better=True)


def draw_habits(canvas: Canvas, area: FRect, title: str, habits: Sequence[tuple[Habit, Control]]) -> None:
    canvas.box(area, theme.BAR, 10)
    left = area.left + 14
    canvas.heading(title, (left, area.top + 20))
    if not habits:
        text = phrase("The kinds of mistake that the coach finds are listed here.")
        canvas.paragraph(text, (area.centerx, area.centery - 6), area.width - 60, 13, theme.MUTED, True)
    for place, (habit, control) in enumerate(habits):
        top = area.top + 36 + place * _HABIT_ROW
        canvas.fill(FRect(left, top, area.width - 28, 1), theme.RULE)
        canvas.text(sentence(habit.kind or ""), (left, top + 14), 13, room=area.width - 120)
        times = counted(
            "{count} time, {points:.1f} points",
            "{count} times, {points:.1f} points",
            habit.times,
            points=habit.points,
        )
        canvas.text(times, (left, top + 31), 11, theme.MUTED)
        draw_button(canvas, FRect(area.right - 98, top + 8, 84, 28), control)
