"""`big2.parallel_env()`: PettingZoo's Parallel interface, for libraries that know no other."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from pettingzoo import ParallelEnv

from big2.envs.four_seats import AGENTS, FourSeats, Observation, check_agent
from big2.envs.table import Table
from big2.errors import Big2Error
from big2.rules import RulesLike

Infos: TypeAlias = dict[str, dict[str, Any]]


class Big2ParallelEnv(FourSeats, ParallelEnv):  # type: ignore[misc]
    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Deal a game: that of `Game(seed)`, or the four hands in `options["deal"]`."""
        self._table.deal(seed, options)
        self.agents = list(AGENTS)
        self._table.show()
        return self._observations(), self._infos()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Make the move of the seat on turn. The other seats' actions are ignored, and may be left out."""
        table = self._table
        mover = AGENTS[table.require_turn()]
        if not isinstance(actions, Mapping):
            raise Big2Error(f"step takes a dict from agent to action, not {actions!r:.200}")
        for agent in actions:
            check_agent(agent)
        if mover not in actions:
            raise Big2Error(f"it is the turn of {mover}, but the actions have none for it")
        table.play(actions[mover])
        table.show()
        over = table.to_move is None
        if over:
            self.agents = []
        terminations, truncations = dict.fromkeys(AGENTS, over), dict.fromkeys(AGENTS, False)
        return self._observations(), self._rewards(), terminations, truncations, self._infos()

    def _observations(self) -> dict[str, Observation]:
        return {agent: self.observe(agent) for agent in AGENTS}

    def _infos(self) -> Infos:
        return {agent: {"on_turn": int(seat == self._table.to_move)} for seat, agent in enumerate(AGENTS)}


def parallel_env(
    *,
    rules: RulesLike = "classic",
    observation: str = "full",
    render_mode: str | None = None,
    illegal: str = "penalty",
) -> Big2ParallelEnv:
    """A PettingZoo Parallel environment: all four agents observe every step, and the one on turn moves."""
    return Big2ParallelEnv(Table(rules, observation, render_mode, illegal))
