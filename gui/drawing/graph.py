"""The review's graph: each seat's value, with rings where the network would have played otherwise."""

import math
from functools import partial

from big2.gui.drawing import theme
from big2.gui.drawing.canvas import Canvas, Point
from big2.gui.model.scene import seat_names
from big2.gui.model.words import signed
from big2.gui.modes.reviewing import Review
from pygame import FRect

from big2.cards import SEATS

HEIGHT = 118


def draw_graph(canvas: Canvas, panel: FRect, review: Review) -> None:
    canvas.fill(panel, theme.BAR)
    _draw_legend(canvas, panel, review)
    plot = FRect(panel.left + 44, panel.top + 28, panel.width - 62, panel.height - 34)
    curves = [review.curve(seat) for seat in range(SEATS)]
    values = [0, *(point.value for curve in curves for point in curve)]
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
    for seat, curve in enumerate(curves):
        colour = theme.SEAT_COLOURS[seat]
        canvas.line([spot(point.index, point.value) for point in curve], colour)
        for point in curve:
            canvas.dot(spot(point.index, point.value), 2, colour)
            if point.index in marks:
                canvas.dot(spot(point.index, point.value), 4.5, theme.BAR)
                canvas.dot(spot(point.index, point.value), 4.5, colour, outline=2)


def _draw_legend(canvas: Canvas, panel: FRect, review: Review) -> None:
    y = panel.top + 13
    x = canvas.text("VALUE IN POINTS", (panel.left + 12, y), 10, theme.LIT, style="bold").right
    for name, colour in zip(seat_names(review.players, review.bottom), theme.SEAT_COLOURS, strict=True):
        x = canvas.text(name, (x + 12, y), 11, colour).right
    canvas.dot((x + 22, y), 4.5, theme.MUTED, outline=2)
    canvas.text("would have played otherwise", (x + 32, y), 11, theme.MUTED)
    moves = len(review.positions[-1].plays)
    progress = f"move {min(len(review.position.plays) + 1, moves)} of {moves}"
    canvas.text(progress, (panel.right - 14, y), 11, theme.TEXT, "midright")
