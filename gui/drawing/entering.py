"""The screen for entering a game: the seats in a row, and the whole deck to click on."""

from collections.abc import Iterator
from functools import partial

from pygame import FRect

from big2.language import phrase, phrase_in

from ..model.deck import Deck
from ..modes.entering import Entering
from . import notes, theme
from .canvas import Canvas, Point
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
    canvas.heading(phrase_in("those made so far", "Moves"), (panel.left + 10, panel.top + 18))
    notes.draw_history(canvas, panel.inflate(-14, -42).move(3, 11), scene, entering.history)
    x, top = felt.centerx, felt.centery - _HEIGHT / 2
    for seat in scene.seats:
        plate = FRect(x + (seat.number - len(scene.seats) / 2) * 188 + 6, top, 176, 42)
        draw_plate(canvas, seat, plate, scene, entering.choose_seat if entering.game.lacks_seat else None)
    if scene.to_beat and not scene.over:
        cards = [scene.to_beat.move.cards]
        label = canvas.text(
            phrase("To beat"), (x - tiles_width(cards) / 2 + 20, top + 76), 14, theme.ON_FELT, "midright"
        )
        draw_tiles(canvas, cards, (label.right + 10, label.centery))
    draw_status(canvas, FRect(felt.left + 10, top + 104, felt.width - 20, 52), scene.status)
    _draw_deck(canvas, entering, (x, top + 216))
    if entering.game.hand:
        canvas.text(
            phrase("A dot marks your cards. A double click enters the play."),
            (x, top + _HEIGHT - 14),
            12,
            theme.ON_FELT,
            "center",
        )


def lay_out_deck(canvas: Canvas, deck: Deck, first_row: Point) -> Iterator[tuple[str, Pose]]:
    """Each card with its place. The keyboard's frame is drawn after its card."""
    for row, cards in enumerate(deck.rows):
        for column, card in enumerate(cards):
            x, y = first_row[0] + (column - len(cards) // 2) * _PITCH[0], first_row[1] + row * _PITCH[1]
            yield card, (pose := Pose(x, y, _CARD))
            if card == deck.pointed_at:
                canvas.box(card_area(pose).inflate(8, 8), theme.LIT, 8, outline=3)


def draw_label(canvas: Canvas, card: FRect, text: str, colour: theme.Colour) -> None:
    """A band across the foot of a card."""
    band = FRect(card.left - 2, card.bottom - 16, card.width + 4, 18)
    canvas.box(band, colour, 5)
    canvas.text(text, band.center, 11, theme.INK, "center", "bold", room=band.width)


def _draw_deck(canvas: Canvas, entering: Entering, first_row: Point) -> None:
    choices, played = entering.choices(), entering.played()
    held = entering.game.held() - played
    for card, pose in lay_out_deck(canvas, entering.deck, first_row):
        place = card_area(pose)
        if card in played:
            canvas.box(place, (255, 255, 255, 30), 5, outline=1)
        else:
            draw_card(canvas, card, pose._replace(opacity=1 if card in choices else 0.35), _CARD)
        if card in held:
            canvas.dot((place.right - 11, place.top + 11), 6, theme.GOLD)
        if card == entering.game.spare and card not in played:
            draw_label(canvas, place, phrase_in("fits on a card", "spare"), theme.LIT)
        if card in choices:
            canvas.hot(card, place, partial(entering.click, card))
        if card in entering.selected:
            canvas.box(place, (*theme.GOLD, 110), 5)
            canvas.box(place.inflate(4, 4), theme.GOLD, 7, outline=3)
