"""The opponents that one worker's games meet in one update, and how the learner fares against each."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from big2.agents.base import Agent
from big2.agents.lineup import Lineup, Pool
from big2.agents.names import SELF
from big2.cards import SEATS
from big2.engine.jit import Floats

# Each agent of a cast is called at every step of the games, so a larger pool takes turns.
_MOST_AGENTS = 8
Totals: TypeAlias = dict[
    str, list[float]
]  # by opponent: its games, its seats, and the learner's leads over them


def draw_some(weights: Mapping[str, float], random: np.random.Generator) -> dict[str, float]:
    """A few of the members, with weights that are on average the given ones."""
    others = {name: weight for name, weight in weights.items() if name != SELF}
    if len(others) <= _MOST_AGENTS:
        return dict(weights)
    # Systematic sampling: a heavy member is always there, and a folder's files are spread over its age.
    ends = np.cumsum(list(others.values()))
    step = ends[-1] / _MOST_AGENTS
    times = np.diff(np.floor(np.append(0, ends / step) + random.random()))
    drawn = {name: float(count * step) for name, count in zip(others, times, strict=True) if count}
    return drawn | {name: weight for name, weight in weights.items() if name == SELF}


class Cast:
    """Seat 0 learns. So does any other seat that draws `self`, which has the weight `own`."""

    def __init__(self, agents: Mapping[str, tuple[Agent, float]], own: float, by_table: bool) -> None:
        self._names = [*agents, SELF]  # last, where CALLER points
        lineup = Lineup([agent for agent, _ in agents.values()], np.arange(len(agents)))
        self.pool = Pool.of(lineup, [weight for _, weight in agents.values()], own, by_table)
        self.totals: Totals = {}

    def seated(self, games: int, random: np.random.Generator) -> Lineup:
        return self.pool.drawn(games, SEATS - 1, random).after_caller()  # the deal favours no seat

    def count(self, lineup: Lineup, rewards: Floats, players: int) -> None:
        """Add finished games. `rewards` are games × 4."""
        # Scaled so that, at a table of one opponent, the mean lead is the learner's own reward.
        leads = (rewards[:, :1] - rewards[:, 1:players]) * (players - 1) / players
        for index in np.unique(seated := lineup.seats[:, 1:players]):
            there, totals = seated == index, self.totals.setdefault(self._names[index], [0, 0, 0])
            totals[0] += int(there.any(axis=1).sum())
            totals[1] += int(there.sum())
            totals[2] += float(leads[there].sum())


def scores_against(by_worker: Iterable[Totals], points_per_reward: float) -> dict[str, dict[str, Any]]:
    sums: dict[str, Any] = {}
    for totals in by_worker:
        for name, figures in totals.items():
            sums[name] = sums.get(name, 0) + np.array(figures)
    return {
        name: {"score": round(float(leads / seats) * points_per_reward, 4), "games": int(games)}
        for name, (games, seats, leads) in sums.items()
    }
