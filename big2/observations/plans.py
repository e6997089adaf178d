"""Plans: the cheapest way to split what is left of a hand into plays.

A subset of the hand has a bit for each slot. Its best plan is one of the plays that hold its highest
card, with the best plan of the rest. Only the subsets that this reaches are solved, usually a few hundred.
"""

import threading

import numpy as np

from big2.cards import DECK_SIZE, LARGEST_HAND
from big2.engine.bits import DECK, cards_in, highest, slots_of
from big2.engine.combinations import MAX_MOVES, add_larger_combinations, add_singles
from big2.engine.jit import Struct, Structs, int64, subroutine
from big2.engine.ranking import classify
from big2.engine.turns import all_played
from big2.observations.threats import THREATS, find_threats, risk_of

# What a plan minimises: its plays; its risk, where a safe play counts as a gain; its beatable plays.
SHORTEST, STRONGEST, SAFEST = range(3)
_PLAY_COST = 2048  # more than all the risk in a hand, so risk only breaks ties
_BREAK_EVEN_RISK = 25  # below this, a play is likelier to win the lead than to cost it

_SUBSETS = 1 << LARGEST_HAND
_NO_PLAN = 2**62
# The richest hand known, of 18 cards with a whole suit, has a third as many. Past it, plans use singles.
_MOST_OPTIONS = 2**21
_PLANNER = np.dtype(
    [
        ("threats", THREATS),
        ("listed", np.int64, MAX_MOVES),  # the cards of each play
        ("plays", np.uint32, (LARGEST_HAND, MAX_MOVES)),  # the slots of each play, listed by its highest slot
        ("play_counts", np.int64, LARGEST_HAND),
        ("risk", np.int8, _SUBSETS),  # of a play, by its slots
        ("wanted", np.int64, _SUBSETS // 64),  # a bit for each subset that awaits a plan
        (
            "options",
            np.int64,
            _MOST_OPTIONS + _SUBSETS,
        ),  # a subset, and below it a play with its highest card
        # By subset and aim: the plan's cost, and below it the slots of its highest play.
        ("best", np.int64, (_SUBSETS, 4)),
    ],
    align=True,
)


_PLANNERS = threading.local()


def planning_space() -> Structs:
    """An array of one planner, which is this thread's own."""
    if not hasattr(_PLANNERS, "space"):
        _PLANNERS.space = np.zeros(1, _PLANNER)
    space: Structs = _PLANNERS.space
    return space


def last_plan(hand: int, rest: int, aim: int) -> list[tuple[int, int]]:
    """Each play's cards and risk, from the highest card down, in a plan that this thread has just made."""
    planner, plays = planning_space()[0], []
    slots = sum(1 << (hand & (1 << card) - 1).bit_count() for card in range(DECK_SIZE) if rest >> card & 1)
    while slots:
        play = int(planner["best"][slots, aim]) & _SUBSETS - 1
        plays.append((cards_in(play, hand), int(planner["risk"][play])))
        slots ^= play
    return plays


@subroutine
def list_plays(seat: int, hand: int, table: Struct, rules: Struct, planner: Struct) -> None:
    """Note every play in `hand` and its risk."""
    threats, scratch = planner.threats, planner.listed
    find_threats(DECK ^ hand ^ all_played(table), seat, table, rules, threats)
    n = add_larger_combinations(hand, rules, scratch, add_singles(hand, 0, scratch, 0))
    for top in range(LARGEST_HAND):
        planner.play_counts[top] = 0
    key = risk = 0
    for play in range(n):
        cards = scratch[play]
        slots, before, key = slots_of(cards, hand), key, classify(cards, rules)
        if key != before:  # plays that are as strong mostly come together
            risk = risk_of(cards, key, threats, rules)
        top = highest(slots)
        planner.risk[slots] = risk
        planner.plays[top, planner.play_counts[top]] = slots
        planner.play_counts[top] += 1


@subroutine
def want(subset: int, planner: Struct, really: bool) -> None:
    """Ask for the plans of a subset. `really` spares the caller a branch that cannot be predicted."""
    planner.wanted[np.uint64(subset >> 6)] |= int(really) << (subset & 63)


@subroutine
def _list_options(whole_hand: int, planner: Struct) -> int:
    """List the options of the wanted subsets and all that they lead to, largest first. Returns how many."""
    n = 0
    for word in range(whole_hand >> 6, -1, -1):
        while planner.wanted[word] & ~int(word == 0):  # the empty subset needs no plan
            subset = word << 6 | highest(planner.wanted[word])
            planner.wanted[word] ^= 1 << (subset & 63)
            top, best = np.uint64(highest(subset)), planner.best[np.uint64(subset)]
            best[SHORTEST] = best[STRONGEST] = best[SAFEST] = _NO_PLAN
            for play in range(planner.play_counts[top] if n < _MOST_OPTIONS - MAX_MOVES else 1):
                slots = int64(planner.plays[top, play])
                planner.options[np.uint64(n)], fits = subset << LARGEST_HAND | slots, subset & slots == slots
                want(subset & ~slots, planner, fits)
                n += fits
    return n


@subroutine
def _better(plan: int, rest: int, cost: int, slots: int) -> int:
    """`plan`, or if that is cheaper the plan `rest` with one more play."""
    other = (rest & -_SUBSETS) + (cost << LARGEST_HAND) + slots
    return other if other < plan else plan


@subroutine
def make_plans(whole_hand: int, planner: Struct) -> None:
    """Find the best plan of each aim for every wanted subset, from the smallest up."""
    for index in range(_list_options(whole_hand, planner) - 1, -1, -1):
        option = int64(planner.options[np.uint64(index)])
        subset, slots = option >> LARGEST_HAND, option & _SUBSETS - 1
        best, rest, risk = planner.best[subset], planner.best[subset ^ slots], int64(planner.risk[slots])
        best[SHORTEST] = _better(best[SHORTEST], rest[SHORTEST], _PLAY_COST + risk, slots)
        best[STRONGEST] = _better(best[STRONGEST], rest[STRONGEST], risk - _BREAK_EVEN_RISK, slots)
        best[SAFEST] = _better(best[SAFEST], rest[SAFEST], int(risk > 0), slots)


@subroutine
def fewest_plays(subset: int, planner: Struct) -> int:
    return int(planner.best[subset, SHORTEST] >> LARGEST_HAND) // _PLAY_COST


@subroutine
def fewest_beatable(subset: int, planner: Struct) -> int:
    return int(planner.best[subset, SAFEST] >> LARGEST_HAND)


@subroutine
def highest_play(subset: int, aim: int, planner: Struct) -> int:
    """The slots of the play that holds the highest card, in the best plan for `subset`."""
    return int(planner.best[subset, aim] & (_SUBSETS - 1))
