"""The sheets that open over the window: how to play, the scores, a new game, and messages."""

from collections.abc import Sequence
from functools import partial

import pygame
from pygame import FRect

from big2.language import listed, phrase, phrase_in

from ..model.dialogs import Help, Message, NewGame, ScoreSheet
from ..model.house_rules import summary_of
from ..model.prompts import match_result
from ..model.series import mark_titles
from ..model.words import signed
from ..modes.session import Mode
from . import theme
from .bars import draw_button
from .canvas import Canvas
from .fields import HEIGHT, draw_field, draw_radio_list
from .rules_text import draw_rules

_SCORE_ROW = 26.0
_FRAME = 138  # the height that a sheet's title and buttons take


def draw_dialog(canvas: Canvas, mode: Mode) -> None:
    dialog, sheet = mode.dialog, partial(_sheet, canvas, mode)
    canvas.surface.fill((88, 92, 96), special_flags=pygame.BLEND_RGB_MULT)
    canvas.hotspots.clear()  # nothing behind a dialog can be reached
    canvas.slots.clear()
    if isinstance(dialog, Help):
        title: str = phrase("How to play: {rules}", rules=mode.session.rules_title(dialog.rules))
        _draw_help(canvas, sheet(title, 1000, 540), mode, dialog)
    elif isinstance(dialog, ScoreSheet):
        series, match = dialog.series, dialog.series.match
        title = match_result(match, dialog.names).text if match and series.over else series.title
        height = (min(max(len(series.rows), 3), 16) + 2) * _SCORE_ROW + 12
        _draw_scores(canvas, sheet(title, 820, height), dialog)
    elif isinstance(dialog, NewGame):
        _draw_new_game(canvas, sheet(phrase("New game"), 760, 440), dialog)
    elif isinstance(dialog, Message):
        height = canvas.paragraph_height(dialog.text, 636, 14)
        area = sheet(dialog.title, 700, min(height, 440))
        with canvas.scrolled("message", area, dialog.scrolling, height) as top:
            canvas.paragraph(dialog.text, (area.left, top), 636, 14, theme.TEXT)


def _sheet(canvas: Canvas, mode: Mode, title: str, width: float, height: float) -> FRect:
    """Draw a sheet with its title and buttons, and return the room inside, which is `height` high."""
    sheet = FRect(0, 0, width, height + _FRAME)
    sheet.center = canvas.area.center
    canvas.box(sheet, theme.PANEL, 14)
    canvas.box(sheet, theme.RULE, 14, outline=1)
    canvas.text(title, (sheet.left + 24, sheet.top + 34), 21, theme.GOLD, style="serif", room=width - 48)
    buttons = [control for control in mode.dialog_controls() if control.place == "bottom"]
    for place, control in enumerate(reversed(buttons)):
        draw_button(canvas, FRect(sheet.right - 144 - place * 128, sheet.bottom - 58, 120, 40), control)
    return FRect(sheet.left + 24, sheet.top + 66, width - 48, height)


def _draw_help(canvas: Canvas, area: FRect, mode: Mode, dialog: Help) -> None:
    left = area.right - 330
    draw_rules(
        canvas,
        FRect(area.topleft, (left - area.left - 24, area.height)),
        dialog.rules,
        dialog.scrolling,
        True,
    )
    canvas.fill(FRect(left - 10, area.top, 1, area.height), theme.RULE)
    canvas.paragraph(mode.mouse_tips, (area.left, area.bottom + 18), area.width - 150, 13, theme.LIT)
    keys = [control for control in mode.controls() if control.help]
    acting = {control.key: control for control in reversed(keys)}  # of two with one key, the first
    keys = [control for control in keys if acting[control.key] is control]
    pitch = min(area.height / len(keys), 27)
    for row, control in enumerate(keys):
        cap = FRect(left + 6, area.top + row * pitch, 62, pitch - 4)
        canvas.box(cap, theme.RAISED, 5)
        canvas.text(control.key_label, cap.center, 11, theme.TEXT, "center")
        canvas.text(control.help, (cap.right + 10, cap.centery), 12, theme.MUTED)


def _draw_scores(canvas: Canvas, area: FRect, sheet: ScoreSheet) -> None:
    series = sheet.series
    columns = [area.right - 18 - 72 * place for place in reversed(range(len(sheet.names)))]

    def line(y: float, words: Sequence[str], scores: Sequence[int] = (), counts: bool = True) -> None:
        for text, left, room in zip(
            words, (10, 60, 230), (46, 160, columns[0] - area.left - 280), strict=False
        ):
            canvas.text(text, (area.left + left, y), 13, theme.MUTED, room=room)
        for score, x in zip(scores, columns, strict=False):
            text, colour = (
                (signed(score), theme.score_colour(score)) if counts else (f"({signed(score)})", theme.FAINT)
            )
            canvas.text(text, (x, y), 14, colour, "midright", "bold" if counts else "plain")

    line(area.top + _SCORE_ROW / 2, (phrase_in("column", "Deal"), phrase("Seed"), phrase("Notes")))
    for seat, (name, x) in enumerate(zip(sheet.names, columns, strict=True)):
        canvas.text(name, (x, area.top + _SCORE_ROW / 2), 13, theme.SEAT_COLOURS[seat], "midright", "bold")
    window = FRect(area.left, area.top + _SCORE_ROW, area.width, area.height - 2 * _SCORE_ROW - 12)
    if sheet.cursor is not None:
        sheet.scrolling.follow(sheet.cursor * _SCORE_ROW, (sheet.cursor + 1) * _SCORE_ROW)
    with canvas.scrolled("scores", window, sheet.scrolling, len(series.rows) * _SCORE_ROW) as top:
        number = 0
        for place, row in enumerate(series.rows):
            number += row.counts
            stripe = FRect(area.left, top + place * _SCORE_ROW, area.width - 8, _SCORE_ROW)
            if not canvas.shows(stripe):
                continue
            hovered = canvas.hot(f"row {place + 1}", stripe, partial(sheet.open_row, place))
            if hovered or place % 2 == 0:
                canvas.box(stripe, theme.HOVERED if hovered else theme.RAISED, 5)
            if place == sheet.cursor:
                canvas.box(stripe, theme.GOLD, 5, outline=1.5)
            notes = listed([phrase("given up") if row.scores is None else "", *mark_titles(row.marks)])
            words = (str(number) if row.counts else "–", "" if row.seed is None else str(row.seed), notes)
            line(stripe.centery, words, row.scores or (), row.counts)
    if series.rows:
        canvas.text(
            phrase("Click a row to review that deal."), (area.left + 10, area.bottom + 34), 13, theme.LIT
        )
    else:
        canvas.text(phrase("No deal has ended yet."), area.center, 14, theme.MUTED, "center")
    canvas.fill(FRect(area.left, area.bottom - _SCORE_ROW - 4, area.width, 1), theme.FAINT)
    line(area.bottom - _SCORE_ROW / 2, (phrase("Total"),), series.totals)


def _draw_new_game(canvas: Canvas, area: FRect, dialog: NewGame) -> None:
    rules = dialog.rules
    summaries = {option: summary_of(option) for option in rules.options}
    window = FRect(area.topleft, (area.width, area.height - HEIGHT - 48))
    draw_radio_list(canvas, window, rules, summaries, dialog.scrolling, rules.change, 50)
    draw_field(
        canvas, FRect(area.left, window.bottom + 12, area.width, HEIGHT), dialog.seed, dialog.focus, 76
    )
    canvas.text(dialog.warning, (area.left, area.bottom - 12), 13, theme.BAD)
