"""Which agent plays which seat."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from big2.agents.base import Agent, BatchAgent
from big2.agents.loading import AgentLike, load_agent
from big2.engine.jit import Ints
from big2.errors import Big2Error
from big2.rules import Rules

AgentsLike: TypeAlias = AgentLike | Sequence[AgentLike]


class Lineup(NamedTuple):
    """Seat i is played by `agents[seats[i]]`, so that an agent with several seats is asked once for all."""

    agents: list[Agent]
    seats: Ints

    def for_rollouts(self) -> "Lineup":
        agents = [agent.for_rollouts() if isinstance(agent, BatchAgent) else agent for agent in self.agents]
        return Lineup(agents, self.seats)


def load_lineup(agents: AgentsLike, seats: int, rules: Rules, seed: int, *, sample: bool = False) -> Lineup:
    """From one agent for all `seats` seats, or a list with one for each. A repeated name is loaded once."""
    is_list = isinstance(agents, Sequence) and not isinstance(agents, str | Agent)
    given: Sequence[AgentLike] = agents if is_list else [agents] * seats  # type: ignore[assignment, list-item]
    if len(given) != seats:
        what = "the agents" if seats == rules.players else "the opponents"
        raise Big2Error(
            f"at a table of {rules.players}, {what} are one agent or a list of {seats}, not of {len(given)}"
        )
    keys = [agent if isinstance(agent, str) else id(agent) for agent in given]
    distinct = dict(zip(keys, given, strict=True))
    loaded = [
        load_agent(agent, rules=rules, sample=sample, seed=seed + place)
        for place, agent in enumerate(distinct.values())
    ]
    places = np.array([list(distinct).index(key) for key in keys])
    return Lineup([playing_under(agent, rules) for agent in loaded], places)


def playing_under(agent: Agent, rules: Rules) -> Agent:
    """For `champion`, the network that it picks for these rules; most agents stand for themselves."""
    return agent.under(rules) if isinstance(agent, BatchAgent) else agent
