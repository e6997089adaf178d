"""A `Rules` value as the record of numbers that the kernels read."""

import functools

import numpy as np

from big2.cards import HAND_SIZE, RANKS
from big2.engine.jit import Structs
from big2.rules import CHOICES, Rules

BY_TOP_CARD, BY_SUIT, BY_RANKS, NO_FLUSHES = map(
    CHOICES["flushes"].index, ("top-card", "suit", "ranks", "none")
)

# A run is its five ranks, then the rank whose suit decides between two such runs.
_PLAIN_RUNS = [(RANKS[low : low + 5], RANKS[low + 4]) for low in range(8)]
_ACE_TO_FIVE = ("A", "2", "3", "4", "5")
_TWO_TO_SIX = ("2", "3", "4", "5", "6")
RUNS = {
    "two-high": [*_PLAIN_RUNS, (RANKS[-5:], "2")],
    "no-two": _PLAIN_RUNS,
    "ace-low": [(_ACE_TO_FIVE, "5"), (_TWO_TO_SIX, "6"), *_PLAIN_RUNS],
    "taiwan": [(_ACE_TO_FIVE, "5"), *_PLAIN_RUNS, (_TWO_TO_SIX, "2")],
    "hong-kong": [*_PLAIN_RUNS, (_TWO_TO_SIX, "2"), (_ACE_TO_FIVE, "2")],
}
_MAX_RUNS = max(map(len, RUNS.values()))

RULEBOOK = np.dtype(
    [
        ("deal_opens", np.bool_),
        ("triples", np.bool_),
        ("four_cards", np.bool_),
        ("same_kind", np.bool_),
        ("bombs", np.bool_),
        ("pass_locks", np.bool_),
        ("twos_double", np.bool_),
        ("flushes", np.int64),
        ("runs", np.int64),
        ("run_ranks", np.int64, _MAX_RUNS),  # rank sets, from the lowest run to the highest
        ("run_decider", np.int64, _MAX_RUNS),
        ("penalty", np.int64, HAND_SIZE + 1),  # by cards left
    ],
    align=True,
)


@functools.cache
def rulebook(rules: Rules) -> Structs:
    """An array of one record, which Numba takes from Python faster than the record itself."""
    book = np.zeros(1, RULEBOOK)
    for switch in ("triples", "four_cards", "same_kind", "bombs", "pass_locks"):
        book[switch] = getattr(rules, switch)
    book["deal_opens"] = rules.opening == "single"
    book["twos_double"] = rules.scoring == "taiwan"
    book["flushes"] = CHOICES["flushes"].index(rules.flushes)
    book["runs"] = len(RUNS[rules.straights])
    for place, (ranks, decider) in enumerate(RUNS[rules.straights]):
        book["run_ranks"][0, place] = sum(1 << 4 * RANKS.index(rank) for rank in ranks)
        book["run_decider"][0, place] = RANKS.index(decider)
    book["penalty"] = np.arange(HAND_SIZE + 1)
    if rules.scoring != "cards":
        book["penalty"][0, 10:] *= 2
    if rules.scoring == "tiered":
        book["penalty"][0, HAND_SIZE] = 3 * HAND_SIZE
    return book


def worst_penalty(rules: Rules) -> int:
    """The most that one seat can lose in a game."""
    book = rulebook(rules)[0]
    return int(book["penalty"][HAND_SIZE]) * (2**4 if book["twos_double"] else 1)
