"""`SoloEnv`: one seat as a Gymnasium environment, against agents in the other seats."""

import copy
from collections.abc import Mapping
from typing import Any

import gymnasium

from big2.agents.loading import AgentsLike
from big2.agents.playing import play_on
from big2.agents.programs.agent import end_programs
from big2.engine.actions import NUM_ACTIONS
from big2.envs.arrays import solo_space
from big2.envs.one_seat import LEARNER, learner_masks, learner_sees, seat_opponents
from big2.envs.seeding import GymnasiumSeeding
from big2.envs.single_game import RENDER_FPS, RENDER_MODES, SingleGame, SingleGameEnv
from big2.moves import MoveLike
from big2.observations.move_lists import Bools, observation_at
from big2.rules import RulesLike


class SoloEnv(SingleGameEnv, GymnasiumSeeding, gymnasium.Env[Any, Any]):
    """You are seat 0. `opponents` is one agent for all the other seats, or a list with one for each.

    Your only reward is your score, at the end. An illegal move ends the game with a penalty, or with
    `illegal="raise"` is an error. The other arguments are those of `big2.env`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012 (as in Gymnasium)

    def __init__(
        self,
        opponents: AgentsLike = "heuristic",
        *,
        rules: RulesLike = "classic",
        observation: str = "full",
        render_mode: str | None = None,
        illegal: str = "penalty",
        actions: str = "ids",
        max_moves: int | None = None,
        skip_forced: bool = False,
    ) -> None:
        self._single = SingleGame(rules, observation, render_mode, illegal, actions, max_moves, skip_forced)
        self._seeding = self._single.seeding
        self._opponents = seat_opponents(opponents, self.rules)
        self.render_mode = render_mode
        self.observation_space = solo_space(self.layout, self._single.max_moves)
        self.action_space = gymnasium.spaces.Discrete(self._single.max_moves or NUM_ACTIONS)

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Deal the game of `Game(seed)`, or the hands in `options["deal"]`, and play up to your turn."""
        self._single.deal(seed, options)
        if self._seeding.has_restarted():
            self._opponents.reseed(copy.deepcopy(self.np_random))  # so the deals do not depend on who plays
        self._await_turn()
        self._single.awaits_payment = self.game.over  # with `skip_forced`, you may never have had a choice
        return self._observe()

    def step(self, action: MoveLike) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        single = self._single
        single.play(action)
        self._await_turn()
        observation, info = self._observe()
        return observation, float(single.rewards[LEARNER]), single.to_move is None, False, info

    def action_masks(self) -> Bools:
        """True for each legal action. At the end one action is set, so that a masked softmax stays finite."""
        mask: Bools = learner_masks(self._single.offer(LEARNER))[0]
        return mask

    def close(self) -> None:
        end_programs(self._opponents.agents)
        super().close()

    def _await_turn(self) -> None:
        single = self._single
        if single.to_move not in (LEARNER, None):
            single.to_move = None  # if an opponent fails, the next step must not move in its place
            play_on(
                single.games, self._opponents, skip_forced=single.skip_forced, watch=lambda _: single.show()
            )
            single.update()
        single.show()

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        observations, infos = learner_sees(self._single.offer(LEARNER), self.layout)
        return observation_at(observations, 0), {name: array[0] for name, array in infos.items()}
