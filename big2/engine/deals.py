"""Seeded deals. Deal `number` of a seed depends on nothing else, not even on NumPy's version."""

import secrets
from typing import Any

import numpy as np

from big2.cards import DECK_SIZE, HAND_SIZE, SEATS
from big2.engine.bits import count
from big2.engine.jit import Ints, kernel, subroutine
from big2.errors import Big2Error

MAX_SEED = 2**63 - 1
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def check_seed(seed: int | None) -> int:
    """`seed` as a plain int, or a fresh one for None."""
    if seed is None:
        return secrets.randbelow(10**12)  # short enough to type again
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer) or not 0 <= seed <= MAX_SEED:
        raise Big2Error(f"a seed must be a whole number from 0 to {MAX_SEED}, not {seed!r:.200}")
    return int(seed)


@subroutine
def _scramble(state: Any) -> Any:
    """The output function of the SplitMix64 generator."""
    state = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ state >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state ^ state >> np.uint64(31)


@subroutine
def deal(seed: int, number: int, hands: Ints, game: int) -> None:
    """Give each card in turn to one of the free places in the four hands."""
    state = _scramble(_scramble(np.uint64(seed) + _GOLDEN_RATIO) + np.uint64(number))
    for seat in range(SEATS):
        hands[game, seat] = 0
    # The free places are numbered through the hands; seats 0, 1 and 2 own those below these ends.
    end0, end1, end2 = HAND_SIZE, 2 * HAND_SIZE, 3 * HAND_SIZE
    for card in range(DECK_SIZE):
        state += _GOLDEN_RATIO
        place = np.int64(_scramble(state) >> np.uint64(32)) * (DECK_SIZE - card) >> 32
        hands[game, (place >= end0) + (place >= end1) + (place >= end2)] |= 1 << card
        end0, end1, end2 = end0 - int(place < end0), end1 - int(place < end1), end2 - int(place < end2)


@subroutine
def share_out_last_hand(hands: Ints, game: int, hand_size: int) -> None:
    """Fill the first three hands from the fourth, by draws that the deal itself seeds."""
    state, rest = np.uint64(0), hands[game, SEATS - 1]
    for seat in range(SEATS - 1):
        state = _scramble(state + np.uint64(hands[game, seat]))
    while rest:
        state += _GOLDEN_RATIO
        place = np.int64(_scramble(state) >> np.uint64(32)) * count(rest) >> 32
        for seat in range(SEATS - 1):
            free = hand_size - count(hands[game, seat])
            hands[game, seat] |= (rest & -rest) * (0 <= place < free)
            place -= free
        rest &= rest - 1


@kernel
def seeded_deals(seed: int, first: int, how_many: int) -> Ints:
    """The hands (deals × 4) of deals `first`, `first + 1` … of `seed`."""
    hands = np.empty((how_many, SEATS), np.int64)
    for game in range(how_many):
        deal(seed, first + game, hands, game)
    return hands
