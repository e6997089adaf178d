"""`SoloEnv`: one seat as a Gymnasium environment, against three agents."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from big2.engine.actions import NUM_ACTIONS, PASS_ACTION
from big2.engine.jit import Floats
from big2.envs.arrays import space_of
from big2.envs.opponents import LEARNER, Opponents, OpponentsLike
from big2.envs.table import RENDER_FPS, RENDER_MODES, AtTable, Table
from big2.rules import RulesLike
from big2.view import MoveLike

_ONLY_GAME = np.zeros(1, np.int64)


class SoloEnv(AtTable, gymnasium.Env[Floats, Any]):
    """You are seat 0. `opponents` is one agent for the other seats, or a list for seats 1, 2 and 3.

    The one reward is your score, at the end. With `illegal="raise"`, an illegal move is an error.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012 (as in Gymnasium)

    def __init__(
        self,
        opponents: OpponentsLike = "heuristic",
        *,
        rules: RulesLike = "classic",
        observation: str = "full",
        render_mode: str | None = None,
        illegal: str = "penalty",
    ) -> None:
        self._table = Table(rules, observation, render_mode, illegal)
        self._opponents = Opponents(opponents, self.rules)
        self.render_mode = render_mode
        self.observation_space = space_of(self.layout)
        self.action_space = gymnasium.spaces.Discrete(NUM_ACTIONS)

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """Deal the game of `Game(seed)`, or the hands in `options["deal"]`, and play up to your turn."""
        self._table.deal(seed, options)
        if seed is not None:
            super().reset(seed=int(seed))
            self._opponents.reseed(self.np_random)
        self._await_turn()
        return self._observe()

    def step(self, action: MoveLike) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        table = self._table
        table.play(action)
        self._await_turn()
        observation, info = self._observe()
        return observation, float(table.rewards[LEARNER]), table.to_move is None, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each legal action. At the end only the pass is set, so a masked softmax stays finite."""
        mask: NDArray[np.bool_] = self._observe()[1]["action_mask"].view(np.bool_)
        return mask

    def _await_turn(self) -> None:
        table = self._table
        table.show()
        while table.to_move not in (LEARNER, None):
            table.to_move = None  # if the opponent fails, the next step must not move in its place
            self._opponents.move(table.games, _ONLY_GAME)
            table.update()
            table.show()

    def _observe(self) -> tuple[Floats, dict[str, Any]]:
        observation, mask = self._table.observe(LEARNER)
        if self._table.to_move is None:
            mask[PASS_ACTION] = 1
        return observation, {"action_mask": mask}
