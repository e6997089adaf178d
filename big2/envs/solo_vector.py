"""`SoloVectorEnv`: many `SoloEnv` games in the engine's arrays, with the opponents' moves in batches."""

import copy
from collections.abc import Mapping
from typing import Any, Self

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from big2.engine.actions import NUM_ACTIONS, PASS_ACTION
from big2.engine.batch import GameBatch
from big2.engine.deals import MAX_SEED, check_seed, seeded_deals
from big2.engine.jit import Bytes, Floats, Ints
from big2.envs.arrays import space_of
from big2.envs.illegal import Referee
from big2.envs.opponents import LEARNER, Opponents, OpponentsLike
from big2.envs.table import NO_GAME_YET
from big2.envs.vector import MAX_GAMES
from big2.errors import Big2Error, InvalidMoveError, unknown
from big2.observations import encode, get_layout
from big2.rules import RulesLike, load_rules

_AUTORESET_MODES = {mode.value: mode for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)}


class SoloVectorEnv(gymnasium.vector.VectorEnv[Floats, Any, Any]):
    """A Gymnasium vector environment that behaves as `num_envs` copies of `SoloEnv` would."""

    def __init__(
        self,
        num_envs: int = 1,
        opponents: OpponentsLike = "heuristic",
        *,
        rules: RulesLike = "classic",
        observation: str = "full",
        render_mode: None = None,
        illegal: str = "penalty",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        if not isinstance(num_envs, int | np.integer) or not 1 <= num_envs <= MAX_GAMES:
            raise Big2Error(f"num_envs must be a whole number from 1 to {MAX_GAMES:,}, not {num_envs!r:.200}")
        if render_mode is not None:
            raise Big2Error("SoloVectorEnv does not render: use SoloEnv, or vectorization_mode='sync'")
        mode = str(getattr(autoreset_mode, "value", autoreset_mode))
        if mode not in _AUTORESET_MODES:
            raise Big2Error(unknown("autoreset_mode", mode, _AUTORESET_MODES))
        self.metadata = {"autoreset_mode": _AUTORESET_MODES[mode], "render_modes": []}
        self.num_envs = int(num_envs)
        self.rules = load_rules(rules)
        self.layout = get_layout(observation, self.rules)
        self.single_observation_space = space_of(self.layout)
        self.single_action_space = gymnasium.spaces.Discrete(NUM_ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._referee = Referee(illegal, self.rules)
        self._opponents = Opponents(opponents, self.rules)
        self._games: GameBatch | None = None
        self._rows = np.arange(self.num_envs)
        self._ended = np.zeros(self.num_envs, np.bool_)
        self._masks = np.zeros((self.num_envs, NUM_ACTIONS), np.bool_)

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        if options:
            raise Big2Error(f"SoloVectorEnv has no reset options, but was given {options!r:.200}")
        if seed is not None:
            super().reset(seed=check_seed(seed))
            self._opponents.reseed(self.np_random)
        games = GameBatch(self.rules, self._deal(self.num_envs))
        self._ended.fill(False)
        self._await_turns(games)
        return self._observe(games)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Floats, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        """Move in each game. If an action is an error, the message names its game and no move is made."""
        games = self._started()
        ids, forfeited = self._check(games, actions)
        moving = np.flatnonzero(~self._ended & ~forfeited)
        games.play(moving, ids[moving])
        self._redeal_ended(games)
        self._await_turns(games)
        terminated = games.over | forfeited
        rewards = np.where(forfeited, -self._referee.penalty, games.scores()[:, LEARNER]).astype(np.float64)
        self._ended[:] = terminated
        finals: dict[str, Any] = {}
        if self.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP and terminated.any():
            finals = self._finals(games)
            self._redeal_ended(games)
            self._await_turns(games)
        observations, infos = self._observe(games)
        return observations, rewards, terminated, np.zeros_like(terminated), infos | finals

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each legal action. A game that has just ended offers only the pass, which is ignored."""
        self._started()
        return self._masks.copy()

    def __copy__(self) -> Self:
        return copy.deepcopy(self)  # a copy that shared the games would move the original too

    def _started(self) -> GameBatch:
        if self._games is None:
            raise Big2Error(NO_GAME_YET)
        return self._games

    def _check(self, games: GameBatch, actions: ArrayLike) -> tuple[Ints, NDArray[np.bool_]]:
        """The action ids, and the games that they forfeit."""
        ids = np.asarray(actions)
        if ids.shape != (self.num_envs,) or ids.dtype.kind not in "iu":
            raise InvalidMoveError(
                f"step takes {self.num_envs} integer actions, not {ids.dtype} of shape {ids.shape}"
            )

        def first_error(faulty: NDArray[np.bool_]) -> Big2Error:
            row = int(faulty.argmax())
            error = games.error(row, int(ids[row]))
            return type(error)(f"game {row}: {error}")

        if (out_of_range := (ids < 0) | (ids >= NUM_ACTIONS)).any():
            raise first_error(out_of_range)
        if (illegal := ~self._masks[self._rows, ids] & ~self._ended).any():
            self._referee.object_to(first_error(illegal))
        return ids.astype(np.int64), illegal

    def _deal(self, how_many: int) -> Ints:
        return seeded_deals(int(self.np_random.integers(MAX_SEED)), 0, how_many)

    def _redeal_ended(self, games: GameBatch) -> None:
        rows = np.flatnonzero(self._ended)
        if len(rows):
            games.redeal(rows, self._deal(len(rows)))
            self._ended.fill(False)

    def _await_turns(self, games: GameBatch) -> None:
        self._games = None  # if an opponent fails, the next step must not move in its place
        while len(rows := np.flatnonzero((games.seats != LEARNER) & ~games.over)):
            self._opponents.move(games, rows)
        self._games = games

    def _see(self, games: GameBatch, rows: Ints) -> tuple[Floats, Bytes]:
        views = games.views(rows, np.full(len(rows), LEARNER))
        choices, ended = views.choices(), self._ended[rows]
        masks = np.zeros((len(rows), NUM_ACTIONS), np.int8)
        masks[choices.owners, choices.actions] = 1
        masks[ended] = 0
        masks[ended, PASS_ACTION] = 1
        return encode(self.layout, views).astype(np.float32), masks

    def _observe(self, games: GameBatch) -> tuple[Floats, dict[str, Any]]:
        observations, masks = self._see(games, self._rows)
        self._masks = masks.astype(np.bool_)
        return observations, {"action_mask": masks, "_action_mask": np.ones(self.num_envs, np.bool_)}

    def _finals(self, games: GameBatch) -> dict[str, Any]:
        """The last observations of the games that have ended, as Gymnasium puts them in the infos."""
        rows = np.flatnonzero(self._ended)
        infos: dict[str, Any] = {}
        for row, observation, mask in zip(rows.tolist(), *self._see(games, rows), strict=True):
            self._add_info(infos, {"final_obs": observation, "final_info": {"action_mask": mask}}, row)
        return infos
