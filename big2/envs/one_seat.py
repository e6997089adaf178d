"""What `SoloEnv` and `SoloVectorEnv` share: the opponents, and what the learner's seat is shown."""

from typing import Any

import numpy as np

from big2.agents.lineup import Lineup
from big2.agents.loading import AgentsLike, load_lineup
from big2.engine.actions import PASS_ACTION
from big2.observations import Layout
from big2.observations.move_lists import Bools, Observations, Offer
from big2.rules import Rules

LEARNER = 0  # deals are uniform and observations are relative to the seat, so one seat is as good as another


def seat_opponents(opponents: AgentsLike, rules: Rules) -> Lineup:
    return load_lineup(opponents, rules.players - 1, rules, apart=True).after_caller()


def learner_masks(offer: Offer) -> Bools:
    """A game that has ended offers one action, the pass or row 0, so that a masked softmax stays finite."""
    masks = offer.mask.copy()
    masks[~masks.any(axis=1), PASS_ACTION if offer.moves is None else 0] = True
    return masks


def learner_sees(offer: Offer, layout: Layout) -> tuple[Observations, dict[str, Any]]:
    """The observations and the infos, with a row for each game."""
    observations, masks = offer.observations(layout), learner_masks(offer).view(np.int8)
    if isinstance(observations, dict):
        observations["action_mask"] = masks.copy()
    dropped = {} if offer.moves is None else {"dropped_moves": offer.moves.dropped.copy()}
    return observations, {"action_mask": masks, **dropped}
