"""What is noted beside a game: the moves so far, the totals, and the cards that are still out."""

from collections.abc import Callable, Collection
from functools import partial

from pygame import FRect

from big2.cards import DECK_SIZE, RANKS
from big2.language import counted, phrase, sentences
from big2.rules import Rules, has_spare

from ..model.controls import Control
from ..model.preferences import SPEEDS
from ..model.scene import Scene
from ..model.scrolling import Scrolling
from ..model.words import signed, with_signs
from . import theme
from .bars import draw_row_of_buttons
from .canvas import Canvas
from .cards import write_cards

WIDTH = 240
_ROW = 18


def draw_history(canvas: Canvas, area: FRect, scene: Scene, scrolling: Scrolling) -> None:
    """Every move with its number, and last the move that is to be made."""
    waiting = next((seat.number for seat in scene.seats if seat.on_turn), None)
    rows = [(play.seat, play.move.cards) for play in scene.plays]
    count = len(rows) + (waiting is not None)
    area.height -= area.height % _ROW
    with canvas.scrolled("history", area, scrolling, count * _ROW) as top:
        for index in range(count):
            row = FRect(area.left, top + index * _ROW, area.width, _ROW)
            if not canvas.shows(row):
                continue
            seat, cards = rows[index] if index < len(rows) else (waiting or 0, None)
            canvas.text(str(index + 1), (row.left + 18, row.centery), 11, theme.FAINT, "midright")
            canvas.text(
                scene.names[seat], (row.left + 24, row.centery), 12, theme.SEAT_COLOURS[seat], room=42
            )
            if cards is None:
                canvas.text("…", (row.left + 66, row.centery), 12, theme.MUTED)
            else:
                size = min(13, (row.width - 72) / (1.8 * len(cards) + 0.7 * str(cards).count("10") + 0.1))
                write_cards(canvas, cards, (row.left + 66, row.centery), size)


def draw_totals(canvas: Canvas, area: FRect, scene: Scene, title: str, totals: tuple[int, ...]) -> float:
    """Returns where the note ends."""
    y = canvas.heading(title, (area.left, area.top + 8)).centery + 4
    for seat in scene.seats:
        total, y = totals[seat.number], y + _ROW + 2
        canvas.text(seat.name, (area.left, y), 13, theme.SEAT_COLOURS[seat.number], room=area.width - 60)
        canvas.text(signed(total), (area.right - 4, y), 14, theme.score_colour(total), "midright", "bold")
    return y + _ROW


def draw_speed(canvas: Canvas, row: FRect, speed: float, change: Callable[[int], object]) -> None:
    canvas.text(phrase("Opponents’ speed: {speed:g}×", speed=speed), row.midleft, 12, theme.MUTED)
    buttons = [
        Control("−", "", partial(change, -1), enabled=speed > SPEEDS[0], help=phrase("slower")),
        Control("+", "", partial(change, 1), enabled=speed < SPEEDS[-1], help=phrase("faster")),
    ]
    draw_row_of_buttons(canvas, FRect(row.right - 62, row.top, 62, row.height), buttons)


def draw_tracker(canvas: Canvas, area: FRect, unseen: Collection[str], rules: Rules) -> float:
    """A column for each rank, with the suits that the person has not seen. Returns where it ends."""
    suits, undealt = rules.suits, DECK_SIZE - rules.hand_size * rules.players - has_spare(rules)
    title = counted("{count} card still out", "{count} cards still out", len(unseen))
    meaning: str = phrase("The cards that are not in your hand and have not been played.")
    if undealt:
        title = phrase("{cards} out, {undealt} of them undealt", cards=len(unseen), undealt=undealt)
        meaning = sentences(meaning, phrase("Of these, {undealt} were not dealt to anyone.", undealt=undealt))
    canvas.explain(canvas.heading(title, (area.left, area.top + 8)), meaning)
    pitch, top = area.width / len(RANKS), area.top + 38
    for column, rank in enumerate(RANKS):
        x, some = area.left + (column + 0.5) * pitch, any(rank + suit in unseen for suit in suits)
        canvas.text(rank, (x, top - 10), 12, theme.TEXT if some else theme.RULE, "center")
        for row, suit in enumerate(reversed(suits)):
            cell, out = FRect(x - pitch / 2, top + row * _ROW, pitch - 1, _ROW - 1), rank + suit in unseen
            canvas.fill(cell, theme.PAPER if out else theme.BAR)
            if out:
                canvas.text(with_signs(suit), cell.center, 13, theme.SUIT_ON_PAPER[suit], "center")
    return top + len(suits) * _ROW + 10
