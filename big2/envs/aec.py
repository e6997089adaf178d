"""`big2.env()`: PettingZoo's AEC interface, in which the seats take turns."""

from collections.abc import Mapping
from typing import Any

from pettingzoo import AECEnv

from big2.envs.all_seats import AllSeats
from big2.envs.single_game import GAME_IS_OVER, SingleGame
from big2.errors import Big2Error
from big2.moves import MoveLike
from big2.rules import RulesLike


class Big2AECEnv(AllSeats, AECEnv):  # type: ignore[misc]
    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deal a game: that of `Game(seed)`, or the hands in `options["deal"]`."""
        self._single.deal(seed, options)
        self.agents = list(self._names)
        self.agent_selection = self._names[self.game.seat]
        self.rewards = dict.fromkeys(self._names, 0.0)
        self._cumulative_rewards = dict.fromkeys(self._names, 0.0)
        self.terminations = dict.fromkeys(self._names, False)
        self.truncations = dict.fromkeys(self._names, False)
        self.infos = self._infos()
        self._single.show()

    def step(self, action: MoveLike | None) -> None:
        """Move for `agent_selection`. Once the game is over, each agent leaves with a step of None."""
        single = self._single
        if self.agents and single.to_move is None and not single.awaits_payment:
            if action is not None:
                raise Big2Error(f"{GAME_IS_OVER}, or step(None) to let {self.agent_selection} leave")
            self._was_dead_step(None)
            return
        single.play(action)  # type: ignore[arg-type]  # None is refused there, as no move
        if single.to_move is None:
            self.rewards = self._rewards()
            self._cumulative_rewards = self._rewards()
            self.terminations = dict.fromkeys(self._names, True)
        else:
            self.agent_selection = self._names[single.to_move]
        if single.max_moves is not None:
            self.infos = self._infos()
        single.show()

    def last(self, observe: bool = True) -> Any:
        self._require_agents()
        return super().last(observe)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        self._require_agents()  # or a forgotten reset would be a loop that silently never runs
        return super().agent_iter(max_iter)

    def _require_agents(self) -> None:
        if not self.agents:
            self._single.require_turn()


def env(
    *,
    rules: RulesLike = "classic",
    observation: str = "full",
    render_mode: str | None = None,
    illegal: str = "raise",
    actions: str = "ids",
    max_moves: int | None = None,
    skip_forced: bool = False,
) -> Big2AECEnv:
    """A PettingZoo AEC environment with an agent for each seat: `player_0`, `player_1` and so on.

    An agent's only reward is its score, at the end. With `illegal="penalty"`, an illegal move ends the game.
    With `actions="moves"`, an action is a row of a list of at most `max_moves` legal moves (by default 32).
    With `skip_forced`, a seat that has only one legal move makes it without being asked.
    """
    return Big2AECEnv(SingleGame(rules, observation, render_mode, illegal, actions, max_moves, skip_forced))
