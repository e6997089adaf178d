"""A `Rules` value as the struct of numbers that the kernels read."""

import functools

import numpy as np

from big2.cards import HAND_SIZE, RANKS
from big2.engine.jit import Structs
from big2.rules.switches import CHOICES, Rules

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
# By scoring: from how many cards left each multiple applies.
_MULTIPLES: dict[str, dict[int, int]] = {
    "cards": {},
    "tiered": {10: 2, 13: 3},
    "taiwan": {10: 2},
    "hong-kong": {8: 2, 10: 3, 13: 4},
    "taiwan-online": {10: 2},
}

RULEBOOK = np.dtype(
    [
        ("deal_opens", np.bool_),
        ("triples", np.bool_),
        ("four_cards", np.bool_),
        ("same_kind", np.bool_),
        ("bombs", np.bool_),
        ("pass_locks", np.bool_),
        ("twos_double", np.bool_),
        ("bombs_double", np.bool_),  # bombs left in a hand, and a bomb or a 2 as the last play
        ("last_card_highest", np.bool_),
        ("last_card_pays", np.bool_),
        ("pairwise", np.bool_),
        ("players", np.int64),
        ("hand_size", np.int64),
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
    """An array of one struct, which Numba takes from Python faster than the struct itself."""
    book = np.zeros(1, RULEBOOK)
    for switch in ("triples", "four_cards", "same_kind", "bombs", "pass_locks", "players"):
        book[switch] = getattr(rules, switch)
    book["hand_size"] = HAND_SIZE
    book["deal_opens"] = rules.opening == "single"
    book["twos_double"] = rules.scoring in ("taiwan", "taiwan-online")
    book["bombs_double"] = rules.scoring == "taiwan-online"
    book["last_card_highest"] = rules.last_card == "highest"
    book["last_card_pays"] = rules.last_card == "pays"
    book["pairwise"] = rules.settlement == "pairwise"
    book["flushes"] = CHOICES["flushes"].index(rules.flushes)
    book["runs"] = len(RUNS[rules.straights])
    for place, (ranks, decider) in enumerate(RUNS[rules.straights]):
        book["run_ranks"][0, place] = sum(1 << 4 * RANKS.index(rank) for rank in ranks)
        book["run_decider"][0, place] = RANKS.index(decider)
    book["penalty"] = np.arange(HAND_SIZE + 1)
    for cards, multiple in _MULTIPLES[rules.scoring].items():
        book["penalty"][0, cards:] = multiple * np.arange(cards, HAND_SIZE + 1)
    return book


def worst_penalty(rules: Rules) -> int:
    """The most that one seat can lose in a game, once the last-card rule and the settlement are applied."""
    book = rulebook(rules)[0]
    whole_hand, other_losers = int(book["penalty"][HAND_SIZE]), rules.players - 2
    all_twos = 2**4 if book["twos_double"] else 1
    both_bombs, last_play = (4, 2) if book["bombs_double"] else (1, 1)
    # A whole hand with the four 2s and a straight flush, when the winner goes out with a bomb.
    worst = whole_hand * all_twos * both_bombs * last_play
    payees = rules.players - 1 if book["pairwise"] else 1
    # A pairwise settlement gives back the other losers' penalties, which are for one card at the least.
    loss = payees * worst - (other_losers * last_play if book["pairwise"] else 0)
    if book["last_card_pays"]:
        # Paying for whole hands all round. The last play is a single, which doubles only if it is a 2.
        for_all = whole_hand * both_bombs * (all_twos + last_play * other_losers)
        loss = max(loss, payees * for_all)
    return loss
