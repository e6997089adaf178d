"""Smooth shapes and text as cached surfaces, measured in pixels. pygame's own shapes have jagged edges."""

import functools

import numpy as np
import pygame

from big2 import language

from ..model.words import printable
from . import theme
from .theme import Colour

_PITCH, _BASELINE = 1.34, 1.04  # of lines that have Chinese or Korean in them, in font sizes


@functools.lru_cache(maxsize=512)
def rounded(
    size: tuple[int, int], radius: float, colour: Colour, outline: float = 0, blur: float = 1
) -> pygame.Surface:
    """A rounded rectangle, or only its outline. Its edge fades over `blur` pixels."""
    radius = min(radius, size[0] / 2, size[1] / 2)
    corner = int(max(radius, blur, outline)) + 2
    inward = radius - (np.arange(corner) + 0.5)
    x, y = inward[None, :], inward[:, None]
    depth = radius - np.hypot(np.maximum(x, 0), np.maximum(y, 0)) - np.minimum(np.maximum(x, y), 0)
    cover = np.clip((depth + 0.5) / blur, 0, 1) ** (2 if blur > 1 else 1)
    if outline:
        cover -= np.clip(depth - outline + 0.5, 0, 1)
    # One corner is computed; every other pixel mirrors it or repeats its inner edge.
    columns, rows = (np.minimum(np.minimum(np.arange(n), np.arange(n)[::-1]), corner - 1) for n in size)
    alpha = (cover * pygame.Color(colour).a).round().astype(np.uint8)
    surface = pygame.Surface(size, pygame.SRCALPHA)
    surface.fill(colour)
    pygame.surfarray.pixels_alpha(surface)[:] = alpha[columns][:, rows]
    return surface


@functools.lru_cache(maxsize=4)
def felt(size: tuple[int, int]) -> pygame.Surface:
    """Green cloth under a lamp."""
    return pygame.transform.scale(_lamplight(), size)


@functools.cache
def _lamplight() -> pygame.Surface:
    """Neighbouring pixels differ by one shade at most, so it needs no smoothing when it is enlarged."""
    steps = np.linspace(-1, 1, 320)
    darkness = np.clip(np.hypot(steps[None, :], steps[:, None] + 0.1) / 1.35, 0, 1)[..., None] ** 1.6
    centre, edge = np.array(theme.FELT_CENTRE), np.array(theme.FELT_EDGE)
    light = pygame.Surface((len(steps), len(steps)), depth=32)
    pygame.surfarray.blit_array(
        light, (centre + (edge - centre) * darkness).round().astype(np.uint8).swapaxes(0, 1)
    )
    return light


@functools.lru_cache(maxsize=4096)
def lettering(
    text: str, pixels: int, style: str, colour: Colour, wrap: int = 0, centred: bool = False
) -> pygame.Surface:
    text = printable(text)
    if not width_of(text, pixels, style):  # SDL refuses to draw, say, a zero-width space alone
        text = ""
    runs = theme.runs(text, pixels, style)
    if len(runs) == 1 and (text.isascii() or theme.style_for(text[0], style) == style):
        font = runs[0][0]
        font.align = pygame.FONT_CENTER if centred else pygame.FONT_LEFT
        return font.render(text, True, colour, None, wrap)
    rows = [row for line in text.split("\n") for row in _broken(line, pixels, style, wrap)]
    widths, pitch = [width_of(row, pixels, style) for row in rows], round(_PITCH * pixels)
    block = pygame.Surface((max(widths), pitch * len(rows)), pygame.SRCALPHA)
    for place, (row, width) in enumerate(zip(rows, widths, strict=True)):
        left = (block.width - width) // 2 * centred
        write(block, row, pixels, style, colour, (left, place * pitch + round(_BASELINE * pixels)))
    return block


def _broken(line: str, pixels: int, style: str, width: int) -> list[str]:
    """SDL can break lines only in one font, and only at spaces."""
    measure = functools.partial(width_of, pixels=pixels, style=style)
    rows = language.wrap(line, width, lambda row: sum(map(measure, row))) if width else [line]
    return [shortened(row, pixels, style, width + pixels) if width else row for row in rows]


def write(
    surface: pygame.Surface, text: str, pixels: int, style: str, colour: Colour, baseline: tuple[int, int]
) -> None:
    """One line in any mix of scripts."""
    x, y = baseline
    for font, letters in theme.runs(printable(text), pixels, style):
        if width := font.size(letters)[0]:
            surface.blit(font.render(letters, True, colour), (x, y - font.get_ascent()))
            x += width


@functools.lru_cache(maxsize=4096)
def width_of(text: str, pixels: int, style: str) -> int:
    return sum(font.size(letters)[0] for font, letters in theme.runs(printable(text), pixels, style))


@functools.lru_cache(maxsize=1024)
def shortened(text: str, pixels: int, style: str, width: int) -> str:
    """`text`, with its middle cut out if it is wider than `width`: both ends of a path matter."""
    short, kept = text, min(len(text), 200) // 2
    while kept > 1 and width_of(short, pixels, style) > width:
        kept -= 1
        short = f"{text[:kept]}…{text[-kept:]}"
    return short
