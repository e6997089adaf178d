"""A `Rules` value as the struct of numbers that the kernels read."""

import functools

import numpy as np

from big2.cards import LARGEST_HAND, RANKS
from big2.engine.jit import Structs
from big2.rules.penalties import penalties_of
from big2.rules.switches import CHOICES, SWITCHES, Rules, has_spare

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
        ("bombs_double", np.bool_),  # bombs left in a hand, and a bomb or a 2 as the last play
        ("last_twos_double", np.bool_),
        ("dragon", np.bool_),
        ("has_spare", np.bool_),
        ("last_card_highest", np.bool_),
        ("last_card_pays", np.bool_),
        ("pairwise", np.bool_),
        ("players", np.int64),
        ("hand_size", np.int64),
        ("flushes", np.int64),
        ("runs", np.int64),
        ("run_ranks", np.int64, _MAX_RUNS),  # rank sets, from the lowest run to the highest
        ("run_decider", np.int64, _MAX_RUNS),
        ("penalty", np.int64, LARGEST_HAND + 1),  # by cards left
    ],
    align=True,
)


@functools.cache
def rulebook(rules: Rules) -> Structs:
    """An array of one struct, which Numba takes from Python faster than the struct itself."""
    book, penalties = np.zeros(1, RULEBOOK), penalties_of(rules)
    for switch in SWITCHES:
        if switch in (RULEBOOK.names or ()):  # a named value goes by its place among the choices
            value = getattr(rules, switch)
            book[switch] = CHOICES[switch].index(value) if isinstance(value, str) else value
    book["has_spare"] = has_spare(rules)
    book["deal_opens"] = rules.opening == "single"
    book["penalty"][0, : len(penalties.ladder)] = penalties.ladder
    for doubling in ("twos_double", "bombs_double", "last_twos_double"):
        book[doubling] = getattr(penalties, doubling)
    book["last_card_highest"] = rules.last_card == "highest"
    book["last_card_pays"] = rules.last_card == "pays"
    book["pairwise"] = rules.settlement == "pairwise"
    book["runs"] = len(RUNS[rules.straights])
    for place, (ranks, decider) in enumerate(RUNS[rules.straights]):
        book["run_ranks"][0, place] = sum(1 << 4 * RANKS.index(rank) for rank in ranks)
        book["run_decider"][0, place] = RANKS.index(decider)
    return book


def worst_penalty(rules: Rules) -> int:
    """No seat can lose more in a game, once the last-card rule and the settlement are applied."""
    book = rulebook(rules)[0]
    whole_hand, other_losers = int(book["penalty"].max()), rules.players - 2
    all_twos = 2**4 if book["twos_double"] else 1
    both_bombs, last_play = (4, 2) if book["bombs_double"] else (1, 1)
    # A whole hand with the four 2s and a straight flush, when the winner goes out with a bomb.
    worst = whole_hand * max(all_twos * both_bombs * last_play, 2**4 if book["last_twos_double"] else 1)
    payees = rules.players - 1 if book["pairwise"] else 1
    # A pairwise settlement gives back the other losers' penalties, which are for one card at the least.
    loss = payees * worst - (other_losers * last_play if book["pairwise"] else 0)
    if book["last_card_pays"]:
        # Paying for whole hands all round. The last play is a single, which doubles only if it is a 2.
        for_all = whole_hand * both_bombs * (all_twos + last_play * other_losers)
        for_all *= 2 if book["last_twos_double"] else 1
        loss = max(loss, payees * for_all)
    return loss
