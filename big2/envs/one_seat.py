"""What `SoloEnv` and `SoloVectorEnv` share: the opponents, and what the learner's seat is shown."""

import copy
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from big2.agents.base import BatchAgent, ask_all
from big2.agents.loading import AgentLike, load_agent
from big2.engine.actions import PASS_ACTION
from big2.engine.batch import GameBatch
from big2.engine.jit import Ints
from big2.errors import Big2Error
from big2.observations import Layout
from big2.observations.move_lists import Bools, Observations, Offer
from big2.rules import Rules

LEARNER = 0  # deals are uniform and observations are relative to the seat, so one seat is as good as another
OpponentsLike: TypeAlias = AgentLike | Sequence[AgentLike]


class Opponents:
    """The agents in all seats but the learner's."""

    def __init__(self, opponents: OpponentsLike, rules: Rules) -> None:
        if isinstance(opponents, Sequence) and not isinstance(opponents, str):
            self._given = list(opponents)
            if len(self._given) != rules.players - 1:
                others = ("one", "two", "three")[rules.players - 2]
                raise Big2Error(
                    f"at a table of {rules.players}, opponents must be one agent or a list of {others}, "
                    f"not a list of {len(self._given)}"
                )
        else:
            self._given = [opponents]
        self._agents = [load_agent(opponent, rules=rules) for opponent in self._given]

    def reseed(self, random: np.random.Generator) -> None:
        """Seed the agents that were given by name. An agent object keeps its own generator."""
        spare = copy.deepcopy(random)  # only `random` may use up draws, or released seeds would deal anew
        for given, agent in zip(self._given, self._agents, strict=True):
            if isinstance(agent, BatchAgent) and agent is not given:
                seed = random.integers(2**32) if given == "random" else spare.integers(2**63)
                agent.reseed(np.random.default_rng(int(seed)))

    def move(self, games: GameBatch, rows: Ints) -> None:
        """Make one move in each of these games, with one batch for each agent."""
        seats = games.seats[rows]
        for seat, agent in enumerate(self._agents, LEARNER + 1):
            own = rows if len(self._agents) == 1 else rows[seats == seat]
            if len(own):
                games.play(own, ask_all(agent, games, own))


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
