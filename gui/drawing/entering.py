"""The screen for entering a game: the seats in a row, and the whole deck to click on."""

from functools import partial

from pygame import FRect

from big2.language import phrase

from ..modes.entering import Entering
from . import notes, theme
from .canvas import Canvas
from .cards import card_area, draw_card, draw_tiles, tiles_width
from .motion import Pose
from .table import draw_plate, draw_status

_CARD, _PITCH = 52, (58, 82)
_HEIGHT = 540


def draw_entering(canvas: Canvas, area: FRect, entering: Entering) -> None:
    scene, felt = entering.scene(), FRect(area.topleft, (area.width - notes.WIDTH, area.height))
    panel = FRect(felt.topright, (notes.WIDTH, area.height))
    canvas.felt(felt)
    canvas.fill(panel, theme.PANEL)
    canvas.heading(phrase("Moves"), (panel.left + 10, panel.top + 18))
    notes.draw_history(canvas, panel.inflate(-14, -42).move(3, 11), scene, entering.history)
    x, top = felt.centerx, felt.centery - _HEIGHT / 2
    for seat in scene.seats:
        plate = FRect(x + (seat.number - len(scene.seats) / 2) * 188 + 6, top, 176, 42)
        draw_plate(canvas, seat, plate, scene, entering.choose_opener if entering.asks_for_opener else None)
    if scene.to_beat and not scene.over:
        cards = [scene.to_beat.move.cards]
        label = canvas.text(
            phrase("To beat"), (x - tiles_width(cards) / 2 + 20, top + 76), 14, theme.ON_FELT, "midright"
        )
        draw_tiles(canvas, cards, (label.right + 10, label.centery))
    draw_status(canvas, FRect(felt.left + 10, top + 104, felt.width - 20, 52), scene.status)
    _draw_deck(canvas, entering, Pose(x, top + 216, _CARD))
    if entering.hand:
        canvas.text(
            phrase("A dot marks your cards. A double click enters the play."),
            (x, top + _HEIGHT - 14),
            12,
            theme.ON_FELT,
            "center",
        )


def _draw_deck(canvas: Canvas, entering: Entering, first_row: Pose) -> None:
    choices, played = entering.choices(), entering.played()
    for row, cards in enumerate(entering.deck):
        for column, card in enumerate(cards):
            x, y = first_row.x + (column - len(cards) // 2) * _PITCH[0], first_row.y + row * _PITCH[1]
            pose = Pose(x, y, _CARD, 1 if card in choices else 0.35)
            place = card_area(pose)
            if card in played:
                canvas.box(place, (255, 255, 255, 30), 5, outline=1)
            else:
                draw_card(canvas, card, pose, _CARD)
            if card in entering.hand - played:
                canvas.dot((place.right - 11, place.top + 11), 6, theme.GOLD)
            if card in choices:
                canvas.hot(card, place, partial(entering.click, card))
            if card in entering.selected:
                canvas.box(place, (*theme.GOLD, 110), 5)
                canvas.box(place.inflate(4, 4), theme.GOLD, 7, outline=3)
            if (row, column) == entering.cursor:
                canvas.box(place.inflate(8, 8), theme.LIT, 8, outline=3)
