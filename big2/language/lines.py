"""Lines break at spaces, and between Chinese characters unless punctuation would be stranded."""

import re
import unicodedata
from collections.abc import Callable

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_NEVER_FIRST = "，。、；：？！）」』》〉】”’…—·％,.;:?!)%"
_NEVER_LAST = "（「『《〈【“‘("
_BREAKS = re.compile(
    f"(?!(?<=[0-9] )[{_WIDE}])"  # a number stays with its measure word
    f"(?:(?<= )(?! )|(?:(?<=[{_WIDE}])|(?=[{_WIDE}]))(?<![{_NEVER_LAST}])(?![ {_NEVER_FIRST}]))"
)


def columns(text: str) -> int:
    """Its width in a terminal."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def wrap(text: str, width: float, measure: Callable[[str], float] = columns) -> list[str]:
    """Lines of text that is already translated. A word that is wider than `width` gets a line to itself."""
    lines = [""]
    for piece in _BREAKS.split(text):
        if lines[-1] and measure((lines[-1] + piece).rstrip(" ")) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip(" ") for line in lines]
