"""Games that are followed from one seat, which knows the other hands only by what they play."""

import numpy as np
from numpy.typing import ArrayLike

from big2.engine.batch import GameBatch
from big2.engine.deals import seeded_deals
from big2.engine.turns import NO_LEADER
from big2.rules import Rules, has_spare


def without_hands(
    rules: Rules, openers: ArrayLike, lead: ArrayLike, spares: ArrayLike, spare_seats: ArrayLike
) -> GameBatch:
    """Games before their first turn, with empty hands: lend a seat the cards of its move before it makes it.

    Where an opener does not `lead`, it holds the lowest card dealt.
    """
    openers = np.array(openers, np.int64)
    games = GameBatch(rules, seeded_deals(0, 0, len(openers)), openers)  # any deal will set the tables
    games.hands.fill(0)
    tables = games.tables
    tables["seat"], tables["leader"], tables["over"] = openers, np.where(lead, openers, NO_LEADER), False
    if has_spare(rules):
        tables["spare"], tables["spare_seat"] = spares, spare_seats
        takers = np.arange(rules.players) == tables["spare_seat"][:, None]
        tables["dealt"][:, : rules.players] = rules.hand_size + takers
    return games
