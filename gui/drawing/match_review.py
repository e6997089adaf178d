"""The review of a match: a row for each deal, the kinds of mistake, and the costliest moves."""

from collections.abc import Sequence
from functools import partial

from pygame import FRect

from big2.analysis.reviews import Review
from big2.analysis.summaries import Summary
from big2.language import phrase, phrase_in

from ..model.words import signed
from ..modes.match_review import MatchReview
from . import theme
from .canvas import Canvas
from .mistakes import MistakeCard, draw_habits, draw_mistake_cards
from .rating import ONLY_PROGRAMS
from .verdict import PARTS

_ROW, _HABITS, _MISTAKES, _COLUMN = 28, 218, 410, 110


def draw_match_review(canvas: Canvas, panel: FRect, review: MatchReview) -> None:
    canvas.fill(panel, theme.PANEL)
    area = panel.inflate(-max(panel.width - 1200, 32), -24)
    left = FRect(area.topleft, (area.width - _MISTAKES - 16, area.height - _HABITS - 12))
    canvas.text(
        phrase("Where your total came from"), (left.left, left.top + 12), 19, theme.GOLD, style="serif"
    )
    if review.error:
        line: str = phrase("The coach has stopped: {error}", error=review.error)
    elif len(review.reviews) < len(review.jobs):
        line = phrase("checking {number} of {all}…", number=len(review.reviews) + 1, all=len(review.jobs))
    else:
        line = review.rating.sentence if review.rating else ""
    canvas.explain(canvas.text(line, (left.left, left.top + 40), 13, room=left.width), ONLY_PROGRAMS)
    _draw_deals(canvas, FRect(left.left, left.top + 60, left.width, left.height - 60), review)
    habits = FRect(left.left, area.bottom - _HABITS, left.width, _HABITS)
    draw_habits(canvas, habits, phrase("Commonest mistakes"), review.habits)
    right = FRect(area.right - _MISTAKES, area.top + 28, _MISTAKES + 8, area.height - 28)
    canvas.heading(phrase("Costliest moves"), (right.left, area.top + 12))
    cards = [
        MistakeCard(
            f"mistake {deal} {decision.turn + 1}",
            phrase("Deal {deal}, move {number}", deal=deal, number=decision.turn + 1),
            decision,
            partial(review.open, deal, decision.turn),
        )
        for deal, decision in review.worst()
    ]
    draw_mistake_cards(canvas, right, cards, review.mistakes_scrolling)
    if not cards and len(review.reviews) == len(review.jobs):
        praise = phrase("The coach found no clear mistake in your play")
        canvas.paragraph(praise, right.topleft, right.width, 14, theme.GOOD)


def _draw_deals(canvas: Canvas, area: FRect, review: MatchReview) -> None:
    columns = [area.right - 12 - _COLUMN * place for place in (3, 2, 1, 0)]
    canvas.heading(phrase_in("column", "Deal"), (area.left + 10, area.top + 10))
    for (title, meaning), x in zip([*PARTS.items(), (phrase("Score"), "")], columns, strict=True):
        heading = canvas.text(title, (x, area.top + 10), 12, theme.LIT, "midright", "bold")
        if meaning:
            canvas.explain(heading, meaning)
    content = len(review.jobs) * _ROW
    window = FRect(area.left, area.top + 24, area.width + 8, min(content, area.height - 24 - _ROW - 6))
    place = list(review.jobs).index(review.cursor)
    review.scrolling.fit(content, window.height)
    review.scrolling.follow(place * _ROW, (place + 1) * _ROW)
    with canvas.scrolled("deals", window, review.scrolling, content) as top:
        for index, number in enumerate(review.jobs):
            if canvas.shows(row := FRect(area.left, top + index * _ROW, area.width, _ROW - 2)):
                hovered = canvas.hot(f"deal {number}", row, partial(review.open, number))
                canvas.box(row, theme.HOVERED if hovered else theme.RAISED, 6)
                if number == review.cursor:
                    canvas.box(row, theme.GOLD, 6, outline=1.5)
                _draw_split(canvas, row, str(number), review.reviews.get(number), columns)
    total = review.summary if len(review.reviews) == len(review.jobs) else None
    _draw_split(
        canvas, FRect(area.left, window.bottom + 4, area.width, _ROW), phrase("Total"), total, columns
    )


def _draw_split(
    canvas: Canvas, row: FRect, title: str, split: Review | Summary | None, columns: Sequence[float]
) -> None:
    canvas.text(title, (row.left + 10, row.centery), 13)
    values = (split.deal, split.mistakes, split.rest, split.score) if split else (None,) * 4
    for value, x, decimals in zip(values, columns, (1, 1, 1, 0), strict=True):
        text, colour = (
            "…" if value is None else signed(value, decimals),
            theme.score_colour(round(value or 0, 1)),
        )
        canvas.text(text, (x, row.centery), 14, colour, "midright", "plain" if decimals else "bold")
