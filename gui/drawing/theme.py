"""Colours and fonts."""

import functools
import importlib.util
import itertools
import re
from pathlib import Path
from typing import TypeAlias

import pygame

from big2.language import current_language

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
_RED, _PINK = (204, 28, 48), (255, 138, 148)
# Each suit's colour on paper and on a dark panel, without and with four colours.
_SUIT_COLOURS = {
    False: {"D": (_RED, _PINK), "C": (INK, TEXT), "H": (_RED, _PINK), "S": (INK, TEXT)},
    True: {
        "D": ((20, 92, 196), (134, 190, 255)),
        "C": ((16, 122, 58), GOOD),
        "H": (_RED, _PINK),
        "S": (INK, TEXT),
    },
}
SUIT_ON_PAPER: dict[str, Colour] = {}
SUIT_ON_DARK: dict[str, Colour] = {}
TONES = {"plain": TEXT, "prompt": GOLD, "good": GOOD, "bad": BAD}
VERDICT_COLOURS = {"fine": GOOD, "inaccuracy": GOLD, "mistake": (255, 160, 84), "blunder": ALARM}

_DEJAVU, _NOTO = ("matplotlib", "mpl-data/fonts/ttf"), ("pygame_gui", "data")
_FONTS = {
    "plain": (*_DEJAVU, "DejaVuSans.ttf"),
    "bold": (*_DEJAVU, "DejaVuSans-Bold.ttf"),
    "serif": (*_DEJAVU, "DejaVuSerif-Bold.ttf"),
    "chinese": (*_NOTO, "NotoSansSC-Regular.otf"),  # traditional characters too, in mainland forms
    "traditional": (__package__, "fonts", "NotoSansTC-Common.otf"),  # see docs/make_font.py
    "korean": (*_NOTO, "NotoSansKR-Regular.ttf"),
}
_SCRIPTS = {
    "korean": re.compile("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7ff]"),
    "chinese": re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]"),
}


def colour_suits(four: bool) -> bool:
    """Returns whether that is a change."""
    before = dict(SUIT_ON_PAPER)
    for suit, colours in _SUIT_COLOURS[four].items():
        SUIT_ON_PAPER[suit], SUIT_ON_DARK[suit] = colours
    return before != SUIT_ON_PAPER


colour_suits(four=False)


@functools.cache
def traditional_characters() -> frozenset[str]:
    """Big5's punctuation and its 5,401 common characters, and some that Hong Kong adds."""
    codes = [*range(0xA140, 0xA1C0), *range(0xA440, 0xC67F)]
    common = (code.to_bytes(2).decode("cp950", "ignore") for code in codes if code % 256 >= 0x40)
    return frozenset("".join(common) + "嘅咗喺冇啲嘢唔佢哋嚟嗰咁睇攞啱揀諗嘥孖裏着綫啓麪衞僞枱")


def chinese_font() -> str | None:
    """The one whose forms suit the language in use, if that is Chinese."""
    return {"zh_HK": "traditional", "zh_TW": "traditional", "zh_CN": "chinese"}.get(current_language())


def font_file(style: str) -> Path:
    """It is found without importing the package that ships it, which is slow."""
    package, *inside = _FONTS[style]
    spec = importlib.util.find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent.joinpath(*inside)


def style_for(letter: str, style: str) -> str:
    """`style`, unless the letter is of a script that DejaVu lacks."""
    script = next((name for name, letters in _SCRIPTS.items() if letters.match(letter)), style)
    if script == "chinese" and chinese_font() == "traditional" and letter in traditional_characters():
        return "traditional"
    return script


def runs(text: str, pixels: int, style: str) -> list[tuple[pygame.Font, str]]:
    """`text` in pieces, each with a font that has its letters: no one font has Ł, 陳 and 김."""
    if text.isascii():
        return [(_font(pixels, style), text)]
    if chinese_font() and _SCRIPTS["chinese"].search(text):
        style = "plain"  # its fonts have no bold, so bold digits would stand out of the sentence
    pieces = itertools.groupby(text, lambda letter: style_for(letter, style))
    return [(_font(pixels, name), "".join(letters)) for name, letters in pieces]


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
