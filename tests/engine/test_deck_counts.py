"""The combinations in the whole deck, against totals worked out by hand."""

from math import comb

import numpy as np
import pytest

from big2.engine.bits import DECK
from big2.engine.combinations import add_combinations
from big2.engine.jit import kernel
from big2.engine.ranking import KINDS, NO_COMBINATION, classify, kind_of
from big2.engine.rulebook import rulebook
from big2.rules import PRESETS, Rules

SETS = {"single": 52, "pair": 13 * 6, "full house": 13 * 4 * 12 * 6}
TRIPLES = {"triple": 13 * 4}
FOUR_CARDS = {"two pair": comb(13, 2) * 6 * 6, "four of a kind": 13}
KICKERS = {"four with a kicker": 13 * 48}


def straights(runs):
    return {"straight": runs * (4**5 - 4), "straight flush": runs * 4}


def flushes(runs):
    return {"flush": 4 * (comb(13, 5) - runs)}


@kernel
def recognised(book, counts):
    """Every set of one to five cards that is a play, in numerical order within each size."""
    found = []
    for size in range(1, 6):
        cards = (1 << size) - 1
        while cards <= DECK:
            key = classify(cards, book[0])
            if key != NO_COMBINATION:
                counts[kind_of(key)] += 1
                found.append(cards)
            carried = cards + (cards & -cards)  # Gosper's step to the next set of this size
            cards = carried | ((cards ^ carried) >> 2) // (cards & -cards)
    return np.array(found)


@kernel
def listed(book):
    out, n = np.empty(100_000, np.int64), 0
    for size in range(1, 6):
        n = add_combinations(DECK, size, book[0], out, n)
    return out[:n]


@pytest.mark.parametrize(
    ("rules", "totals"),
    [
        (PRESETS["classic"], SETS | TRIPLES | FOUR_CARDS | straights(9) | flushes(9)),
        (PRESETS["standard"], SETS | TRIPLES | KICKERS | straights(10) | flushes(10)),
        (PRESETS["taiwan"], SETS | KICKERS | straights(10)),
        (Rules(straights="no-two"), SETS | TRIPLES | FOUR_CARDS | straights(8) | flushes(8)),
    ],
    ids=["classic", "standard", "taiwan", "no-two"],
)
def test_the_engine_recognises_and_lists_each_combination_once(rules, totals):
    counts = np.zeros(len(KINDS), np.int64)
    plays = recognised(rulebook(rules), counts)
    assert {kind: count for kind, count in zip(KINDS, counts, strict=True) if count} == totals
    assert np.array_equal(np.sort(listed(rulebook(rules))), np.sort(plays))
