"""Plans: the cheapest way to split each subset of a hand into plays."""

import numpy as np

from big2.cards import HAND_SIZE
from big2.engine.actions import NUM_ACTIONS
from big2.engine.bits import count, highest, slots_of
from big2.engine.combinations import add_combinations
from big2.engine.jit import Ints, Record, subroutine
from big2.engine.ranking import MAX_PLAY_SIZE
from big2.observations.threats import risk_of

# What a plan minimises: its plays; its risk, where a safe play counts as a gain; its beatable plays.
SHORTEST, STRONGEST, SAFEST = range(3)
_PLAY_COST = 2048  # more than all the risk in a hand, so risk only breaks ties
_BREAK_EVEN_RISK = 25  # below this, a play is likelier to win the lead than to cost it

_SUBSETS = 1 << HAND_SIZE
PLANNER = np.dtype(
    [
        ("plays", np.int64),
        ("slots", np.int16, NUM_ACTIONS),  # of each play in the hand, ordered by its highest slot
        ("risk", np.int8, _SUBSETS),  # of a play, by its slots
        # By aim and subset of slots: the plan's cost, and below it the slots of its highest play.
        ("best", np.int32, (3, _SUBSETS)),
    ],
    align=True,
)


@subroutine
def list_plays(hand: int, threats: Record, rules: Record, scratch: Ints, planner: Record) -> None:
    """Note every play in `hand` and its risk."""
    n = 0
    for size in range(1, MAX_PLAY_SIZE + 1):
        n = add_combinations(hand, size, rules, scratch, n)
    planner.plays = n
    for play in range(n):
        slots, place = slots_of(scratch[play], hand), play
        planner.risk[slots] = risk_of(scratch[play], threats, rules)
        while place and planner.slots[place - 1] > slots:
            planner.slots[place] = planner.slots[place - 1]
            place -= 1
        planner.slots[place] = slots


@subroutine
def _cost(risk: int, aim: int) -> int:
    if aim == SHORTEST:
        return _PLAY_COST + risk
    return risk - _BREAK_EVEN_RISK if aim == STRONGEST else int(risk > 0)


@subroutine
def make_plans(aim: int, planner: Record) -> None:
    """Fill in the best plan of every subset: a play with its highest card, and the best plan of the rest."""
    best = planner.best[aim]
    best[0] = 0
    for play in range(planner.plays):
        slots = int(planner.slots[play])
        entry = _cost(planner.risk[slots], aim) << HAND_SIZE | slots
        if count(slots) == 1:  # sorts first among the plays with this highest card, and fits every subset
            for rest in range(np.uint64(slots)):
                best[np.uint64(slots) + np.uint64(rest)] = (best[rest] & -_SUBSETS) + entry
            continue
        free = rest = ((1 << highest(slots)) - 1) & ~slots
        while True:
            # Unsigned indices spare the test for a negative one, in the hottest loop of a rollout.
            whole = np.uint64(rest | slots)
            best[whole] = min(best[whole], (best[np.uint64(rest)] & -_SUBSETS) + entry)
            if not rest:
                break
            rest = (rest - 1) & free  # the next smaller subset of `free`


@subroutine
def plan_cost(slots: int, aim: int, planner: Record) -> int:
    return int(planner.best[aim, slots] >> HAND_SIZE)


@subroutine
def fewest_plays(slots: int, planner: Record) -> int:
    return plan_cost(slots, SHORTEST, planner) // _PLAY_COST


@subroutine
def highest_play(slots: int, aim: int, planner: Record) -> int:
    """The slots of the play that holds the highest card, in the best plan for `slots`."""
    return int(planner.best[aim, slots] & (_SUBSETS - 1))
