"""The start screen, and the forms that lead from it to a game."""

from collections.abc import Sequence
from functools import partial

from pygame import FRect

from big2.language import phrase

from ..model.controls import Control
from ..model.forms import Choice, Field, Focus
from ..model.house_rules import summary_of
from ..model.scrolling import Scrolling
from ..modes.editing_rules import EditingRules
from ..modes.preferring import Preferring
from ..modes.setting_up import SettingUp
from ..modes.start import Item, Start
from . import theme
from .bars import draw_button
from .canvas import Canvas
from .cards import draw_card
from .emblem import draw_emblem
from .fields import HEIGHT, choose, draw_field, draw_radio_list
from .motion import Pose
from .rating import ONLY_PROGRAMS
from .rules_text import draw_rules

_ITEM, _ITEM_GAP = 66, 10


def draw_start(canvas: Canvas, area: FRect, start: Start) -> None:
    canvas.felt(area)
    x, y = area.centerx - 270, area.centery
    draw_emblem(canvas, (x, y))
    name = start.session.preferences.name.strip()
    greeting = (
        phrase("Welcome back, {name}", name=name) if name else phrase("Be the first to play all your cards")
    )
    canvas.text(greeting, (x, y + 160), 16, theme.ON_FELT, "center", room=400)
    if start.rating:
        rating = canvas.paragraph(start.rating.sentence, (x, y + 182), 400, 14, theme.GOLD, centred=True)
        canvas.explain(rating, ONLY_PROGRAMS)
    items = start.items()
    pitch = min((area.height - 16) / len(items), _ITEM + _ITEM_GAP)
    top = y - (len(items) * pitch - _ITEM_GAP) / 2
    for place, item in enumerate(items):
        row = FRect(area.centerx - 20, top + place * pitch, 490, pitch - _ITEM_GAP)
        _draw_item(canvas, row, item, start, place == start.cursor)


def _draw_item(canvas: Canvas, row: FRect, item: Item, start: Start, chosen: bool) -> None:
    control = item.control
    hovered = canvas.hot(control.label, row, control.run)
    if chosen:
        fill, ink, faint = theme.mix(theme.GOLD, theme.PAPER, 0.3 * hovered), theme.INK, theme.RULE
    else:
        fill, ink, faint = theme.HOVERED if hovered else theme.PANEL, theme.TEXT, theme.MUTED
    canvas.box(row, fill, 12)
    label = canvas.text(control.label, (row.left + 20, row.centery - 10), 19, ink, style="bold")
    canvas.text(control.key_label, (label.right + 10, label.centery + 2), 11, faint)
    canvas.text(item.summary, (row.left + 20, row.centery + 14), 13, faint, room=row.width - 40)
    if item.offer:
        give_up = Control(phrase("Give up"), "", partial(start.give_up, item.offer))
        draw_button(canvas, FRect(row.right - 84, row.centery - 22, 72, 24), give_up)


def draw_setup(canvas: Canvas, area: FRect, form: SettingUp) -> None:
    left, right = _two_sheets(canvas, area, phrase("Table"), phrase("Rules"))
    _draw_fields(canvas, left, form.fields(), form.focus, 100, 14)
    summaries = {name: summary_of(offered) for name, offered in form.offer.items()}
    _draw_list(canvas, right, form.rules_field(), summaries, form.focus, form.scrolling)


def draw_rules_editor(canvas: Canvas, area: FRect, editor: EditingRules) -> None:
    left, right = _two_sheets(canvas, area, phrase("Switches"), phrase("What they mean"))
    fields = editor.fields()
    _draw_fields(canvas, left, fields, editor.focus, 170, 3, min(left.height / len(fields) - 3, HEIGHT))
    if editor.problem:
        bottom = canvas.paragraph(editor.problem, right.topleft, right.width, 13, theme.BAD).bottom + 10
        right = FRect(right.left, bottom, right.width, right.bottom - bottom)
    draw_rules(canvas, right, editor.rules, editor.scrolling, False)


def draw_preferences(canvas: Canvas, area: FRect, page: Preferring) -> None:
    left, right = _two_sheets(canvas, area, phrase("Table"), phrase("Language"))
    _draw_fields(canvas, left, page.fields(), page.focus, 170, 16)
    for place, card in enumerate(("3D", "8C", "QH", "2S")):
        draw_card(canvas, card, Pose(left.centerx + (place - 1.5) * 100, left.top + 300, 88), 88)
    _draw_list(canvas, right, page.language_field(), page.language_notes(), page.focus, page.scrolling)


def _draw_list(
    canvas: Canvas, area: FRect, field: Choice, notes: dict[str, str], focus: Focus, scrolling: Scrolling
) -> None:
    if focus.label == field.label:
        canvas.box(area.inflate(12, 12), theme.GOLD, 10, outline=1.5)
    draw_radio_list(canvas, area, field, notes, scrolling, partial(choose, field, focus=focus), 70)


def _two_sheets(canvas: Canvas, area: FRect, *titles: str) -> list[FRect]:
    """Side by side on the felt. Returns the room in each."""
    canvas.felt(area)
    width, height, rooms = min(area.width / 2 - 18, 540), min(area.height - 24, 600), []
    for left, title in zip((area.centerx - 6 - width, area.centerx + 6), titles, strict=True):
        sheet = FRect(left, area.centery - height / 2, width, height)
        canvas.box(sheet, theme.PANEL, 14)
        canvas.text(title, (sheet.left + 18, sheet.top + 26), 18, theme.GOLD, style="serif")
        rooms.append(FRect(sheet.left + 18, sheet.top + 52, width - 36, height - 62))
    return rooms


def _draw_fields(
    canvas: Canvas,
    area: FRect,
    fields: Sequence[Field],
    focus: Focus,
    indent: float,
    gap: float,
    height: float = HEIGHT,
) -> None:
    y = area.top
    for field in fields:
        y = draw_field(canvas, FRect(area.left, y, area.width, height), field, focus, indent) + gap
