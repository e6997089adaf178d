"""Which agent plays which seat, and how each is seeded. Seeded results depend on every draw made here."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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

    @classmethod
    def facing(cls, agent: Agent, opponent: Agent, seats: Ints, players: int) -> "Lineup":
        """For each game, `agent` in one of `seats`, and `opponent` in all the other seats."""
        return cls.of([agent, *[opponent] * (players - 1)]).turned(seats)

    def drawn(self, games: int, seats: int, random: np.random.Generator) -> "Lineup":
        """So many seats in each game, each played as any one of these is."""
        return self._replace(seats=random.choice(self.seats, (games, seats)))

    def after_caller(self) -> "Lineup":
        return self._replace(seats=np.insert(self.seats, 0, CALLER, axis=-1))

    def after(self, first: Agent) -> "Lineup":
        """With `first` in a seat before these, and in any seat that was the caller's."""
        agents = [first, *self.agents]
        all_of = Lineup(agents, np.arange(len(agents)))
        if all(map(is_deterministic, agents)):
            all_of = Lineup.of(agents)  # it may be among them
        return all_of._replace(seats=all_of.seats[self.after_caller().seats + 1])

    def turned(self, steps: Ints) -> "Lineup":
        """For each game, with every agent so many seats further on."""
        count = self.seats.shape[-1]
        seats = np.broadcast_to(self.seats, (len(steps), count))
        return self._replace(seats=np.take_along_axis(seats, (np.arange(count) - steps[:, None]) % count, 1))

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


class Pool(NamedTuple):
    """Agents to draw opponents from: one for each seat, or `by_table` one for all the seats of a game."""

    members: Lineup  # a seat for each, and the last is the caller's
    chances: NDArray[np.float64]
    by_table: bool

    @classmethod
    def of(cls, others: Lineup, weights: Sequence[float], own: float, by_table: bool) -> "Pool":
        """`own` is the weight of the caller."""
        members = others._replace(seats=np.append(others.seats, CALLER).astype(np.int64))
        return cls(members, np.append(weights, own) / (sum(weights) + own), by_table)

    def drawn(self, games: int, seats: int, random: np.random.Generator) -> Lineup:
        drawn = random.choice(self.members.seats, (games, 1 if self.by_table else seats), p=self.chances)
        return self.members._replace(seats=np.broadcast_to(drawn, (games, seats)))
