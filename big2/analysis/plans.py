"""Plans in cards: how the rest of a hand splits into plays."""

import numpy as np

from big2.cards import to_bits
from big2.engine.actions import NO_ACTION
from big2.engine.ranking import PASS
from big2.engine.rulebook import rulebook
from big2.engine.verdicts import examine
from big2.engine.views import Choices
from big2.game import View, batch_of_views
from big2.moves import Move, move_of
from big2.observations import move_features, plans


def plan_for(view: View, move: Move, aim: int = plans.SHORTEST) -> tuple[Move, ...]:
    """The plays that empty the hand after `move`, from the lowest cards up. The move features describe these.

    `aim` is SHORTEST, STRONGEST or SAFEST. The safest plan comes in the order to play it in: first all that
    nobody can beat. The plays have no action id, since that depends on when they are made.
    """
    return plan_without(view, move.cards, aim)


def plan_without(view: View, gone: tuple[str, ...], aim: int = plans.SHORTEST) -> tuple[Move, ...]:
    """The same for the hand less any of its cards."""
    views, rules = batch_of_views(view), view.rules
    hand, cards = int(views.hands[0]), to_bits(gone, rules.suits)
    # The features of these cards alone leave their plans in this thread's planner.
    move_features(views, Choices(np.array([0, 1]), np.array([cards]), np.array([PASS])))
    plays = plans.last_plan(hand, hand ^ cards, aim)
    plays = sorted(plays, key=lambda play: play[1] > 0) if aim == plans.SAFEST else plays[::-1]
    kinds = [examine(cards, hand, views.tables, rulebook(rules))[1] for cards, _ in plays]
    return tuple(
        move_of(cards, kind, NO_ACTION, rules) for (cards, _), kind in zip(plays, kinds, strict=True)
    )
