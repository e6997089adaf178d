"""Cards as text, such as `10H`, and as the bits that the engine uses."""

import re
import unicodedata
from collections.abc import Iterable

from big2.errors import InvalidMoveError

RANKS = ("3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2")
SUITS = "DCHS"
SEATS = 4
HAND_SIZE = 13
DECK_SIZE = 52
MAX_CARD_TEXT = 1_000

# Keyboards follow a suit sign with a variation selector, which is dropped.
_SUIT_SIGNS = str.maketrans("♦♢♣♧♥♡♠♤", "DDCCHHSS", "\ufe0e\ufe0f")
_CARD = re.compile(r"(10|[2-9TJQKA])([DCHS])")


def parse_cards(text: str) -> tuple[str, ...]:
    """Cards as people type them (`10h`, `TH`, `10♥`, with spaces or commas), in the order given."""
    if len(text) > MAX_CARD_TEXT:
        raise InvalidMoveError(f"{len(text):,} characters are too many for a list of cards")
    cards: list[str] = []
    for word in re.findall(r"[^\s,;]+", unicodedata.normalize("NFKC", text)):
        plain = word.upper().translate(_SUIT_SIGNS)
        if _CARD.sub("", plain):
            raise InvalidMoveError(f"{word!r} is not a card: write a rank, then a suit, as in 3D, 10H or AS")
        for rank, suit in _CARD.findall(plain):
            card = rank.replace("T", "10") + suit
            if card in cards:
                raise InvalidMoveError(f"{card} is named twice")
            cards.append(card)
    return tuple(cards)


def card_id(card: str, suits: str) -> int:
    """A card's place in the deck from low to high, when the suits rank in the order `suits`."""
    return RANKS.index(card[:-1]) * 4 + suits.index(card[-1])


def to_bits(cards: Iterable[str], suits: str) -> int:
    return sum(1 << card_id(card, suits) for card in cards)


def from_bits(bits: int, suits: str) -> tuple[str, ...]:
    """The cards of a bitboard, from low to high."""
    cards = []
    bits = int(bits)
    while bits:
        rank, suit = divmod((bits & -bits).bit_length() - 1, 4)
        cards.append(RANKS[rank] + suits[suit])
        bits &= bits - 1
    return tuple(cards)
