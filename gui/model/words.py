"""Cards, moves, points and players as the window words them."""

import dataclasses
import functools
import re
from typing import TYPE_CHECKING

from big2.cards import DECK_SIZE, HAND_SIZE
from big2.language import phrase, phrase_in, translate
from big2.rules import PRESETS, Rules, nearest_preset
from big2.rules.wording import KIND_NAMES

if TYPE_CHECKING:  # the window does not wait for the engine
    from big2.moves import Move

PERSON = "you"  # stands for an agent's name in the seat that a person plays
YOU = phrase("You")  # that seat's name at the table; test for it with `is`
_SIGNS = {"D": "♦", "C": "♣", "H": "♥", "S": "♠"}
_CARD = re.compile(r"\b(10|[2-9JQKA])([DCHS])\b", re.ASCII)
VERDICT_TITLES = {
    "inaccuracy": phrase_in("verdict", "Inaccuracy"),
    "mistake": phrase_in("verdict", "Mistake"),
    "blunder": phrase_in("verdict", "Blunder"),
}
_PRESET_TITLES = {
    "classic": phrase_in("rules", "Classic"),
    "standard": phrase_in("rules", "Standard"),
    "taiwan": phrase_in("rules", "Taiwan"),
    "pusoy-dos": phrase_in("rules", "Pusoy Dos"),
    "hong-kong": phrase_in("rules", "Hong Kong"),
    "taiwan-online": phrase_in("rules", "Taiwan Online"),
}


def with_signs(text: str) -> str:
    """Translated, with each card written as `5♦`. A suit's letter alone becomes its sign too."""
    return _signed_cards(translate(text))


@functools.lru_cache(maxsize=1024)
def _signed_cards(text: str) -> str:
    return _SIGNS.get(text) or _CARD.sub(lambda card: card[1] + _SIGNS[card[2]], text)


def move_text(move: "Move") -> str:
    return with_signs(str(move)) if move.cards else KIND_NAMES["pass"]


def dotted(*parts: str) -> str:
    """Labels side by side, translated, without the empty ones."""
    return "  ·  ".join(translate(part) for part in parts if part)


def lines(*parts: str) -> str:
    """Whole sentences below each other, translated."""
    return "\n".join(map(translate, parts))


def printable(text: str) -> str:
    """Without what SDL refuses: a file name can hold a lone surrogate, and a bot's message a null."""
    return text.encode(errors="replace").decode().replace("\0", " ")


def sentence(text: str) -> str:
    """Translated, and with a capital."""
    text = translate(text)
    return text[:1].upper() + text[1:]


def for_the_table(message: object) -> str:
    """A message of the engine or the coach as a translated sentence, with suit signs."""
    return sentence(with_signs(str(message)))


def signed(points: float, decimals: int = 0) -> str:
    return f"{points:+.{decimals}f}".replace("-", "−") if round(points, decimals) else f"{0:.{decimals}f}"


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def preset_title(name: str) -> str:
    return _PRESET_TITLES.get(name) or name.replace("-", " ").title()


def at_table(rules: Rules, players: int = 4, hand_size: int = HAND_SIZE) -> Rules:
    """The same rules for so many players. They get 13 cards each if `hand_size` cannot work."""
    if players * hand_size > DECK_SIZE or rules.dragon:
        hand_size = HAND_SIZE
    return dataclasses.replace(rules, players=players, hand_size=hand_size)


def rules_title(rules: Rules, name: str = "") -> str:
    """Such as `Hong Kong, 3 players`. House rules go by `name`, or else as in `House rules (Taiwan)`."""
    for_four = at_table(rules)
    base = preset_title(preset := nearest_preset(for_four))
    title = base if for_four == PRESETS[preset] else name or phrase("House rules ({base})", base=base)
    if rules.hand_size != HAND_SIZE:
        return phrase(
            "{rules}, {players} players, {cards} cards",
            rules=title,
            players=rules.players,
            cards=rules.hand_size,
        )
    return (
        title
        if rules == for_four
        else phrase("{rules}, {players} players", rules=title, players=rules.players)
    )
