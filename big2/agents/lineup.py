"""Which agent plays which seat, and how each is seeded. Seeded results depend on every draw made here."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from big2.agents.base import Agent, BatchAgent, is_deterministic
from big2.cards import SEATS
from big2.engine.jit import Ints

CALLER = -1  # in place of an agent: play stops at this seat's turn, for the caller to move


class Lineup(NamedTuple):
    """Seat i is played by `agents[seats[i]]`, so that an agent with several seats is asked once for all.

    Where the games are seated differently, `seats` has a row for each.
    """

    agents: Sequence[Agent]
    seats: Ints
    names: Sequence[str | None] = ()  # of the agents, where they were loaded here and so are ours to seed

    @classmethod
    def of(cls, seated: Sequence[Agent]) -> "Lineup":
        places = {id(agent): agent for agent in seated}
        return cls(list(places.values()), np.array([list(places).index(id(agent)) for agent in seated]))

    @classmethod
    def alone(cls, agent: Agent, callers: Ints | None = None) -> "Lineup":
        """One agent in every seat, apart from the caller's seat in each game, if `callers` gives those."""
        if callers is None:
            return cls.of([agent] * SEATS)
        return cls([agent], np.where(np.arange(SEATS) == callers[:, None], CALLER, 0))

    def drawn(self, games: int, seats: int, random: np.random.Generator) -> "Lineup":
        """So many seats in each game, each played as any one of these is."""
        return self._replace(seats=random.choice(self.seats, (games, seats)))

    def after_caller(self) -> "Lineup":
        return self._replace(seats=np.insert(self.seats, 0, CALLER, axis=-1))

    def after(self, first: Agent) -> "Lineup":
        if is_deterministic(first) and all(map(is_deterministic, self.agents)):
            return Lineup.of([first, *(self.agents[index] for index in self.seats)])  # it may be among them
        return Lineup([first, *self.agents], np.append(0, self.seats + 1))

    def turned(self, steps: Ints) -> "Lineup":
        """For each game, with every agent so many seats further on."""
        seats = np.arange(len(self.seats))
        return self._replace(seats=self.seats[(seats - steps[:, None]) % len(seats)])

    def for_rollouts(self) -> "Lineup":
        agents = [agent.for_rollouts() if isinstance(agent, BatchAgent) else agent for agent in self.agents]
        return self._replace(agents=agents)

    def draw_from(self, random: np.random.Generator) -> None:
        """Have every agent take its draws straight from `random`, and so keep no random state of its own."""
        for agent in self.agents:
            if isinstance(agent, BatchAgent):
                agent.reseed(random)

    def reseed(self, random: np.random.Generator) -> None:
        """Give a seed of its own to each agent that was given by name."""
        spare = copy.deepcopy(random)  # only the agent `random` may use up draws, or seeds would deal anew
        for name, agent in zip(self.names, self.agents, strict=True):
            if name and isinstance(agent, BatchAgent):
                seed = random.integers(2**32) if name == "random" else spare.integers(2**63)
                agent.reseed(np.random.default_rng(int(seed)))
