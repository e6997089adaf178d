"""The four 2s and the game's name. It needs no engine, so it can be shown while that loads."""

import math

from big2.language import phrase

from . import theme
from .canvas import Canvas, Point
from .cards import draw_card
from .motion import Pose


def draw_emblem(canvas: Canvas, centre: Point, seconds: float | None = None) -> None:
    """With `seconds`, the cards bob."""
    x, y = centre
    for place, card in enumerate(("2D", "2C", "2H", "2S")):
        lift = -10 * place + 15 if seconds is None else 8 * math.sin(3 * seconds - place)
        draw_card(canvas, card, Pose(x + (place - 1.5) * 76, y - 60 + lift, 124), 124)
    canvas.text(phrase("Big 2"), (x, y + 96), 64, theme.GOLD, "center", "serif")
