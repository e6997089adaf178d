"""The rows of a form: a label, and beside it a widget or a row of options."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from pygame import FRect

from ..model.controls import Control
from ..model.forms import Choice, Field, Focus
from ..model.scrolling import Scrolling
from . import theme
from .bars import draw_row_of_buttons
from .canvas import Canvas, Slot

HEIGHT = 32
_LONGEST_BUTTON = 3  # letters; a choice with longer titles is a drop-down menu


def draw_field(canvas: Canvas, row: FRect, field: Field, focus: Focus, indent: float) -> float:
    """Returns where the row ends, which is lower if it has a note."""
    box = FRect(row.left + indent, row.top, row.width - indent, row.height)
    focused = focus.label == field.label
    canvas.text(field.label, (row.left, box.centery), 14, theme.GOLD if focused else theme.TEXT)
    if focused:
        canvas.box(box.inflate(6, 6), theme.GOLD, 4, outline=1.5)
    if isinstance(field, Choice) and max(map(len, field.options.values())) <= _LONGEST_BUTTON:
        options = [
            Control(title, "", partial(choose, field, value, focus), lit=value == field.value)
            for value, title in field.options.items()
        ]
        draw_row_of_buttons(canvas, box, options)
    else:
        canvas.hot(field.label, box)
        canvas.fill(box, theme.RAISED)  # all that shows behind a dialog, where the widget is taken away
        canvas.slots.append(Slot(field, canvas.to_pixels(box), focus))
    if isinstance(field, Choice) and field.note:
        return canvas.paragraph(field.note, (box.left + 2, box.bottom + 5), box.width, 12, theme.MUTED).bottom
    return box.bottom


def choose(field: Choice, value: object, focus: Focus) -> None:
    focus.move_to(field.label)
    field.change(value)


def draw_radio_list(
    canvas: Canvas,
    area: FRect,
    field: Choice,
    summaries: Mapping[Any, str],
    scrolling: Scrolling,
    pick: Callable[[Any], object],
    height: float,
) -> None:
    """Each option with a line about it. The list scrolls to the option that is chosen."""
    pitch, place = height + 6, list(field.options).index(field.value)
    content = len(field.options) * pitch - 6
    scrolling.fit(content, area.height)
    scrolling.follow(place * pitch, place * pitch + height)
    with canvas.scrolled(field.label, area, scrolling, content) as top:
        for index, (value, title) in enumerate(field.options.items()):
            row = FRect(area.left, top + index * pitch, area.width - 10 * (content > area.height), height)
            hovered = canvas.hot(title, row, partial(pick, value))
            _draw_radio_row(canvas, row, title, summaries[value], value == field.value, hovered)


def _draw_radio_row(
    canvas: Canvas, row: FRect, title: str, summary: str, chosen: bool, hovered: bool
) -> None:
    canvas.box(row, theme.HOVERED if hovered else theme.RAISED, 8)
    canvas.dot((row.left + 20, row.centery), 8, theme.MUTED, outline=1.5)
    if chosen:
        canvas.box(row, theme.GOLD, 8, outline=1.5)
        canvas.dot((row.left + 20, row.centery), 5, theme.GOLD)
    width = row.width - 50
    height = min(canvas.paragraph_height(summary, width, 12), row.height - 26) if summary else 0
    top = row.centery - (height + 18) / 2
    canvas.text(title, (row.left + 40, top + 7), 14, style="bold", room=width)
    with canvas.clipped(FRect(row.left + 40, top + 18, width, height)):
        canvas.paragraph(summary, (row.left + 40, top + 18), width, 12, theme.MUTED)
