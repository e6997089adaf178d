"""The two notes in the felt's upper corners: the recent plays, and the running score."""

from big2.gui.drawing import theme
from big2.gui.drawing.canvas import Canvas
from big2.gui.drawing.cards import write_cards
from big2.gui.model.scene import Scene
from big2.gui.model.words import signed
from pygame import FRect

_ROW = 17


def _note(canvas: Canvas, area: FRect, title: str) -> float:
    """An empty note; returns the height of its first row."""
    canvas.box(area, (4, 24, 20, 110), 10)
    canvas.text(title, (area.left + 10, area.top + 15), 10, theme.ON_FELT, style="bold")
    return area.top + 34


def draw_recent_plays(canvas: Canvas, table: FRect, scene: Scene, rows: int) -> None:
    narrow = table.width < 800
    area = FRect(table.left + 10, table.top + 10, 190 if narrow else 220, 30 + rows * _ROW)
    y = _note(canvas, area, "RECENT PLAYS")
    if not scene.plays:
        canvas.text("none yet", (area.left + 10, y), 12, theme.MUTED)
    for play in scene.plays[-rows:]:
        canvas.text(scene.names[play.seat], (area.left + 10, y), 12, theme.SEAT_COLOURS[play.seat])
        size = 13 if len(play.move.cards) < 4 else 10 if narrow else 12
        write_cards(canvas, play.move.cards, (area.left + 52, y), size)
        y += _ROW


def draw_totals(canvas: Canvas, table: FRect, scene: Scene) -> None:
    if scene.totals is None:
        return
    area = FRect(table.right - 180, table.top + 10, 170, 30 + len(scene.seats) * _ROW)
    y = _note(
        canvas, area, f"SCORE, {scene.games} GAME{'S' * (scene.games != 1)}" if scene.games else "SCORE"
    )
    for seat in scene.seats:
        total = scene.totals[seat.number]
        canvas.text(seat.name, (area.left + 10, y), 12, theme.SEAT_COLOURS[seat.number])
        canvas.text(signed(total), (area.right - 10, y), 13, theme.score_colour(total), "midright", "bold")
        y += _ROW
