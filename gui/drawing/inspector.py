"""The inspector: what a network makes of each legal move, and below that its inputs, cell by cell."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from pygame import FRect, Surface

from big2.engine.jit import Bytes
from big2.language import counted, phrase, phrase_in
from big2.moves import Move
from big2.observations import Layout

from ..model import cell_words
from ..model.controls import Control
from ..model.inspector import Page
from ..model.scene import agent_title
from ..model.words import YOU, dotted, lines, move_text, percent, signed
from ..modes.table import Table
from . import shapes, theme
from .bars import draw_row_of_buttons
from .canvas import Canvas, Point
from .cards import draw_tiles, tiles_height, write_cards
from .cell_grid import TEXT_SIZE, Cell, Grid, arrange
from .theme import Colour

_TITLE_ROW, _MOVE_ROW, _MOVE_ROWS, _PLAN_TITLE, _TURN_ROW = 24, 19, 5, 19, 17
_HEADING_ROW = 16
_UNLIT = (35, 45, 56)
_CAPTIONS = {
    "group": (TEXT_SIZE + 2, theme.TEXT, "midleft", "bold"),
    "member": (TEXT_SIZE, theme.MUTED, "midleft", "plain"),
    "field": (TEXT_SIZE, theme.MUTED, "midleft", "plain"),
    "label": (TEXT_SIZE, theme.FAINT, "center", "plain"),
}


class _Section(NamedTuple):
    height: float
    draw: Callable[[FRect], object]


def width_in(area: FRect) -> float:
    return min(area.width - 540, 640)


def draw_inspector(canvas: Canvas, panel: FRect, table: Table) -> None:
    canvas.fill(panel, theme.PANEL)
    area = panel.inflate(-20, -14)
    _draw_tabs(canvas, FRect(area.topleft, (area.width, 28)), table)
    page = table.page()
    if page is None:
        canvas.paragraph(_why_empty(table), (area.centerx, area.centery - 60), 400, 14, theme.MUTED, True)
        return
    canvas.text(_source(page, table), (area.left, area.top + 44), 13, theme.TEXT, room=area.width)
    top = _draw_outputs(canvas, FRect(area.left, area.top + 57, area.width, _TITLE_ROW), table, page)
    window = FRect(area.left, top + 4, area.width + 6, area.bottom - top)
    if table.inspector.scrolling.offset:
        canvas.fill(FRect(area.left, window.top - 1, area.width, 1), theme.FAINT)
    sections = _sections(canvas, table, page, area.width - 6)
    with canvas.scrolled(
        "inputs", window, table.inspector.scrolling, sum(part.height for part in sections)
    ) as y:
        for section in sections:
            if canvas.shows(place := FRect(area.left, y, area.width - 6, section.height)):
                section.draw(place)
            y += section.height


def _draw_tabs(canvas: Canvas, row: FRect, table: Table) -> None:
    inspector = table.inspector
    tabs = [
        (phrase_in("the seat to move", "Turn"), "f", None),
        *((name, str(seat), seat) for seat, name in enumerate(table.names)),
    ]
    controls = [
        Control(label, key, partial(inspector.show_seat, seat), lit=inspector.seat == seat)
        for label, key, seat in tabs
    ]
    draw_row_of_buttons(
        canvas, row, [controls[0]._replace(help=phrase("follow the seat to move")), *controls[1:]]
    )


def _why_empty(table: Table) -> str:
    if (seat := table.inspected_seat) in table.shown:
        return table.readings.error or phrase("Asking the network…")
    name = table.names[seat]
    if seat not in table.position.views:
        return phrase("The record does not give {name}’s cards.", name=name)
    return lines(
        phrase("{name}’s inputs would give its cards away.", name=name),
        phrase("Press V to reveal the hands."),
    )


def _source(page: Page, table: Table) -> str:
    number, reading = len(page.position.plays) + 1, page.reading
    if not reading.ranking:
        when = phrase("Before its first turn")
    else:
        when = (
            phrase("Move {number}", number=number)
            if page.position is table.position
            else phrase("Its last turn, move {number}", number=number)
        )
    name, agent = table.names[page.seat], agent_title(reading.network)
    if name is YOU:  # a person has no network
        return phrase("{when}: what {agent} would see in your seat", when=when, agent=agent)
    if reading.borrowed:
        return phrase("{when}: what {agent} would see in {name}’s seat", when=when, agent=agent, name=name)
    return phrase("{when}: what {agent} sees in {name}’s seat", when=when, agent=agent, name=name)


def _draw_title(canvas: Canvas, title: str, detail: str, meaning: str, area: FRect) -> None:
    canvas.fill(FRect(area.left, area.top + 1, area.width, 1), theme.RULE)
    heading = canvas.heading(title, (area.left, area.top + 14))
    canvas.explain(
        heading.union(canvas.text(detail, (heading.right + 10, heading.centery), 12, theme.MUTED)), meaning
    )


def _draw_outputs(canvas: Canvas, title: FRect, table: Table, page: Page) -> float:
    """Returns where they end."""
    inspection, ranking = page.reading.inspection, page.reading.ranking
    meaning = phrase(
        "The legal moves, with the chance that the network gives each. Click one to see its inputs."
    )
    if page.chosen is None:
        _draw_title(
            canvas, phrase("Outputs"), phrase("none: a network runs only on its turn"), meaning, title
        )
        return title.bottom
    first = ranking.index(page.chosen) // (2 * _MOVE_ROWS) * 2 * _MOVE_ROWS
    page_of_moves = ranking[first : first + 2 * _MOVE_ROWS]
    detail = counted("{count} legal move", "{count} legal moves", len(ranking))
    if len(page_of_moves) < len(ranking):
        detail = phrase(
            "{first} to {last} of {all} legal moves",
            first=first + 1,
            last=first + len(page_of_moves),
            all=len(ranking),
        )
    _draw_title(canvas, phrase("Outputs"), detail, meaning, title)
    if inspection.value is not None:
        colour, at = theme.score_colour(inspection.value), (title.right, title.top + 14)
        value = canvas.text(
            phrase("expects {points} points", points=signed(inspection.value, 1)),
            at,
            12,
            colour,
            "midright",
            "bold",
        )
        canvas.explain(
            value, phrase("The value: the final score that the network expects for this seat, on average.")
        )
    area = FRect(title.left, title.bottom + _HEADING_ROW, title.width, _MOVE_ROWS * _MOVE_ROW)
    canvas.hot("moves", area, scroll=partial(table.inspector.pick_next, page))
    width = (area.width - 8) / 2
    for column in range(1 + (len(page_of_moves) > _MOVE_ROWS)):
        right, y = area.left + column * (width + 8) + width, area.top - _HEADING_ROW / 2
        canvas.text(phrase_in("column", "chance"), (right - 4, y), 10, theme.FAINT, "midright")
        if inspection.move_values is not None:
            canvas.text(phrase_in("column", "points"), (right - 56, y), 10, theme.FAINT, "midright")
    for place, move in enumerate(page_of_moves):
        column, row = divmod(place, _MOVE_ROWS)
        line = FRect(area.left + column * (width + 8), area.top + row * _MOVE_ROW, width, _MOVE_ROW - 2)
        pick, tip = partial(table.inspector.pick, page, move), partial(_about_move, page, move)
        _draw_move(
            canvas, line, page, move, canvas.hot(f"move {inspection.moves[move]}", line, pick, tip=tip)
        )
    return area.bottom


def _about_move(page: Page, index: int) -> str:
    inspection = page.reading.inspection
    move, values = inspection.moves[index], inspection.move_values
    cards, chance = move_text(move), percent(inspection.probabilities[index])
    about = [
        phrase("{cards}, which was played", cards=cards) if move == page.played else cards,
        phrase("The network would choose it with a chance of {chance}.", chance=chance),
    ]
    if values is not None:
        about.append(
            phrase("It expects a final score of {points} after it.", points=signed(values[index], 1))
        )
    return lines(*about)


def _draw_move(canvas: Canvas, line: FRect, page: Page, index: int, hovered: bool) -> None:
    inspection = page.reading.inspection
    move, chance = inspection.moves[index], float(inspection.probabilities[index])
    canvas.fill(line, theme.HOVERED if hovered else _UNLIT)
    if chance * line.width >= 1:
        canvas.fill(
            FRect(line.topleft, (line.width * chance, line.height)), theme.mix(_UNLIT, theme.LIT, 0.3)
        )
    if index == page.chosen:
        canvas.box(line.inflate(2, 2), theme.LIT, 3, outline=1.5)
    end = write_cards(canvas, move.cards, (line.left + 5, line.centery), 11 if len(move.cards) > 4 else 12)
    if move == page.played:
        tag = phrase_in("tag on a move", "played") if end < line.right - 138 else "✓"
        canvas.text(tag, (end + 3, line.centery), TEXT_SIZE, theme.GOLD, style="bold")
    canvas.text(percent(chance), (line.right - 4, line.centery), 11, theme.TEXT, "midright")
    if inspection.move_values is not None:
        worth = signed(inspection.move_values[index], 1)
        canvas.text(worth, (line.right - 56, line.centery), 11, theme.MUTED, "midright")


def _sections(canvas: Canvas, table: Table, page: Page, width: float) -> list[_Section]:
    inspection, seats = page.reading.inspection, cell_words.seat_words(table.names, page.seat)

    def title(text: str, detail: str, layout: Layout, meaning: str) -> _Section:
        detail = dotted(
            detail, phrase("{inputs} inputs, layout “{layout}”", inputs=layout.size, layout=layout.name)
        )
        return _Section(_TITLE_ROW, partial(_draw_title, canvas, text, detail, meaning))

    def cells(layout: Layout, values: Bytes, earlier: Bytes | None) -> _Section:
        grid = arrange(layout, table.rules.suits, width, seats)
        return _Section(grid.height + 4, partial(_draw_cells, canvas, layout.name, grid, values, earlier))

    state = phrase(
        "What the network is told about the game. A brighter cell holds a larger number, "
        "and gold marks a change since this seat's turn before."
    )
    sections = [
        title(phrase("The position"), "", inspection.layout, state),
        cells(inspection.layout, inspection.observation, page.earlier),
    ]
    if inspection.move_layout and inspection.move_features is not None and page.chosen is not None:
        move = inspection.moves[page.chosen]
        about = phrase(
            "What the network is told about one legal move. Click another move above to see that one."
        )
        # Room for the longest plan, so that the cells do not jump from move to move.
        singles = [[card] for card in page.position.views[page.seat].hand[1:]]
        plans = 2 * (_PLAN_TITLE + tiles_height(singles, width))
        sections[:0] = [
            title(phrase("The move"), move_text(move), inspection.move_layout, about),
            _Section(plans, partial(_draw_plans, canvas, table.plans(page, move))),
            cells(inspection.move_layout, inspection.move_features[page.chosen], None),
        ]
    for layout, rows in inspection.extras:
        turns = [cell_words.lit_cells(layout, row, table.rules.suits, seats) for row in rows if row.any()]
        about = phrase(
            "The latest turns, the oldest first. Each line names the inputs that are set for that turn."
        )
        sections += [
            title(phrase("The turns"), counted("{count} turn", "{count} turns", len(rows)), layout, about),
            _Section(len(turns) * _TURN_ROW + 6, partial(_draw_lines, canvas, turns)),
        ]
    return sections


def _draw_cells(
    canvas: Canvas, name: str, grid: Grid, array: Bytes, earlier: Bytes | None, area: FRect
) -> None:
    values = array.tolist()
    before = values if earlier is None else earlier.tolist()
    low, high = (edge - area.top for edge in canvas.visible_heights())
    for text, (x, y), role, meaning in grid.captions:
        if low - 10 < y < high + 10:
            caption = canvas.text(text, (area.left + x, area.top + y), *_CAPTIONS[role])
            if meaning:
                canvas.explain(caption, meaning)
    scale, pictures = canvas.scale, []
    for cell, value, old in zip(grid.cells, values, before, strict=True):
        if cell.area.bottom < low or cell.area.top > high:
            continue
        place = cell.area.move(area.topleft)
        if canvas.hot(f"{name}[{cell.index}]", place, tip=partial(cell.describe, value, old)):
            canvas.fill(place.inflate(3, 3), theme.TEXT)
        picture = _cell_picture(
            scale,
            cell.area.size,
            cell.text(value),
            cell_colour(cell, value, value != old),
            bool(value),
            value != old,
        )
        pictures.append((picture, (round(place.x * scale), round(place.y * scale))))
    canvas.surface.fblits(pictures)


@lru_cache(maxsize=2048)
def _cell_picture(scale: float, size: Point, text: str, colour: Colour, lit: bool, changed: bool) -> Surface:
    """Hundreds of cells are on the screen, and copying one is far quicker than drawing it."""
    picture = Surface((round(size[0] * scale), round(size[1] * scale)))
    picture.fill(theme.GOLD if changed and not lit else colour)  # a cell that went out keeps a golden frame
    picture.fill(colour, picture.get_rect().inflate(-2 * round(scale), -2 * round(scale)))
    letters = shapes.lettering(text, int(TEXT_SIZE * scale), "plain", theme.INK if lit else theme.FAINT)
    picture.blit(letters, letters.get_rect(center=picture.get_rect().center))
    return picture


def cell_colour(cell: Cell, value: int, changed: bool) -> Colour:
    """Brighter for a larger share of the field's range."""
    strength = 0.6 + 0.4 * value / cell.span.field.high if value else 0
    return theme.mix(_UNLIT, theme.GOLD if changed else theme.LIT, strength)


def _draw_plans(canvas: Canvas, plans: dict[str, tuple[Move, ...]], area: FRect) -> None:
    for row, (name, plan) in enumerate(plans.items()):
        y, title = (
            area.top + row * area.height / 2 + 9,
            counted(
                "{plan} for the rest: {count} play",
                "{plan} for the rest: {count} plays",
                len(plan),
                plan=cell_words.declared(name),
            ),
        )
        canvas.explain(canvas.text(title, (area.left, y), TEXT_SIZE, theme.MUTED), cell_words.PLANS[name])
        draw_tiles(canvas, [move.cards for move in plan], (area.left, y + 20), area.right)


def _draw_lines(canvas: Canvas, texts: list[str], area: FRect) -> None:
    for row, line in enumerate(texts):
        canvas.text(line, (area.left, area.top + (row + 0.6) * _TURN_ROW), 12, room=area.width)
