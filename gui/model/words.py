"""Cards, moves and points as the window words them."""

import re

PERSON = "you"  # stands for an agent's name in the seat that a person plays
_SIGNS = {"D": "♦", "C": "♣", "H": "♥", "S": "♠"}


def with_signs(text: object) -> str:
    """`5D 5H` becomes `5♦ 5♥`, wherever it stands in a sentence."""
    return re.sub(r"\b(10|[2-9JQKA]|)([DCHS])\b", lambda card: card[1] + _SIGNS[card[2]], str(text))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def signed(points: float, decimals: int = 0) -> str:
    return f"{points:+.{decimals}f}".replace("-", "−") if round(points, decimals) else f"{0:.{decimals}f}"


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def does(name: str, verb: str) -> str:
    """`You lead`, but `West leads`."""
    ending = "" if name == "You" else "es" if verb.endswith("s") else "s"
    return f"{name} {verb}{ending}"
