"""The inspector: a network's inputs cell by cell, and its outputs."""

from functools import partial

from big2.gui.drawing import theme
from big2.gui.drawing.bars import draw_button
from big2.gui.drawing.canvas import Canvas
from big2.gui.drawing.cards import write_cards
from big2.gui.drawing.cell_grid import CELL_TEXT_SIZE, TEXT_SIZE, Cell, arrange
from big2.gui.drawing.theme import Colour
from big2.gui.model.inspector import Page
from big2.gui.model.scene import seat_names
from big2.gui.model.words import percent, signed, with_signs
from big2.gui.modes.session import Session
from pygame import FRect

from big2.cards import SEATS
from big2.engine.jit import Bytes
from big2.observations import Layout

WIDTH = 600
_TITLE_ROW, _MOVE_ROW = 21, 18
_UNLIT = (35, 45, 56)
_CAPTIONS = {
    "group": (TEXT_SIZE + 1, theme.TEXT, "midleft", "bold"),
    "member": (TEXT_SIZE, theme.MUTED, "midleft", "plain"),
    "field": (TEXT_SIZE, theme.MUTED, "midleft", "plain"),
    "label": (CELL_TEXT_SIZE, theme.FAINT, "center", "plain"),
}


def draw_inspector(canvas: Canvas, panel: FRect, session: Session) -> None:
    canvas.fill(panel, theme.PANEL)
    area = panel.inflate(-20, -14)
    names = seat_names(session.players, session.bottom)
    _draw_tabs(canvas, area, session, names)
    area.top, area.height = area.top + 34, area.height - 34
    page = session.page()
    if page is None:
        canvas.paragraph(
            _why_empty(session, names), (area.centerx, area.centery - 60), 400, 14, theme.MUTED, True
        )
        return
    inspection, suits = page.reading.inspection, session.rules.suits
    canvas.text(_source(page, names), (area.left, area.top + 7), 12, theme.TEXT, room=area.width)
    y = _draw_title(canvas, area, area.top + 16, "STATE", _size_of(inspection.layout))
    key = canvas.text("changed since its last turn", (area.right, y - 9), TEXT_SIZE, theme.MUTED, "midright")
    canvas.box(FRect(key.left - 16, key.centery - 5, 11, 10), theme.GOLD, 2)
    y = _draw_cells(canvas, area, y, inspection.layout, suits, inspection.observation, page.earlier)
    if inspection.move_layout and inspection.move_features is not None and page.chosen is not None:
        detail = f"{with_signs(inspection.moves[page.chosen])}  ·  {_size_of(inspection.move_layout)}"
        y = _draw_title(canvas, area, y, "CHOSEN MOVE", detail)
        features = inspection.move_features[page.chosen]
        y = _draw_cells(canvas, area, y, inspection.move_layout, suits, features, None)
    _draw_outputs(canvas, FRect(area.left, y, area.width, area.bottom - y), session, page)


def _draw_tabs(canvas: Canvas, area: FRect, session: Session, names: tuple[str, ...]) -> None:
    inspector, pitch = session.inspector, (area.width + 6) / (SEATS + 1)
    for place, seat in enumerate([None, *range(SEATS)]):
        label, key = ("Follow turn", "F") if seat is None else (names[seat], str(seat))
        tab = FRect(area.left + place * pitch, area.top, pitch - 6, 28)
        draw_button(canvas, tab, label, key, partial(inspector.show_seat, seat), lit=inspector.seat == seat)


def _why_empty(session: Session, names: tuple[str, ...]) -> str:
    seat = session.inspected_seat
    if seat not in session.shown:
        return f"{names[seat]}'s inputs would give its cards away.\nPress V to reveal the hands."
    return session.readings.error or "Asking the network…"


def _source(page: Page, names: tuple[str, ...]) -> str:
    name, network = names[page.seat], page.reading.network
    when = f"move {len(page.position.plays) + 1}" if page.ranking else "before its first turn"
    if page.reading.borrowed:
        return f"What {network} would be given in {'your' if name == 'You' else f'{name}’s'} seat  ·  {when}"
    return f"What {network} is given in {name}’s seat  ·  {when}"


def _size_of(layout: Layout) -> str:
    return f"{layout.size} inputs, layout “{layout.name}”"


