"""Where each cell of a layout goes in the inspector, and what it means, from the layout's declaration."""

import functools
from dataclasses import dataclass, field
from typing import NamedTuple

from big2.gui.drawing import theme
from big2.gui.model.words import with_signs
from pygame import FRect

from big2.cards import SUITS
from big2.observations.layout import CARD_LABELS, Field, Group, Layout, Span

TEXT_SIZE = 10
CELL_TEXT_SIZE = 9
_GUTTER, _ROW, _NAME_ROW, _LABEL_ROW, _GAP, _BAND_GAP = 77, 13, 13, 10, 6, 3
_SHORT_LABELS = {
    "pass": "–",
    "single": "1",
    "pair": "2",
    "triple": "3",
    "two pair": "2p",
    "four of a kind": "4",
    "four with a kicker": "4k",
    "straight": "St",
    "flush": "Fl",
}


@dataclass(frozen=True)
class Cell:
    index: int  # in the flat array
    area: FRect
    span: Span
    label: str
    mark: str  # what a bit's cell has written in it; a count's cell shows its value

    def describe(self, value: int, earlier: int | None) -> str:
        span = self.span
        name = " › ".join(filter(None, (span.group.name, span.member, span.field.name, self.label)))
        change = f", was {earlier}" if earlier not in (None, value) else ""
        limits = "" if span.field.high == 1 else f"  (0 to {span.field.high})"
        return f"[{self.index}]  {name}\n{span.field.meaning}\nvalue {value}{change}{limits}"


class Caption(NamedTuple):
    text: str
    at: tuple[float, float]
    role: str  # group, member, field or label


@dataclass
class Grid:
    cells: list[Cell] = field(default_factory=list)  # in the array's order
    captions: list[Caption] = field(default_factory=list)
    height: float = 0


class _Block(NamedTuple):
    """One field of a group: a row of cells for each member, or a row for each suit if they are cards."""

    field: Field
    columns: int
    rows: int
    pitch: float

    @property
    def head(self) -> float:
        return _NAME_ROW + _LABEL_ROW * (self.field.high > 1 and bool(self.field.labels))

    @property
    def height(self) -> float:
        return self.head + self.rows * _ROW

    @property
    def width(self) -> float:
        return max(self.columns * self.pitch, theme.font(TEXT_SIZE, "plain").size(self.field.name)[0])


@functools.lru_cache(maxsize=16)
def arrange(layout: Layout, suits: str, width: float) -> Grid:
    """Groups lie below each other. A group's fields run from left to right, in as many bands as it takes."""
    grid = Grid()
    for group in layout.groups:
        grid.captions.append(Caption(group.name, (0, grid.height + _NAME_ROW / 2), "group"))
        for band in _bands(group, width - _GUTTER):
            _place_band(grid, layout, group, band, suits)
    grid.cells.sort(key=lambda cell: cell.index)
    return grid


def _bands(group: Group, width: float) -> list[list[_Block]]:
    bands: list[list[_Block]] = [[]]
    for one in group.fields:
        if one.labels == CARD_LABELS and not group.members:
            block = _Block(one, one.size // len(SUITS), len(SUITS), 20)
        else:
            wide = one.high >= 100 or any(label in CARD_LABELS for label in one.labels)
            block = _Block(one, one.size, len(group.members) or 1, 21 if wide else 15)
        if bands[-1] and _corners([*bands[-1], block])[-1][0] + block.width > width:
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


def _place_band(grid: Grid, layout: Layout, group: Group, band: list[_Block], suits: str) -> None:
    top, head = grid.height, max(block.head for block in band)
    for row, member in enumerate(group.members):
        grid.captions.append(Caption(member, (0, top + head + (row + 0.5) * _ROW), "member"))
    for block, (x, y) in zip(band, _corners(band), strict=True):
        x, y = x + _GUTTER, y + top
        labels = [with_signs(label) for label in block.field.labels_under(suits)] or [""]
        marks = [_shorten(label) for label in labels]
        grid.captions.append(Caption(block.field.name, (x, y + _NAME_ROW / 2), "field"))
        if block.head > _NAME_ROW:
            for column, mark in enumerate(marks):
                at = (x + (column + 0.5) * block.pitch - 0.5, y + _NAME_ROW + _LABEL_ROW / 2 - 1)
                grid.captions.append(Caption(mark, at, "label"))
        y += head if group.members else block.head
        spans = [span for span in layout.spans() if span.group is group and span.field is block.field]
        for member_row, span in enumerate(spans):
            for place, (label, mark) in enumerate(zip(labels, marks, strict=True)):
                column, row = (
                    divmod(place, block.rows) if block.columns < len(labels) else (place, member_row)
                )
                area = FRect(x + column * block.pitch, y + row * _ROW, block.pitch - 1, _ROW - 1)
                grid.cells.append(Cell(span.start + place, area, span, label, mark))
    grid.height += max(block.height for block in band) + _BAND_GAP


def _shorten(label: str) -> str:
    if label in _SHORT_LABELS or len(label) <= 3:
        return _SHORT_LABELS.get(label, label)
    return "".join(word[0].upper() for word in label.split() if word != "seat")[:2]
