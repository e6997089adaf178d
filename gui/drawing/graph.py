"""The review's graph: the score to expect at each move, with a ring on each move that deserves a look."""

import math
from functools import partial

from pygame import FRect

from big2.language import phrase

from ..model.words import signed
from ..modes.reviewing import GraphPoint, Reviewing
from . import theme
from .canvas import Canvas, Point

HEIGHT = 104


def draw_graph(canvas: Canvas, panel: FRect, review: Reviewing) -> None:
    canvas.fill(panel, theme.BAR)
    curves = review.curves()
    _draw_legend(canvas, panel, review, curves)
    plot = FRect(panel.left + 44, panel.top + 30, panel.width - 62, panel.height - 36)
    values = [0, *(point.value for curve in curves.values() for point in curve)]
    low, high = min(5 * math.floor(min(values) / 5), -5), max(5 * math.ceil(max(values) / 5), 5)
    step = plot.width / max(len(review.positions) - 1, 1)

    def spot(index: int, value: float) -> Point:
        return plot.left + index * step, plot.bottom - (value - low) / (high - low) * plot.height

    for level in (low, 0, high):
        y = spot(0, level)[1]
        canvas.fill(FRect(plot.left, y, plot.width, 1), theme.RULE if level else theme.FAINT)
        if not level or abs(y - spot(0, 0)[1]) > 11:
            canvas.text(signed(level), (plot.left - 10, y), 10, theme.MUTED, "midright")
    for index in range(len(review.positions)):
        column = FRect(plot.left + (index - 0.5) * step, plot.top - 4, step, plot.height + 8).clip(panel)
        if canvas.hot(f"position {index}", column, partial(review.go_to, index)) or index == review.index:
            line = FRect(spot(index, 0)[0] - 1, column.top, 2, column.height)
            canvas.fill(line, theme.TEXT if index == review.index else theme.FAINT)
    marks = review.marks()
    for seat, curve in curves.items():
        colour = theme.SEAT_COLOURS[seat]
        canvas.line([spot(point.position, point.value) for point in curve], colour)
        for point in curve:
            centre = spot(point.position, point.value)
            canvas.dot(centre, 2, colour)
            if point.mark and point.position in marks:
                canvas.dot(centre, 5, theme.BAR)
                canvas.dot(centre, 5, theme.VERDICT_COLOURS.get(point.mark, colour), outline=2)


def _draw_legend(
    canvas: Canvas, panel: FRect, review: Reviewing, curves: dict[int, list[GraphPoint]]
) -> None:
    y, inspecting = panel.top + 14, review.inspector.open
    title = canvas.heading(phrase("Expected score"), (panel.left + 12, y))
    meaning = phrase(
        "The final score that the coach expects at each turn. A ring marks where a move lost points."
    )
    if inspecting:
        meaning = phrase(
            "The final score that each seat's network expects at each turn. "
            "A ring marks where the network would have played otherwise."
        )
    canvas.explain(title, meaning)
    x = title.right
    for seat in curves:
        x = canvas.text(review.names[seat], (x + 12, y), 11, theme.SEAT_COLOURS[seat]).right
    moves = len(review.positions[-1].plays)
    number = len(review.position.plays) + 1
    progress = (
        phrase("move {number} of {moves}", number=number, moves=moves)
        if number <= moves
        else phrase("after move {moves}", moves=moves)
    )
    canvas.text(progress, (panel.right - 14, y), 11, theme.TEXT, "midright")