def _draw_title(canvas: Canvas, area: FRect, y: float, title: str, detail: str) -> float:
    canvas.fill(FRect(area.left, y + 1, area.width, 1), theme.RULE)
    heading = canvas.text(title, (area.left, y + 12), TEXT_SIZE, theme.LIT, style="bold")
    canvas.text(detail, (heading.right + 10, y + 12), TEXT_SIZE + 1, theme.MUTED)
    return y + _TITLE_ROW


def _draw_cells(
    canvas: Canvas, area: FRect, top: float, layout: Layout, suits: str, array: Bytes, earlier: Bytes | None
) -> float:
    grid, values = arrange(layout, suits, area.width), array.tolist()
    before = values if earlier is None else earlier.tolist()
    for text, (x, y), role in grid.captions:
        canvas.text(text, (area.left + x, top + y), *_CAPTIONS[role])
    for cell, value, old in zip(grid.cells, values, before, strict=True):
        place = cell.area.move(area.left, top)
        tip = partial(cell.describe, value, old)
        if canvas.hot(f"{layout.name}[{cell.index}]", place, tip=tip):
            canvas.fill(place.inflate(3, 3), theme.TEXT)
        if value != old and not value:  # a cell that went out keeps a golden frame
            canvas.fill(place, theme.GOLD)
            canvas.fill(place.inflate(-2, -2), _UNLIT)
        else:
            canvas.fill(place, cell_colour(cell, value, changed=value != old))
        if text := cell.mark if cell.span.field.high == 1 else str(value or ""):
            canvas.text(text, place.center, CELL_TEXT_SIZE, theme.INK if value else theme.FAINT, "center")
    return top + grid.height


def cell_colour(cell: Cell, value: int, changed: bool) -> Colour:
    """Brighter for a larger share of the field's range."""
    strength = 0.6 + 0.4 * value / cell.span.field.high if value else 0
    return theme.mix(_UNLIT, theme.GOLD if changed else theme.LIT, strength)


def _draw_outputs(canvas: Canvas, area: FRect, session: Session, page: Page) -> None:
    inspection, count = page.reading.inspection, len(page.ranking)
    if page.chosen is None:
        _draw_title(canvas, area, area.top, "OUTPUTS", "none: a network runs only on its turn")
        return
    rows = max(int((area.height + 4 - _TITLE_ROW) // _MOVE_ROW), 1)
    first = page.ranking.index(page.chosen) // (2 * rows) * 2 * rows
    listed = page.ranking[first : first + 2 * rows]
    detail = f"{count} legal move{'s' * (count > 1)}"
    if len(listed) < count:
        detail = f"{first + 1} to {first + len(listed)} of {detail}; scroll or ↑ ↓"
    top = _draw_title(canvas, area, area.top, "OUTPUTS", detail) + 1
    if inspection.value is not None:
        colour, at = theme.score_colour(inspection.value), (area.right, area.top + 12)
        value = canvas.text(f"{signed(inspection.value, 2)} points", at, 12, colour, "midright", "bold")
        canvas.text("value", (value.left - 6, value.centery), TEXT_SIZE + 1, theme.MUTED, "midright")
    canvas.hot("moves", area, scroll=partial(session.inspector.pick_next, page))
    width = (area.width - 10) / 2
    for place, move in enumerate(listed):
        column, row = divmod(place, rows)
        line = FRect(area.left + column * (width + 10), top + row * _MOVE_ROW, width, _MOVE_ROW - 2)
        canvas.hot(f"move {inspection.moves[move]}", line, partial(session.inspector.pick, page, move))
        _draw_move(canvas, line, page, move)


def _draw_move(canvas: Canvas, line: FRect, page: Page, index: int) -> None:
    move, chance = page.reading.inspection.moves[index], float(page.reading.inspection.probabilities[index])
    canvas.fill(line, theme.HOVERED if line.collidepoint(canvas.mouse) else _UNLIT)
    if chance * line.width >= 1:
        canvas.fill(
            FRect(line.topleft, (line.width * chance, line.height)), theme.mix(_UNLIT, theme.LIT, 0.3)
        )
    if index == page.chosen:
        canvas.box(line.inflate(2, 2), theme.LIT, 3, outline=1.5)
    end = write_cards(canvas, move.cards, (line.left + 6, line.centery), 12)
    if move == page.played:
        canvas.text("played", (end + 6, line.centery), TEXT_SIZE, theme.GOLD, style="bold")
    canvas.text(percent(chance), (line.right - 6, line.centery), 11, theme.TEXT, "midright")
