"""The choice of what to practise, as tiles in two columns."""

from pygame import FRect

from big2.language import phrase

from ..modes.practice_menu import Offering, PracticeMenu
from . import theme
from .candidates import draw_tally
from .canvas import Canvas

_WIDTH, _HEIGHT, _GAP, _HEADING = 450, 100, 14, 44


def draw_practice_menu(canvas: Canvas, area: FRect, menu: PracticeMenu) -> None:
    canvas.felt(area)
    offerings = menu.offerings()
    height = -(-len(offerings) // 2) * (_HEIGHT + _GAP) - _GAP + 2 * _HEADING
    left, top = area.centerx - _WIDTH - _GAP / 2, area.centery - height / 2
    canvas.text(phrase("What would you like to practise?"), (left, top + 12), 21, theme.GOLD, style="serif")
    themes = phrase("By theme, under your rules: {rules}", rules=menu.detail)
    canvas.text(themes, (left, top + 2 * _HEADING + _HEIGHT - 6), 14, theme.TEXT, room=2 * _WIDTH)
    for place, offering in enumerate(offerings):
        row, column = divmod(place, 2)
        y = top + _HEADING * (1 + bool(row)) + row * (_HEIGHT + _GAP)
        _draw_offering(
            canvas, FRect(left + column * (_WIDTH + _GAP), y, _WIDTH, _HEIGHT), offering, place == menu.cursor
        )


def _draw_offering(canvas: Canvas, tile: FRect, offering: Offering, chosen: bool) -> None:
    control, left = offering.control, tile.left + 20
    hovered = canvas.hot(control.label, tile, control.run if control.enabled else None)
    canvas.box(tile, theme.HOVERED if hovered and control.enabled else theme.PANEL, 12)
    if chosen:
        canvas.box(tile, theme.GOLD, 12, outline=2.5)
    top = tile.top + (25 if offering.answers else 36)
    ink = theme.FAINT if not control.enabled else theme.GOLD if chosen else theme.TEXT
    label = canvas.text(control.label, (left, top), 19, ink, style="bold", room=tile.width - 70)
    canvas.text(control.key_label, (label.right + 10, label.centery + 2), 11, theme.MUTED)
    canvas.text(offering.summary, (left, top + 27), 13, theme.MUTED, room=tile.width - 40)
    if offering.answers:
        draw_tally(canvas, FRect(left, tile.bottom - 30, tile.width - 40, 18), offering.answers)
