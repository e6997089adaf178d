"""Cards on the canvas: as cards, as small tiles, or as a line of text."""

from collections.abc import Iterable, Sequence

import pygame
from pygame import FRect

from big2.rules.wording import KIND_NAMES

from ..model.words import with_signs
from . import card_art, theme
from .canvas import Canvas, Point
from .motion import Pose

_SMALLEST_WITH_PIPS = 60
TILE = (28, 20)
_TILE_PITCH, _GROUP_GAP, _TILE_ROW = 29, 8, 24


def card_area(pose: Pose) -> FRect:
    height = pose.width * card_art.ASPECT
    return FRect(pose.x - pose.width / 2, pose.y - height / 2, pose.width, height)


def draw_card(canvas: Canvas, card: str | None, pose: Pose, width_at_rest: float) -> None:
    """A card in flight is its resting picture, scaled, so that no frame has to paint a new one."""
    if pose.opacity < 0.02:
        return
    picture = card_art.sprite(card, round(width_at_rest * canvas.scale), width_at_rest < _SMALLEST_WITH_PIPS)
    if abs(pose.width - width_at_rest) > 0.5:
        picture = pygame.transform.smoothscale_by(picture, pose.width / width_at_rest)
    picture.set_alpha(round(255 * pose.opacity))
    centre = (round(pose.x * canvas.scale), round((pose.y + pose.width * card_art.MARGIN / 4) * canvas.scale))
    canvas.surface.blit(picture, picture.get_rect(center=centre))


def write_cards(canvas: Canvas, cards: tuple[str, ...], at: Point, size: float) -> float:
    """A move in the colours of its suits, from `at` rightwards. Returns where it ends."""
    x, y = at
    if not cards:
        return canvas.text(KIND_NAMES["pass"], at, size, theme.MUTED).right
    for card in cards:
        x = canvas.text(with_signs(card), (x, y), size, theme.SUIT_ON_DARK[card[-1]]).right + size * 0.2
    return x


def draw_tile(canvas: Canvas, card: str, area: FRect, lit: bool = True) -> None:
    """A card as its name on a scrap of paper, or faint if it is not `lit`."""
    canvas.box(area, theme.PAPER if lit else (255, 255, 255, 16), 4)
    size = min(area.width * 0.43, 15) - card.startswith("10")
    ink = theme.SUIT_ON_PAPER[card[-1]] if lit else theme.FAINT
    canvas.text(with_signs(card), area.center, size, ink, "center")


def draw_tiles(canvas: Canvas, plays: Iterable[Sequence[str]], at: Point, right: float = 1e9) -> Point:
    """Plays as groups of tiles from the middle left `at`, in more rows where they would pass `right`.

    Returns where the next group would start.
    """
    x, y = at
    for cards in plays:
        if x > at[0] and x + len(cards) * _TILE_PITCH > right:
            x, y = at[0], y + _TILE_ROW
        if not cards:
            x = canvas.text(KIND_NAMES["pass"], (x, y), 13, theme.TEXT, style="bold").right
        for card in cards:
            draw_tile(canvas, card, FRect((x, y - TILE[1] / 2), TILE))
            x += _TILE_PITCH
        x += _GROUP_GAP
    return x, y


def tiles_height(plays: Iterable[Sequence[str]], width: float) -> float:
    """Of the rows that `draw_tiles` takes in so much room."""
    rows, x = 0, width
    for cards in plays:
        if x + len(cards) * _TILE_PITCH > width:
            rows, x = rows + 1, 0
        x += tiles_width([cards])
    return rows * _TILE_ROW


def tiles_width(plays: Iterable[Sequence[str]]) -> float:
    return sum(len(cards) * _TILE_PITCH + _GROUP_GAP for cards in plays)
