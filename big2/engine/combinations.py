"""Listing the combinations in a hand. Each `add_` function appends to `out[:n]` and returns the new n."""

import numpy as np

from big2.engine.bits import EVERY_RANK, cards_in, count, lowest, of_rank, of_suit, ranks_with
from big2.engine.jit import Ints, Struct, subroutine
from big2.engine.ranking import run_place
from big2.engine.rulebook import NO_FLUSHES

MAX_MOVES = 2048  # room for the moves of any hand: 18 cards with a whole suit have fewer than 1,500


def _packed_subsets(size: int, suits: int) -> int:
    """The subsets of `size` of one rank's `suits`, a nibble each, with the highest in the lowest nibble."""
    subsets = [part for part in range(0xF, 0, -1) if part & suits == part and part.bit_count() == size]
    return sum(subset << 4 * place for place, subset in enumerate(subsets))


_SUBSETS = np.array([[_packed_subsets(size, suits) for suits in range(16)] for size in range(4)], np.int64)


@subroutine
def _add_sets(hand: int, size: int, base: int, out: Ints, n: int) -> int:
    """`base` with each set of `size` cards of one rank."""
    ranks = ranks_with(hand, size)
    while ranks:
        subsets = _SUBSETS[size, hand >> lowest(ranks) & 0xF]
        while subsets:
            out[n] = base | (subsets & 0xF) << lowest(ranks)
            n += 1
            subsets >>= 4
        ranks &= ranks - 1
    return n


@subroutine
def add_singles(hand: int, base: int, out: Ints, n: int) -> int:
    while hand:
        out[n] = base | (hand & -hand)
        n += 1
        hand &= hand - 1
    return n


@subroutine
def _add_sets_with_pair(hand: int, size: int, out: Ints, n: int) -> int:
    """Two pairs (`size` 2) or full houses (`size` 3)."""
    ranks = ranks_with(hand, size)
    while ranks:
        cards, subsets = of_rank(hand, lowest(ranks) // 4), _SUBSETS[size, hand >> lowest(ranks) & 0xF]
        # A second pair comes from below the first, so that no two pair is listed twice.
        others = hand & ((ranks & -ranks) - 1) if size == 2 else hand ^ cards
        while subsets:
            n = _add_sets(others, 2, (subsets & 0xF) << lowest(ranks), out, n)
            subsets >>= 4
        ranks &= ranks - 1
    return n


@subroutine
def _add_fours(hand: int, rules: Struct, out: Ints, n: int) -> int:
    """Four of a kind, in whichever form the rules have it."""
    ranks = ranks_with(hand, 4)
    while ranks:
        four = of_rank(hand, lowest(ranks) // 4)
        if rules.four_cards:
            out[n] = four
            n += 1
        else:
            n = add_singles(hand ^ four, four, out, n)
        ranks &= ranks - 1
    return n


@subroutine
def _add_runs(hand: int, rules: Struct, out: Ints, n: int) -> int:
    """Straights and straight flushes."""
    held = ranks_with(hand, 1)
    for place in range(rules.runs):
        ranks = rules.run_ranks[place]
        if held & ranks != ranks:
            continue
        first = n
        out[n] = 0
        n += 1
        while ranks:  # each partial run takes this rank's lowest card, and is copied for its others
            cards = of_rank(hand, lowest(ranks) // 4)
            for partial in range(first, n):
                n = add_singles(cards & (cards - 1), out[partial], out, n)
                out[partial] |= cards & -cards
            ranks &= ranks - 1
    return n


@subroutine
def _add_flushes(hand: int, rules: Struct, out: Ints, n: int) -> int:
    for suit in range(4):
        cards = of_suit(hand, suit)
        if count(cards) < 5:
            continue
        subset, lowest_five = cards, cards_in(0b11111, cards)
        while subset >= lowest_five:
            if count(subset) == 5 and run_place(subset >> suit, rules) < 0:
                out[n] = subset
                n += 1
            subset = (subset - 1) & cards  # the next smaller subset of `cards`
    return n


@subroutine
def add_combinations(hand: int, size: int, rules: Struct, out: Ints, n: int) -> int:
    """Every combination of `size` cards."""
    if size == 1:
        return add_singles(hand, 0, out, n)
    if size == 2 or (size == 3 and rules.triples):
        return _add_sets(hand, size, 0, out, n)
    if size == (4 if rules.four_cards else 5):
        n = _add_fours(hand, rules, out, n)
    if size == 5 or (size == 4 and rules.four_cards):
        n = _add_sets_with_pair(hand, size - 2, out, n)
    if size == 5:
        n = _add_runs(hand, rules, out, n)
        if rules.flushes != NO_FLUSHES:
            n = _add_flushes(hand, rules, out, n)
    return n


@subroutine
def add_larger_combinations(hand: int, rules: Struct, out: Ints, n: int) -> int:
    """Every combination of two cards or more, by size."""
    if ranks_with(hand, 2):
        n = add_combinations(hand, 2, rules, out, n)
        n = add_combinations(hand, 3, rules, out, n)
        n = add_combinations(hand, 4, rules, out, n)
    return add_combinations(hand, 5, rules, out, n) if count(hand) >= 5 else n


@subroutine
def add_bombs(hand: int, listed_size: int, rules: Struct, out: Ints, n: int) -> int:
    """Every bomb that is not of `listed_size` cards."""
    if listed_size != (4 if rules.four_cards else 5):
        n = _add_fours(hand, rules, out, n)
    if listed_size != 5:
        for suit in range(4):
            ranks = hand >> suit & EVERY_RANK
            for place in range(rules.runs if count(ranks) >= 5 else 0):
                if ranks & rules.run_ranks[place] == rules.run_ranks[place]:
                    out[n] = rules.run_ranks[place] << suit
                    n += 1
    return n
