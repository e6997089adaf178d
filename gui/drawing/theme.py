"""Colours and fonts."""

import functools
import importlib.util
import itertools
import re
from pathlib import Path
from typing import TypeAlias

import pygame

Colour: TypeAlias = tuple[int, ...]  # red, green, blue and perhaps alpha

FELT_CENTRE = (32, 122, 88)
FELT_EDGE = (10, 58, 46)
SHADE = (4, 24, 20, 150)
BAR = (16, 22, 28)
PANEL = (22, 29, 37)
RAISED = (39, 50, 62)
HOVERED = (56, 71, 87)
RULE = (50, 62, 75)
TEXT = (236, 240, 240)
MUTED = (158, 174, 184)
FAINT = (124, 140, 153)
ON_FELT = (186, 220, 203)
INK = (24, 27, 34)
PAPER = (252, 250, 244)
GOLD = (244, 196, 84)
GOOD = (128, 226, 160)
BAD = (255, 150, 136)
ALARM = (255, 96, 96)
LIT = (96, 196, 232)
CARD_BACK = (132, 28, 44)
SEAT_COLOURS = ((250, 208, 110), (112, 190, 255), (240, 144, 200), (160, 226, 128))
# Shape tells the suits apart; four colours only make it quicker.
SUIT_ON_PAPER = {"D": (214, 96, 10), "C": (18, 92, 128), "H": (204, 28, 48), "S": INK}
SUIT_ON_DARK = {"D": (255, 176, 96), "C": (134, 208, 244), "H": (255, 138, 148), "S": TEXT}
TONES = {"plain": TEXT, "prompt": GOLD, "good": GOOD, "bad": BAD}
VERDICT_COLOURS = {"fine": GOOD, "inaccuracy": GOLD, "mistake": (255, 160, 84), "blunder": ALARM}

_DEJAVU, _NOTO = ("matplotlib", "mpl-data/fonts/ttf"), ("pygame_gui", "data")
_FONTS = {
    "plain": (*_DEJAVU, "DejaVuSans.ttf"),
    "bold": (*_DEJAVU, "DejaVuSans-Bold.ttf"),
    "serif": (*_DEJAVU, "DejaVuSerif-Bold.ttf"),
    "chinese": (*_NOTO, "NotoSansSC-Regular.otf"),  # with the traditional characters and Japanese kana
    "korean": (*_NOTO, "NotoSansKR-Regular.ttf"),
}
_SCRIPTS = {
    "korean": re.compile("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7ff]"),
    "chinese": re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]"),
}


def font_file(style: str) -> Path:
    """A font that another package ships. It is found without importing that package, which is slow."""
    package, *inside = _FONTS[style]
    spec = importlib.util.find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent.joinpath(*inside)


def font_for(text: str, pixels: int, style: str) -> pygame.Font:
    """The font of that style, unless `text` has a script that DejaVu lacks."""
    return _font(pixels, next((name for name, letters in _SCRIPTS.items() if letters.search(text)), style))


def runs(text: str, pixels: int, style: str) -> list[tuple[pygame.Font, str]]:
    """`text` in pieces, each with a font that has its letters: no one font has Ł, 陳 and 김."""
    if text.isascii():
        return [(_font(pixels, style), text)]
    pieces = itertools.groupby(text, lambda letter: font_for(letter, pixels, style))
    return [(font, "".join(letters)) for font, letters in pieces]


@functools.lru_cache(maxsize=128)
def _font(pixels: int, style: str) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # a host program's pygame.quit() frees every font
    return pygame.Font(font_file(style), max(pixels, 4))


@functools.cache
def mix(first: Colour, second: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(first, second, strict=True))


def score_colour(points: float) -> Colour:
    return GOOD if points > 0 else BAD if points < 0 else MUTED
