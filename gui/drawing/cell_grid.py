"""Where each cell of a layout goes in the inspector, and what it means, from the layout's declaration."""

import functools
from dataclasses import dataclass, field
from typing import NamedTuple

from pygame import FRect

from big2.cards import SUITS
from big2.language import current_language, listed, phrase, translate
from big2.observations.layout import CARD_LABELS, Field, Group, Layout, Span

from ..model import cell_words
from ..model.words import lines
from . import shapes

TEXT_SIZE = 11
_GROUP_ROW, _ROW, _NAME_ROW, _LABEL_ROW, _GAP, _BAND_GAP = 20, 16, 16, 13, 10, 4
_PITCH, _THREE_DIGITS = 19, 26


@dataclass(slots=True)
class Cell:
    index: int  # in the flat array
    area: FRect
    span: Span
    names: tuple[str, ...]  # of its group, member, field and label
    mark: str  # what a bit's cell has written in it; a count's cell shows its value

    @property
    def path(self) -> str:
        return " › ".join(translate(name) for name in self.names if name)

    def text(self, value: int) -> str:
        return self.mark if self.span.field.high == 1 else cell_words.value_text(self.span.field, value)

    def describe(self, value: int, earlier: int | None) -> str:
        field, shown = self.span.field, cell_words.value_text(self.span.field, value)
        facts = [
            phrase("value {value}", value=value),
            phrase("stands for the rank {rank}", rank=shown) if shown not in ("", str(value)) else "",
            phrase("was {value}", value=earlier) if earlier not in (None, value) else "",
            phrase("range 0 to {high}", high=field.high) if field.high > 1 else "",
        ]
        return lines(f"[{self.index}]  {self.path}", cell_words.field_meaning(field), listed(facts))


class Caption(NamedTuple):
    text: str
    at: tuple[float, float]
    role: str  # group, member, field or label
    meaning: str = ""


@dataclass
class Grid:
    cells: list[Cell] = field(default_factory=list)  # in the array's order
    captions: list[Caption] = field(default_factory=list)
    height: float = 0


class _Block(NamedTuple):
    """One field of a group: a row of cells for each member, or a row for each suit if they are cards."""

    field: Field
    labels: list[str]
    marks: list[str]  # the labels as the cells show them
    columns: int
    lines: int  # that one member takes
    members: int
    pitch: float

    @property
    def head(self) -> float:
        return _NAME_ROW + _LABEL_ROW * (self.field.high > 1 and bool(self.field.labels))

    @property
    def height(self) -> float:
        return self.head + self.members * self.lines * _ROW

    @property
    def width(self) -> float:
        return max(self.columns * self.pitch, _width_of(cell_words.title_of(self.field)))


def arrange(layout: Layout, suits: str, width: float, seats: tuple[tuple[str, str], ...] = ()) -> Grid:
    """Groups lie below each other. A group's fields run from left to right, in as many bands as it takes.

    `seats` pairs the layout's words for seats with their names.
    """
    return _arrange(layout, suits, width, seats, current_language())


@functools.lru_cache(maxsize=32)
def _arrange(layout: Layout, suits: str, width: float, seats: tuple[tuple[str, str], ...], _: str) -> Grid:
    grid, names, spans = Grid(), dict(seats), list(layout.spans())
    for group in layout.groups:
        own = [span for span in spans if span.group is group]
        at = (0.0, grid.height + _GROUP_ROW / 2 + 2)
        grid.captions.append(
            Caption(cell_words.title_of(group), at, "group", cell_words.group_meaning(group))
        )
        grid.height += _GROUP_ROW
        gutter = max(
            (_width_of(cell_words.label_of(member, names)) + 8 for member in group.members), default=0
        )
        for band in _bands(group, width - gutter, suits, names):
            _place_band(grid, own, group, band, names, gutter)
    grid.cells.sort(key=lambda cell: cell.index)
    return grid


def _width_of(text: str) -> float:
    return shapes.width_of(translate(text), TEXT_SIZE, "plain")


def _bands(group: Group, width: float, suits: str, names: dict[str, str]) -> list[list[_Block]]:
    bands: list[list[_Block]] = [[]]
    for one in group.fields:
        declared = one.labels_under(suits) or ("",)
        labels = [cell_words.label_of(label, names) for label in declared]
        marks = [cell_words.short_label(one, label, names) for label in declared]
        pitch = max(_THREE_DIGITS if one.high >= 100 else _PITCH, max(map(_width_of, set(marks))) + 4)
        lines = len(SUITS) if one.labels == CARD_LABELS else -(-one.size // int(width // pitch))
        block = _Block(one, labels, marks, -(-one.size // lines), lines, len(group.members) or 1, pitch)
        # Members are named once for a band, so its fields must agree on how many lines each member takes.
        misaligned = bool(group.members and bands[-1]) and bands[-1][0].lines != lines
        if bands[-1] and (misaligned or _corners([*bands[-1], block])[-1][0] + block.width > width):
            bands.append([])
        bands[-1].append(block)
    return bands


def _corners(band: list[_Block]) -> list[tuple[float, float]]:
    """Each block's top left corner. A low block goes below the last one where the band has room."""
    height = max(block.height for block in band)
    corners: list[tuple[float, float]] = []
    x = y = right = 0.0
    for block in band:
        if y + block.height > height:
            x, y = right + _GAP, 0
        corners.append((x, y))
        y, right = y + block.height, max(right, x + block.width)
    return corners


def _place_band(
    grid: Grid, spans: list[Span], group: Group, band: list[_Block], names: dict[str, str], gutter: float
) -> None:
    top, head = grid.height, max(block.head for block in band)
    for row, member in enumerate(group.members):
        at = (0.0, top + head + (row * band[0].lines + 0.5) * _ROW)
        grid.captions.append(
            Caption(cell_words.label_of(member, names), at, "member", cell_words.PLANS.get(member, ""))
        )
    for block, (x, y) in zip(band, _corners(band), strict=True):
        x, y, title = x + gutter, y + top, cell_words.title_of(block.field)
        labels, marks = block.labels, block.marks
        grid.captions.append(
            Caption(title, (x, y + _NAME_ROW / 2), "field", cell_words.field_meaning(block.field))
        )
        if block.head > _NAME_ROW and block.lines == 1:
            for column, mark in enumerate(marks):
                at = (x + (column + 0.5) * block.pitch - 0.5, y + _NAME_ROW + _LABEL_ROW / 2 - 1)
                grid.captions.append(Caption(mark, at, "label"))
        y += head if group.members else block.head
        for member_row, span in enumerate(span for span in spans if span.field is block.field):
            where = cell_words.title_of(group), cell_words.label_of(span.member, names), title
            for place, (label, mark) in enumerate(zip(labels, marks, strict=True)):
                column, line = divmod(place, block.lines)
                row = member_row * block.lines + line
                area = FRect(x + column * block.pitch, y + row * _ROW, block.pitch - 1, _ROW - 1)
                grid.cells.append(Cell(span.start + place, area, span, (*where, label), mark))
    grid.height += max(block.height for block in band) + _BAND_GAP
