"""The person's rating over time, with its uncertainty, between the levels."""

from collections.abc import Sequence

from pygame import FRect

from big2.agents.levels import LEVELS
from big2.analysis.ratings import LEVEL_RATINGS, PlayerRating
from big2.language import counted, phrase, sentences

from ..model.standing import RATING_GAMES
from . import theme
from .canvas import Canvas, Point

ONLY_PROGRAMS = phrase("The rating has been checked on programs only.")
_BEYOND = 150  # rating points that are shown past the levels and the line
_LOWEST = 500  # a lower rating lies on the floor, or the levels would be squeezed together
_LABELS = 112  # the room for the levels' names


def draw_rating(canvas: Canvas, area: FRect, ratings: Sequence[PlayerRating]) -> None:
    """`area` is the room below the tabs."""
    if not ratings:
        text = phrase("Your rating appears after a few games without hints, undo or the tutor.")
        canvas.paragraph(text, (area.centerx, area.centery - 20), area.width - 120, 13, theme.MUTED, True)
        return
    latest = ratings[-1]
    canvas.explain(
        canvas.text(
            latest.sentence, (area.left, area.top + 10), 15, theme.GOLD, style="bold", room=area.width
        ),
        phrase(
            "It comes from what your decisions cost, and not from your scores, which are mostly luck. "
            "The band is its 95% interval. It covers your latest {games} games without help.",
            games=RATING_GAMES,
        ),
    )
    basis = counted("It rests on {count} game.", "It rests on {count} games.", latest.games)
    canvas.text(
        sentences(basis, ONLY_PROGRAMS), area.bottomleft, 11, theme.MUTED, "bottomleft", room=area.width
    )
    _draw_plot(
        canvas, FRect(area.left + _LABELS, area.top + 26, area.width - _LABELS - 8, area.height - 46), ratings
    )


def _draw_plot(canvas: Canvas, plot: FRect, ratings: Sequence[PlayerRating]) -> None:
    values = [*LEVEL_RATINGS.values(), *(each.rating for each in ratings)]
    low, high = max(min(values), _LOWEST) - _BEYOND, max(values) + _BEYOND
    shown = [*ratings] * (2 if len(ratings) == 1 else 1)

    def height(rating: float) -> float:
        return plot.bottom - (min(max(rating, low), high) - low) / (high - low) * plot.height

    def curve(margins: int) -> list[Point]:
        step = plot.width / (len(shown) - 1)
        return [
            (plot.left + place * step, height(each.rating + margins * each.ci95))
            for place, each in enumerate(shown)
        ]

    canvas.polygon([*curve(1), *reversed(curve(-1))], theme.mix(theme.BAR, theme.GOLD, 0.16))
    for level, rating in LEVEL_RATINGS.items():
        y, colour = height(rating), theme.TEXT if level == ratings[-1].level else theme.FAINT
        canvas.fill(FRect(plot.left, y, plot.width, 1), theme.RULE)
        canvas.text(LEVELS[level].title, (plot.left - _LABELS, y), 11, colour)
        canvas.text(str(rating), (plot.left - 8, y), 11, colour, "midright")
    canvas.line(curve(0), theme.GOLD)
    canvas.dot(curve(0)[-1], 4, theme.GOLD)
