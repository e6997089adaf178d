"""Cards and moves as people type them, and as sites log them."""

import re

from big2.cards import RANKS
from big2.errors import InvalidMoveError
from big2.plumbing.text import plain_text

MAX_CARD_TEXT = 1_000

_PASSES = ("PASS", "P", "PASSES", "PASSED", "過", "过", "不要", "不出")
_RANK_WORDS = "THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING ACE TWO"
_SUIT_WORDS = {
    "D": "DIAMONDS DIAMOND ♦ ♢ ◆ ◇ 方塊 方块 方片 階磚",
    "C": "CLUBS CLUB ♣ ♧ 梅花",
    "H": "HEARTS HEART ♥ ♡ ❤ 紅心 红心 紅桃 红桃",
    "S": "SPADES SPADE ♠ ♤ 黑桃 葵扇",
}
# In both, a word comes before its first letter, since a pattern takes the first spelling that fits.
_RANK_OF = dict(zip([*_RANK_WORDS.split(), *RANKS, "T"], [*RANKS, *RANKS, "10"], strict=True))
_SUIT_OF = {word: suit for suit, words in _SUIT_WORDS.items() for word in (*words.split(), suit)}

_RANK, _SUIT = "|".join(_RANK_OF), "|".join(_SUIT_OF)
_CARD = re.compile(rf"({_RANK})(?: OF | )?({_SUIT})|({_SUIT}) ?({_RANK})")
_BETWEEN_CARDS = re.compile(r"""(?:[\s,;、·/|+&()\[\]{}"'-]|\bAND\b)+""", re.IGNORECASE)
# A rank and a suit that stand side by side, each alone, make one word.
_WORD = re.compile(rf"(?:{_CARD.pattern})(?!\S)|\S+", re.IGNORECASE)


def parse_cards(text: str) -> tuple[str, ...]:
    """Cards such as `10h`, `TH`, `♥10` or `ten of hearts`, in the order given."""
    cards: list[str] = []
    for word in _words(text):
        if _CARD.sub("", word.upper()):
            raise InvalidMoveError(f"{word!r} is not a card: write a rank, then a suit, as in 3D, 10H or AS")
        for rank, suit, suit_first, rank_last in _CARD.findall(word.upper()):
            card = _RANK_OF[rank or rank_last] + _SUIT_OF[suit or suit_first]
            if card in cards:
                raise InvalidMoveError(f"{card} is named twice")
            cards.append(card)
    return tuple(cards)


def one_card(text: str) -> str:
    if len(cards := parse_cards(text)) != 1:
        raise InvalidMoveError(f"one card is expected, such as 5H, not {text!r:.200}")
    return cards[0]


def parse_move(text: str) -> tuple[str, ...]:
    """The cards of a move; none for a pass."""
    if " ".join(_words(text)).upper() in _PASSES:
        return ()
    if cards := parse_cards(text):
        return cards
    raise InvalidMoveError("a move needs cards, or the word 'pass'")


def _words(text: str) -> list[str]:
    if len(text) > MAX_CARD_TEXT:
        raise InvalidMoveError(f"{len(text):,} characters are too many for a list of cards")
    sentence = re.sub(r"[.!。]$", "", plain_text(text).strip())
    return [found[0] for found in _WORD.finditer(_BETWEEN_CARDS.sub(" ", sentence))]
