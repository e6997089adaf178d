"""The screen for setting up a position: the opponents' counts, and the whole deck to click on."""

from functools import partial

from pygame import FRect

from big2.language import phrase, phrase_in

from ..modes.remembering import GONE, HAND, TO_BEAT, Remembering
from . import theme
from .bars import draw_button, draw_row_of_buttons
from .canvas import Canvas
from .cards import card_area, draw_card
from .entering import draw_label, lay_out_deck
from .table import draw_status

_WIDTH, _ROW, _NAMES, _BUTTON = 940, 36, 150, 104
_HEAPS = {
    HAND: (phrase_in("fits on a card", "mine"), theme.GOLD),
    TO_BEAT: (phrase_in("fits on a card", "beat"), theme.LIT),
    GONE: (phrase_in("fits on a card", "gone"), theme.MUTED),
}
_AFTER, _ACROSS, _BEFORE = phrase("plays after you"), phrase("sits across"), phrase("plays before you")
_PLACES = {2: ("",), 3: (_AFTER, _BEFORE), 4: (_AFTER, _ACROSS, _BEFORE)}


def draw_remembering(canvas: Canvas, area: FRect, mode: Remembering) -> None:
    canvas.felt(area)
    sheet = FRect(area.centerx - _WIDTH / 2, 0, _WIDTH, 32 + len(mode.counts) * _ROW)
    sheet.top = area.centery - (sheet.height + 430) / 2
    canvas.box(sheet, theme.PANEL, 12)
    canvas.heading(phrase("How many cards does each opponent hold?"), (sheet.left + 16, sheet.top + 16))
    for seat in mode.counts:
        _draw_opponent(
            canvas,
            FRect(sheet.left + 16, sheet.top + 28 + (seat - 1) * _ROW, _WIDTH - 32, _ROW - 2),
            mode,
            seat,
        )
    tabs = FRect(area.centerx - 250, sheet.bottom + 14, 500, 32)
    draw_row_of_buttons(canvas, tabs, list(mode.heap_controls().values()))
    draw_status(canvas, FRect(sheet.left, tabs.bottom + 2, _WIDTH, 52), mode.status())
    for card, pose in lay_out_deck(canvas, mode.deck, (area.centerx, tabs.bottom + 96)):
        heap, place = mode.heaps.get(card), card_area(pose)
        draw_card(canvas, card, pose._replace(opacity=0.35 if heap == GONE else 1), pose.width)
        canvas.hot(card, place, partial(mode.toggle, card))
        if heap:
            label, colour = _HEAPS[heap]
            if heap != GONE:
                canvas.box(place, (*colour, 110), 5)
                canvas.box(place.inflate(4, 4), colour, 7, outline=3)
            draw_label(canvas, place, label, colour)


def _draw_opponent(canvas: Canvas, row: FRect, mode: Remembering, seat: int) -> None:
    has_keys, controls = seat == mode.seat, mode.seat_controls(seat)
    name = canvas.text(mode.names[seat], row.midleft, 14, theme.SEAT_COLOURS[seat], style="bold")
    canvas.text(_PLACES[mode.rules.players][seat - 1], (name.right + 8, row.centery + 1), 11, theme.MUTED)
    buttons = row.right - len(controls) * (_BUTTON + 6)
    pitch = min((buttons - row.left - _NAMES - 6) / mode.most, 46)
    for count in range(1, mode.most + 1):
        cell, chosen = (
            FRect(row.left + _NAMES + (count - 1) * pitch, row.top + 3, pitch - 3, 28),
            count == mode.counts[seat],
        )
        hovered = canvas.hot(f"seat {seat} holds {count}", cell, partial(mode.set_count, seat, count))
        canvas.box(
            cell, theme.SEAT_COLOURS[seat] if chosen else theme.HOVERED if hovered else theme.RAISED, 6
        )
        canvas.text(str(count), cell.center, 13, theme.INK if chosen else theme.TEXT, "center")
        if chosen and has_keys:
            canvas.box(cell.inflate(4, 4), theme.TEXT, 8, outline=1.5)
    for place, control in enumerate(controls):
        button = FRect(buttons + 6 + place * (_BUTTON + 6), row.top + 3, _BUTTON, 28)
        draw_button(canvas, button, control if has_keys else control._replace(key=""))
