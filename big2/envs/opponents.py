"""The three seats that a one-seat environment plays itself."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from big2.agents.base import ask_all
from big2.agents.loading import AgentLike, load_agent
from big2.cards import SEATS
from big2.engine.batch import GameBatch
from big2.engine.jit import Ints
from big2.errors import Big2Error
from big2.rules import Rules

LEARNER = 0  # deals are uniform and observations are relative to the seat, so one seat is as good as another
OpponentsLike: TypeAlias = AgentLike | Sequence[AgentLike]


class Opponents:
    def __init__(self, opponents: OpponentsLike, rules: Rules) -> None:
        if isinstance(opponents, Sequence) and not isinstance(opponents, str):
            self._given = list(opponents)
            if len(self._given) != SEATS - 1:
                raise Big2Error(f"opponents must be one agent or a list of three, not of {len(self._given)}")
        else:
            self._given = [opponents]
        self._agents = [load_agent(opponent, rules=rules) for opponent in self._given]

    def reseed(self, random: np.random.Generator) -> None:
        """Of the agents that a name can give, only `random` draws; an agent object keeps its own seed."""
        for index, opponent in enumerate(self._given):
            if isinstance(opponent, str) and opponent == "random":
                self._agents[index] = load_agent(opponent, seed=int(random.integers(2**32)))

    def move(self, games: GameBatch, rows: Ints) -> None:
        """Make one move in each of these games, with one batch for each agent."""
        seats = games.seats[rows]
        for seat, agent in enumerate(self._agents, LEARNER + 1):
            own = rows if len(self._agents) == 1 else rows[seats == seat]
            if len(own):
                games.play(own, ask_all(agent, games, own))
