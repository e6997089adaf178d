"""Cards, moves, points and players as the window words them."""

import dataclasses
import re
from collections.abc import Sequence

from big2.rules import PRESETS, Rules, nearest_preset

PERSON = "you"  # stands for an agent's name in the seat that a person plays
YOU = "You"  # that seat's name at the table
_SIGNS = {"D": "♦", "C": "♣", "H": "♥", "S": "♠"}


def with_signs(text: object) -> str:
    """`5D 5H` becomes `5♦ 5♥`, wherever it stands in a sentence."""
    return re.sub(r"\b(10|[2-9JQKA]|)([DCHS])\b", lambda card: card[1] + _SIGNS[card[2]], str(text))


def printable(text: str) -> str:
    """Without what SDL refuses: a file name can hold a lone surrogate, and a bot's message a null."""
    return text.encode(errors="replace").decode().replace("\0", " ")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def for_the_table(message: object, names: Sequence[str]) -> str:
    """A message of the engine or the coach, with suit signs, and with names in place of `seat 2`."""

    def name(seat: re.Match[str]) -> str:
        number = int(seat[1])
        return seat[0] if number >= len(names) else "your seat" if names[number] == YOU else names[number]

    return sentence(re.sub(r"\b[Ss]eat (\d)\b", name, with_signs(message)))


def signed(points: float, decimals: int = 0) -> str:
    return f"{points:+.{decimals}f}".replace("-", "−") if round(points, decimals) else f"{0:.{decimals}f}"


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def does(name: str, verb: str) -> str:
    """`You lead`, but `West leads`."""
    ending = "" if name == YOU else "es" if verb.endswith("s") else "s"
    return f"{name} {verb}{ending}"


def whose(name: str) -> str:
    return "your" if name == YOU else f"{name}’s"


def preset_title(name: str) -> str:
    return name.replace("-", " ").title()


def rules_title(rules: Rules, name: str = "") -> str:
    """Such as `Hong Kong, 3 players`. House rules go by `name`, or else as in `House rules (Taiwan)`."""
    for_four = dataclasses.replace(rules, players=4)
    base = preset_title(preset := nearest_preset(for_four))
    title = base if for_four == PRESETS[preset] else name or f"House rules ({base})"
    return title if rules == for_four else f"{title}, {rules.players} players"
