"""Cards as text, such as `10H`, and as the bits that the engine uses."""

from collections.abc import Iterable

RANKS = ("3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2")
SUITS = "DCHS"
SEATS = 4
HAND_SIZE = 13  # unless the rules deal more
LARGEST_HAND = 18  # 17 and the spare card
DECK_SIZE = 52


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
