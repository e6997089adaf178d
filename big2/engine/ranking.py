"""Which combination a set of cards is, and which combination beats which.

A combination's *key* is its kind in the high bits and its strength within the kind in the low bits.
"""

import numpy as np

from big2.cards import DECK_SIZE
from big2.engine.bits import count, highest, lowest, of_rank, of_suit, ranks_with
from big2.engine.jit import Struct, subroutine
from big2.engine.rulebook import BY_SUIT, BY_TOP_CARD, NO_FLUSHES

KINDS = (
    "pass",
    "single",
    "pair",
    "triple",
    "two pair",
    "four of a kind",
    "straight",
    "flush",
    "full house",
    "four with a kicker",
    "straight flush",
)
PASS, SINGLE, PAIR, TRIPLE, TWO_PAIR, FOUR, STRAIGHT, FLUSH, FULL_HOUSE, FOUR_AND_KICKER, STRAIGHT_FLUSH = (
    range(len(KINDS))
)
SIZE_OF_KIND = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5, 5, 5])
MAX_PLAY_SIZE = 5
NO_COMBINATION = -1
KIND_SHIFT = DECK_SIZE


@subroutine
def make_key(kind: int, strength: int) -> int:
    return kind << KIND_SHIFT | strength


@subroutine
def kind_of(key: int) -> int:
    return key >> KIND_SHIFT


@subroutine
def run_place(ranks: int, rules: Struct) -> int:
    """The place of a rank set in the order of straights, or -1."""
    for place in range(rules.runs):
        if rules.run_ranks[place] == ranks:
            return place
    return -1


@subroutine
def run_strength(cards: int, place: int, rules: Struct) -> int:
    deciding_card = highest(of_rank(cards, rules.run_decider[place]))
    return place * 4 + deciding_card % 4


@subroutine
def flush_strength(cards: int, rules: Struct) -> int:
    if rules.flushes == BY_TOP_CARD:
        return highest(cards)
    suit = lowest(cards) % 4
    ranks = cards >> suit  # as numbers, rank sets compare from the top rank down
    if rules.flushes == BY_SUIT:
        return suit << (DECK_SIZE - 2) | ranks
    return ranks << 2 | suit


@subroutine
def _classify_five(cards: int, ranks: int, rules: Struct) -> int:
    if count(ranks) == 2:
        four = ranks_with(cards, 4)
        if not four:
            return make_key(FULL_HOUSE, highest(ranks_with(cards, 3)))
        return NO_COMBINATION if rules.four_cards else make_key(FOUR_AND_KICKER, highest(four))
    suited = of_suit(cards, lowest(cards) % 4) == cards
    place = run_place(ranks, rules)
    if place >= 0:
        return make_key(STRAIGHT_FLUSH if suited else STRAIGHT, run_strength(cards, place, rules))
    if suited and rules.flushes != NO_FLUSHES:
        return make_key(FLUSH, flush_strength(cards, rules))
    return NO_COMBINATION


@subroutine
def classify(cards: int, rules: Struct) -> int:
    """The key of `cards`, or NO_COMBINATION. No cards are a pass, whose key is 0."""
    size = count(cards)
    if size <= 1:
        return make_key(SINGLE, highest(cards)) if size else 0
    ranks = ranks_with(cards, 1)
    if size == 5:
        return _classify_five(cards, ranks, rules)
    one_rank = count(ranks) == 1
    if size == 2 and one_rank:
        return make_key(PAIR, highest(cards))
    if size == 3 and one_rank and rules.triples:
        return make_key(TRIPLE, highest(cards))
    if size == 4 and rules.four_cards and ranks_with(cards, 2) == ranks:
        return make_key(FOUR if one_rank else TWO_PAIR, highest(cards))
    return NO_COMBINATION


@subroutine
def is_bomb_kind(kind: int) -> bool:
    """Four of a kind, in either form, or a straight flush."""
    return kind == FOUR or kind >= FOUR_AND_KICKER


@subroutine
def is_bomb(kind: int, rules: Struct) -> bool:
    return bool(rules.bombs) and is_bomb_kind(kind)


@subroutine
def beats(key: int, other_key: int, rules: Struct) -> bool:
    kind, other = kind_of(key), kind_of(other_key)
    if is_bomb(kind, rules) != is_bomb(other, rules):
        return is_bomb(kind, rules)
    if kind != other and not is_bomb(kind, rules):
        return not rules.same_kind and SIZE_OF_KIND[kind] == SIZE_OF_KIND[other] and kind > other
    return key > other_key


@subroutine
def main_rank(cards: int) -> int:
    """The rank that a play is called by: that of its three or four, or else of its highest card."""
    return highest(ranks_with(cards, 3) or cards) // 4
