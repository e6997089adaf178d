"""Plans in cards: how the rest of a hand splits into plays."""

import numpy as np

from big2.cards import HAND_SIZE, to_bits
from big2.engine.actions import NO_ACTION
from big2.engine.bits import DECK, cards_in, slots_of
from big2.engine.combinations import MAX_MOVES
from big2.engine.jit import Ints, Structs, kernel
from big2.engine.ranking import classify, kind_of
from big2.engine.rulebook import rulebook
from big2.engine.turns import all_played
from big2.game import View, batch_of_views
from big2.moves import Move, move_of
from big2.observations import plans
from big2.observations.threats import THREATS, find_threats


def plan_for(view: View, move: Move, aim: int = plans.SHORTEST) -> tuple[Move, ...]:
    """The plays that empty the hand after `move`, from the lowest cards up. The move features describe these.

    `aim` is SHORTEST, STRONGEST or SAFEST. The safest plan comes in the order to play it in: first all that
    nobody can beat. The plays have no action id, since that depends on when they are made.
    """
    views, rules = batch_of_views(view), view.rules
    hand = int(views.hands[0])
    rest = hand & ~to_bits(move.cards, rules.suits)
    # Made here, since a kernel would free its own arrays while their elements were still in use.
    spaces = np.empty(1, THREATS), np.zeros(1, plans.PLANNER)
    plays = _split(rest, hand, view.seat, views.tables, rulebook(rules), aim, *spaces).tolist()
    plays = sorted(plays, key=lambda play: play[2] > 0) if aim == plans.SAFEST else plays[::-1]
    return tuple(move_of(cards, kind, NO_ACTION, rules) for cards, kind, _ in plays)


@kernel
def _split(
    rest: int,
    hand: int,
    seat: int,
    tables: Structs,
    book: Structs,
    aim: int,
    threat_space: Structs,
    plan_space: Structs,
) -> Ints:
    """The cards, the kind and the risk of each play, from the highest card down."""
    rules, table = book[0], tables[0]
    threats, planner, slots = threat_space[0], plan_space[0], slots_of(rest, hand)
    find_threats(DECK ^ hand ^ all_played(table), seat, table, rules, threats)
    plans.list_plays(hand, threats, rules, np.empty(MAX_MOVES, np.int64), planner)
    plans.want(slots, planner)
    plans.make_plans(planner)
    plays, found = np.empty((HAND_SIZE, 3), np.int64), 0
    while slots:
        play = plans.highest_play(slots, aim, planner)
        plays[found, 0] = cards = cards_in(play, hand)
        plays[found, 1] = kind_of(classify(cards, rules))
        plays[found, 2] = planner.risk[play]
        slots, found = slots ^ play, found + 1
    return plays[:found]
