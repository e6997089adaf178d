"""Plans: the cheapest way to split what is left of a hand into plays.

A subset of the hand is 13 bits, one for each slot. Its best plan is one of the plays that hold its highest
card, with the best plan of the rest. Only the few hundred subsets that this reaches are solved.
"""

import numpy as np

from big2.cards import HAND_SIZE
from big2.engine.bits import highest, slots_of
from big2.engine.combinations import MAX_MOVES, add_combinations
from big2.engine.jit import Ints, Struct, subroutine
from big2.engine.ranking import MAX_PLAY_SIZE
from big2.observations.threats import risk_of

# What a plan minimises: its plays; its risk, where a safe play counts as a gain; its beatable plays.
SHORTEST, STRONGEST, SAFEST = range(3)
_PLAY_COST = 2048  # more than all the risk in a hand, so risk only breaks ties
_BREAK_EVEN_RISK = 25  # below this, a play is likelier to win the lead than to cost it

_SUBSETS = 1 << HAND_SIZE
_NO_PLAN = 2**30
PLANNER = np.dtype(
    [
        ("plays", np.uint16, (HAND_SIZE, MAX_MOVES)),  # the slots of each play, listed by its highest slot
        ("play_counts", np.int64, HAND_SIZE),
        ("risk", np.int8, _SUBSETS),  # of a play, by its slots
        ("wanted", np.int64, _SUBSETS // 64),  # a bit for each subset that awaits a plan
        ("order", np.uint16, _SUBSETS),
        # By subset and aim: the plan's cost, and below it the slots of its highest play.
        ("best", np.int32, (_SUBSETS, 3)),
    ],
    align=True,
)


@subroutine
def list_plays(hand: int, threats: Struct, rules: Struct, scratch: Ints, planner: Struct) -> None:
    """Note every play in `hand` and its risk."""
    n = 0
    for size in range(1, MAX_PLAY_SIZE + 1):
        n = add_combinations(hand, size, rules, scratch, n)
    for top in range(HAND_SIZE):
        planner.play_counts[top] = 0
    for play in range(n):
        slots = slots_of(scratch[play], hand)
        top = highest(slots)
        planner.risk[slots] = risk_of(scratch[play], threats, rules)
        planner.plays[top, planner.play_counts[top]] = slots
        planner.play_counts[top] += 1


@subroutine
def want(subset: int, planner: Struct, really: bool = True) -> None:
    """Ask for the plans of a subset. `really` spares the caller a branch that cannot be predicted."""
    planner.wanted[subset >> 6] |= int(really) << (subset & 63)


@subroutine
def _list_subsets(planner: Struct) -> int:
    """Write the wanted subsets and all that they lead to in `order`, largest first. Returns how many."""
    n = 0
    for word in range(len(planner.wanted) - 1, -1, -1):
        while planner.wanted[word]:
            subset = word << 6 | highest(planner.wanted[word])
            planner.wanted[word] ^= 1 << (subset & 63)
            if subset:
                planner.order[n] = subset
                n += 1
                top = highest(subset)
                for play in range(planner.play_counts[top]):
                    slots = planner.plays[top, play]
                    want(subset & ~slots, planner, subset & slots == slots)
    return n


@subroutine
def _extend(plan: int, cost: int, slots: int) -> int:
    return (plan & -_SUBSETS) + (cost << HAND_SIZE) + slots


@subroutine
def make_plans(planner: Struct) -> None:
    """Find the best plan of each aim for every wanted subset."""
    best = planner.best
    for index in range(_list_subsets(planner) - 1, -1, -1):
        subset = planner.order[index]
        top = highest(subset)
        shortest = strongest = safest = _NO_PLAN
        for play in range(planner.play_counts[top]):
            slots = planner.plays[top, play]
            if subset & slots == slots:
                rest, risk = subset ^ slots, planner.risk[slots]
                shortest = min(shortest, _extend(best[rest, SHORTEST], _PLAY_COST + risk, slots))
                strongest = min(strongest, _extend(best[rest, STRONGEST], risk - _BREAK_EVEN_RISK, slots))
                safest = min(safest, _extend(best[rest, SAFEST], risk > 0, slots))
        best[subset, SHORTEST], best[subset, STRONGEST], best[subset, SAFEST] = shortest, strongest, safest


@subroutine
def fewest_plays(subset: int, planner: Struct) -> int:
    return int(planner.best[subset, SHORTEST] >> HAND_SIZE) // _PLAY_COST


@subroutine
def fewest_beatable(subset: int, planner: Struct) -> int:
    return int(planner.best[subset, SAFEST] >> HAND_SIZE)


@subroutine
def highest_play(subset: int, aim: int, planner: Struct) -> int:
    """The slots of the play that holds the highest card, in the best plan for `subset`."""
    return int(planner.best[subset, aim] & (_SUBSETS - 1))
