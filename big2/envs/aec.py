"""`big2.env()`: PettingZoo's AEC interface, in which the seats take turns."""

from collections.abc import Mapping
from typing import Any

from pettingzoo import AECEnv

from big2.envs.four_seats import AGENTS, FourSeats
from big2.envs.table import GAME_IS_OVER, Table
from big2.errors import Big2Error
from big2.rules import RulesLike
from big2.view import MoveLike


class Big2AECEnv(FourSeats, AECEnv):  # type: ignore[misc]
    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deal a game: that of `Game(seed)`, or the four hands in `options["deal"]`."""
        self._table.deal(seed, options)
        self.agents = list(AGENTS)
        self.agent_selection = AGENTS[self.game.seat]
        self.rewards = self._rewards()
        self._cumulative_rewards = self._rewards()
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}
        self._table.show()

    def step(self, action: MoveLike | None) -> None:
        """Move for `agent_selection`. Once the game is over, each agent leaves with a step of None."""
        table = self._table
        if self.agents and table.to_move is None:
            if action is not None:
                raise Big2Error(f"{GAME_IS_OVER}, or step(None) to let {self.agent_selection} leave")
            self._was_dead_step(None)
            return
        table.play(action)  # type: ignore[arg-type]  # None is refused there, as no move
        if table.to_move is None:
            self.rewards = self._rewards()
            self._cumulative_rewards = self._rewards()
            self.terminations = dict.fromkeys(AGENTS, True)
        else:
            self.agent_selection = AGENTS[table.to_move]
        table.show()

    def last(self, observe: bool = True) -> Any:
        self._require_agents()
        return super().last(observe)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        self._require_agents()  # or a forgotten reset would be a loop that silently never runs
        return super().agent_iter(max_iter)

    def _require_agents(self) -> None:
        if not self.agents:
            self._table.require_turn()


def env(
    *,
    rules: RulesLike = "classic",
    observation: str = "full",
    render_mode: str | None = None,
    illegal: str = "raise",
) -> Big2AECEnv:
    """A PettingZoo AEC environment for four agents, `player_0` to `player_3`.

    Each agent's one reward is its score, at the end. With `illegal="penalty"`, an illegal move ends the game.
    """
    return Big2AECEnv(Table(rules, observation, render_mode, illegal))
