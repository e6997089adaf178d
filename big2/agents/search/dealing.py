"""Exact chances and draws for deals of the unseen cards, when some holdings are likelier than others.

An unseen card lies in one of three *places*. A *holding* is the cards of one rank in one place, as four bits.
A deal's weight is the product of the weights of its holdings. Only the places' sizes tie one rank to
another, so a sum over all deals takes one pass through the ranks, whose state is the room left in two places.

`allowed` has the cards that may lie in each place, and `sizes` how many do.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from big2.cards import DECK_SIZE, RANKS
from big2.engine.bits import count
from big2.engine.jit import Floats, Ints, kernel, subroutine

Doubles: TypeAlias = NDArray[np.float64]
PLACES = 3
HOLDINGS = 16
NUM_RANKS = len(RANKS)

# For each holding of unseen cards, every way to share it out: the holdings of the three places.
_SHARES = np.zeros((HOLDINGS, PLACES**4, PLACES), np.int64)
_SHARE_COUNTS = np.zeros(HOLDINGS, np.int64)
for _first in range(HOLDINGS):
    for _second in range(HOLDINGS):
        for _third in range(HOLDINGS):
            if _first + _second + _third == (_all := _first | _second | _third):
                _SHARES[_all, _SHARE_COUNTS[_all]] = _first, _second, _third
                _SHARE_COUNTS[_all] += 1
_CARDS_OF_HOLDING = (np.arange(HOLDINGS)[:, None] >> np.arange(4) & 1).astype(np.float32)


def card_chances(chances: Floats) -> Floats:
    """The chances of holdings as those of cards: views × places × 52."""
    by_card: Floats = np.einsum("vprh,hs->vprs", chances, _CARDS_OF_HOLDING)
    return by_card.reshape(-1, PLACES, DECK_SIZE)


@subroutine
def _weigh_shares(weights: Floats, allowed: Ints, rank: int, out: Doubles) -> int:
    """Write the weight of each way to share out one rank, and return that rank's unseen cards."""
    may0, may1, may2 = allowed[0] >> 4 * rank, allowed[1] >> 4 * rank, allowed[2] >> 4 * rank
    unseen = (may0 | may1 | may2) & 0xF
    for share in range(_SHARE_COUNTS[unseen]):
        first, second, third = _SHARES[unseen, share, 0], _SHARES[unseen, share, 1], _SHARES[unseen, share, 2]
        possible = not (first & ~may0 | second & ~may1 | third & ~may2)
        weight = np.float64(weights[0, rank, first]) * weights[1, rank, second] * weights[2, rank, third]
        out[share] = weight * possible
    return int(unseen)


@kernel
def _sum_deals(weights: Floats, allowed: Ints, sizes: Ints) -> tuple[Ints, Doubles, Doubles, Doubles]:
    """Four arrays by rank, for one view: the unseen cards, the weight of each way to share them out, those
    weights summed by how many cards the first two places take, and `below[rank, n0, n1]`, the weight of
    all deals of the lower ranks that give those places n0 and n1 cards.
    """
    unseen = np.empty(NUM_RANKS, np.int64)
    shares = np.empty((NUM_RANKS, PLACES**4))
    by_count = np.zeros((NUM_RANKS, 5, 5))
    below = np.zeros((NUM_RANKS + 1, sizes[0] + 1, sizes[1] + 1))
    below[0, 0, 0] = 1
    for rank in range(NUM_RANKS):
        cards = unseen[rank] = _weigh_shares(weights, allowed, rank, shares[rank])
        for share in range(_SHARE_COUNTS[cards]):
            taken0, taken1 = count(_SHARES[cards, share, 0]), count(_SHARES[cards, share, 1])
            by_count[rank, taken0, taken1] += shares[rank, share]
        for taken0 in range(count(cards) + 1):
            for taken1 in range(count(cards) + 1 - taken0):
                weight = by_count[rank, taken0, taken1]
                for had0 in range(sizes[0] + 1 - taken0):
                    for had1 in range(sizes[1] + 1 - taken1):
                        below[rank + 1, had0 + taken0, had1 + taken1] += weight * below[rank, had0, had1]
    return unseen, shares, by_count, below


@kernel
def holding_chances(weights: Floats, allowed: Ints, sizes: Ints) -> tuple[Floats, Doubles]:
    """Each holding's chance, shaped like `weights` (views × places × ranks × 16), and each view's total."""
    chances, totals = np.zeros_like(weights), np.empty(len(weights))
    rest = np.empty((5, 5))  # the weight of all other ranks, by this rank's counts
    for view in range(len(weights)):
        unseen, shares, by_count, below = _sum_deals(weights[view], allowed[view], sizes[view])
        size0, size1 = sizes[view, 0], sizes[view, 1]
        totals[view] = below[NUM_RANKS, size0, size1]
        above = np.zeros_like(below)  # of the ranks from this one up, by the room that they leave
        above[NUM_RANKS, size0, size1] = 1 / totals[view]
        for rank in range(NUM_RANKS - 1, -1, -1):
            cards = unseen[rank]
            for taken0 in range(count(cards) + 1):
                for taken1 in range(count(cards) + 1 - taken0):
                    weight, total = by_count[rank, taken0, taken1], 0.0
                    for left0 in range(size0 + 1 - taken0):
                        for left1 in range(size1 + 1 - taken1):
                            higher = above[rank + 1, left0 + taken0, left1 + taken1]
                            above[rank, left0, left1] += weight * higher
                            total += higher * below[rank, left0, left1]
                    rest[taken0, taken1] = total
            for share in range(_SHARE_COUNTS[cards]):
                taken0, taken1 = count(_SHARES[cards, share, 0]), count(_SHARES[cards, share, 1])
                chance = shares[rank, share] * rest[taken0, taken1]
                for place in range(PLACES):
                    chances[view, place, rank, _SHARES[cards, share, place]] += chance
    return chances, totals


@kernel
def draw_deals(weights: Floats, allowed: Ints, sizes: Ints, draws: Doubles) -> Ints:
    """Deals × places for one view, from the 2s down. `draws` (deals × ranks) are uniform in [0, 1)."""
    unseen, shares, _, below = _sum_deals(weights, allowed, sizes)
    deals = np.zeros((len(draws), PLACES), np.int64)
    for deal in range(len(draws)):
        room0, room1 = sizes[0], sizes[1]
        for rank in range(NUM_RANKS - 1, -1, -1):
            cards, chosen = unseen[rank], 0
            remaining = draws[deal, rank] * below[rank + 1, room0, room1]
            for share in range(_SHARE_COUNTS[cards]):
                left0 = room0 - count(_SHARES[cards, share, 0])
                left1 = room1 - count(_SHARES[cards, share, 1])
                weight = shares[rank, share] * below[rank, left0, left1] if min(left0, left1) >= 0 else 0.0
                if weight > 0:  # so rounding never lands on an impossible share
                    chosen = share
                    remaining -= weight
                    if remaining < 0:
                        break
            room0 -= count(_SHARES[cards, chosen, 0])
            room1 -= count(_SHARES[cards, chosen, 1])
            for place in range(PLACES):
                deals[deal, place] |= _SHARES[cards, chosen, place] << 4 * rank
    return deals
