"""Playing cards, drawn in code at any size."""

import functools

import numpy as np
import pygame

from . import theme
from .shapes import lettering, rounded

ASPECT = 1.4
MARGIN = 0.1  # of the width, on every side of a sprite, for its shadow
_FIGURES = {"J": "♞", "Q": "♛", "K": "♚"}
# For each rank, the heights (0 to 1) of the pips in the two outer columns, then in the middle one.
_PIPS = {
    "2": ((), (0, 1)),
    "3": ((), (0, 0.5, 1)),
    "4": ((0, 1), ()),
    "5": ((0, 1), (0.5,)),
    "6": ((0, 0.5, 1), ()),
    "7": ((0, 0.5, 1), (0.25,)),
    "8": ((0, 0.5, 1), (0.25, 0.75)),
    "9": ((0, 1 / 3, 2 / 3, 1), (0.5,)),
    "10": ((0, 1 / 3, 2 / 3, 1), (1 / 6, 5 / 6)),
}


def use_colours(four: bool) -> None:
    if theme.colour_suits(four):
        for pictures in (_large_pip, _pip, sprite):
            pictures.cache_clear()


@functools.cache
def _large_pip(suit: str) -> pygame.Surface:
    side, colour = 384, theme.SUIT_ON_PAPER[suit]
    surface = pygame.Surface((side, side), pygame.SRCALPHA)
    surface.fill((*colour, 0))
    turn = np.linspace(0, 2 * np.pi, 120)
    sin, cos = np.sin(turn), np.cos(turn)
    heart = (13 * cos - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) - np.cos(4 * turn) + 17) / 29
    stem = (np.array([-0.03, -0.06, -0.18, 0.18, 0.06, 0.03]), np.array([0.5, 0.84, 1, 1, 0.84, 0.5]))
    lobes = [(x + 0.225 * sin, y + 0.225 * cos) for x, y in ((0, 0.23), (-0.265, 0.59), (0.265, 0.59))]
    outlines = {
        "D": [(0.42 * np.sign(sin) * abs(sin) ** 2.3, 0.5 + 0.5 * np.sign(cos) * abs(cos) ** 2.3)],
        "H": [(0.48 * sin**3, 1 - 0.96 * heart)],
        "S": [(0.45 * sin**3, 0.82 * heart), stem],
        "C": [*lobes, (0.12 * sin, 0.5 + 0.12 * cos), stem],
    }
    for x, y in outlines[suit]:
        pygame.draw.polygon(surface, colour, (np.stack([x + 0.5, y], axis=1) * (side - 1)).tolist())
    return surface


@functools.lru_cache(maxsize=128)
def _pip(suit: str, side: int, upside_down: bool = False) -> pygame.Surface:
    pip = pygame.transform.smoothscale(_large_pip(suit), (side, side))
    return pygame.transform.flip(pip, False, upside_down)


@functools.lru_cache(maxsize=256)
def sprite(card: str | None, width: int, plain: bool) -> pygame.Surface:
    """A card with its shadow; None is a back. A `plain` face has a large index, for small cards."""
    size, margin = (width, round(width * ASPECT)), round(width * MARGIN)
    outer = (size[0] + 2 * margin, size[1] + 2 * margin)
    surface = rounded(outer, width * 0.2, (0, 0, 0, 120), blur=margin * 1.7).copy()
    face = rounded(size, width * 0.085, theme.PAPER).copy()
    face.blit(rounded(size, width * 0.085, (60, 50, 40, 90), outline=max(1, width / 110)))
    if card is None:
        _draw_back(face)
    elif plain:
        _draw_index(face, card, column=0.21, size=0.37)
        _put(face, _pip(card[-1], round(width * 0.46)), 0.69, 0.77)
    else:
        _draw_face(face, card)
    surface.blit(face, (margin, margin * 0.75))
    return surface


def _put(face: pygame.Surface, picture: pygame.Surface, x: float, y: float) -> None:
    face.blit(picture, picture.get_rect(center=(round(x * face.width), round(y * face.height))))


def _draw_index(face: pygame.Surface, card: str, column: float, size: float) -> None:
    letters = lettering(card[:-1], round(face.width * size), "bold", theme.SUIT_ON_PAPER[card[-1]])
    if letters.width > (room := round(face.width * column * 1.75)):  # a 10 is squeezed to fit
        letters = pygame.transform.smoothscale(letters, (room, letters.height))
    _put(face, letters, column, size * 0.5)
    _put(face, _pip(card[-1], round(face.width * size * 0.8)), column, size * 1.17)


def _draw_face(face: pygame.Surface, card: str) -> None:
    rank, suit, width = card[:-1], card[-1], face.width
    corner = pygame.Surface(face.size, pygame.SRCALPHA)
    _draw_index(corner, card, column=0.14, size=0.225)
    face.blit(corner)
    face.blit(pygame.transform.flip(corner, True, True))
    if rank == "A":
        _put(face, _pip(suit, round(width * 0.48)), 0.5, 0.5)
    elif rank in _FIGURES:
        colour, frame = theme.SUIT_ON_PAPER[suit], (round(width * 0.47), round(face.height * 0.7))
        _put(face, rounded(frame, width * 0.04, theme.mix(theme.PAPER, theme.GOLD, 0.3)), 0.5, 0.5)
        _put(face, rounded(frame, width * 0.04, colour, outline=max(1, width / 80)), 0.5, 0.5)
        _put(face, lettering(_FIGURES[rank], round(width * 0.5), "plain", colour), 0.5, 0.39)
        _put(face, _pip(suit, round(width * 0.22)), 0.5, 0.69)
    else:
        outer, middle = _PIPS[rank]
        for x, heights in ((0.355, outer), (0.5, middle), (0.645, outer)):
            for height in heights:
                _put(face, _pip(suit, round(width * 0.165), height > 0.5), x, 0.18 + 0.64 * height)


def _draw_back(face: pygame.Surface) -> None:
    border = max(2, round(face.width * 0.06))
    size = (face.width - 2 * border, face.height - 2 * border)
    pattern = pygame.Surface((3 * size[0], 3 * size[1]), pygame.SRCALPHA)
    pattern.fill(theme.CARD_BACK)
    thread, (width, height) = theme.mix(theme.CARD_BACK, theme.GOLD, 0.4), pattern.size
    for x in np.arange(-height, width, width / 5).tolist():
        pygame.draw.line(pattern, thread, (x, 0), (x + height, height), max(2, width // 45))
        pygame.draw.line(pattern, thread, (width - x, 0), (width - x - height, height), max(2, width // 45))
    pattern = pygame.transform.smoothscale(pattern, size)
    pattern.blit(rounded(size, face.width * 0.05, (255, 255, 255)), special_flags=pygame.BLEND_RGBA_MULT)
    face.blit(pattern, (border, border))
    medal = (round(face.width * 0.46),) * 2
    _put(face, rounded(medal, face.width, theme.CARD_BACK), 0.5, 0.5)
    _put(face, rounded(medal, face.width, theme.GOLD, outline=max(1, face.width / 45)), 0.5, 0.5)
    _put(face, lettering("2", round(face.width * 0.28), "serif", theme.GOLD), 0.5, 0.5)
