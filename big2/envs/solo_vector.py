"""`SoloVectorEnv`: many `SoloEnv` games in the engine's arrays, with the opponents' moves in batches."""

import copy
from collections.abc import Mapping
from typing import Any, NoReturn, Self

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from big2.agents.loading import AgentsLike
from big2.agents.playing import play_on
from big2.agents.programs.agent import end_programs
from big2.engine.actions import NUM_ACTIONS
from big2.engine.batch import GameBatch
from big2.engine.deals import MAX_SEED, check_seed, seeded_deals
from big2.engine.jit import Ints
from big2.envs.arrays import solo_space
from big2.envs.batches import check_actions, check_size, first_error
from big2.envs.illegal import Referee
from big2.envs.one_seat import LEARNER, learner_masks, learner_sees, seat_opponents
from big2.envs.seeding import GymnasiumSeeding, Seeding
from big2.envs.single_game import NO_GAME_YET
from big2.errors import Big2Error, unknown
from big2.game import game_at
from big2.observations.move_lists import Bools, Offer, layout_and_length, observation_at
from big2.rules import RulesLike, load_rules

_AUTORESET_MODES = {mode.value: mode for mode in AutoresetMode}
_SHARED_ATTRIBUTES = ("layout", "metadata", "np_random", "np_random_seed", "render_mode", "rules", "spec")
_USE_SYNC = "use SoloEnv, or gymnasium.make_vec(..., vectorization_mode='sync')"


class SoloVectorEnv(GymnasiumSeeding, gymnasium.vector.VectorEnv[Any, Any, Any]):
    """A Gymnasium vector environment that behaves as `num_envs` copies of `SoloEnv` would, only faster.

    `max_episode_steps` truncates a game as Gymnasium's `TimeLimit` does. `disable_env_checker` has no effect:
    it is accepted because `gymnasium.make_vec` passes it on.
    """

    def __init__(
        self,
        num_envs: int = 1,
        opponents: AgentsLike = "heuristic",
        *,
        rules: RulesLike = "classic",
        observation: str = "full",
        render_mode: None = None,
        illegal: str = "penalty",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        actions: str = "ids",
        max_moves: int | None = None,
        skip_forced: bool = False,
        max_episode_steps: int | None = None,
        disable_env_checker: bool | None = None,
    ) -> None:
        self.num_envs = check_size("num_envs", num_envs)
        if render_mode is not None:
            self.render()
        mode = str(getattr(autoreset_mode, "value", autoreset_mode))
        if mode not in _AUTORESET_MODES:
            raise Big2Error(unknown("autoreset_mode", mode, _AUTORESET_MODES))
        self.autoreset_mode = _AUTORESET_MODES[mode]
        self.metadata = {"autoreset_mode": self.autoreset_mode, "render_modes": []}
        self.rules = load_rules(rules)
        self.layout, self._max_moves = layout_and_length(self.rules, observation, actions, max_moves)
        self._skip_forced = skip_forced
        self._step_limit = _step_limit(max_episode_steps)
        num_actions = self._max_moves or NUM_ACTIONS
        self.single_observation_space = solo_space(self.layout, self._max_moves)
        self.single_action_space = gymnasium.spaces.Discrete(num_actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        # Not `batch_space`, which would draw the seed of `sample` now, for all copies and forks alike.
        self.action_space = gymnasium.spaces.MultiDiscrete(np.full(self.num_envs, num_actions))
        self._seeding = Seeding()
        self._referee = Referee(illegal, self.rules)
        self._opponents = seat_opponents(opponents, self.rules)
        self._games: GameBatch | None = None
        self._steps = np.zeros(self.num_envs, np.int64)  # of each game so far
        self._forfeited = np.zeros(self.num_envs, np.bool_)
        self._ended = np.zeros(self.num_envs, np.bool_)  # terminated or truncated, and not yet dealt again

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Deal every game afresh, or only those where the bool array `options["reset_mask"]` is true."""
        if isinstance(seed, list | tuple):
            raise Big2Error(f"SoloVectorEnv takes one seed for all its games; for a seed each, {_USE_SYNC}")
        chosen = self._reset_mask(options)
        if seed is not None:
            self._seeding.restart(check_seed(seed))
        if chosen.all():
            games = GameBatch(self.rules, self._deal(chosen))
        else:
            games = self._started()
            self._redeal(games, chosen)
        self._await_turns(games)
        return self._observe(games)

    def step(self, actions: ArrayLike) -> tuple[Any, NDArray[np.float64], Bools, Bools, dict[str, Any]]:
        """Move in each game. If an action is an error, the message names its game and no move is made."""
        games, playing = self._started(), ~self._ended
        if self.autoreset_mode == AutoresetMode.DISABLED and not playing.all():
            raise Big2Error(f"game {playing.argmin()} is over: call reset(options={{'reset_mask': ...}})")
        self._play(games, check_actions(actions, self.num_envs))
        self._steps += 1
        self._redeal(games, ~playing)
        self._await_turns(games)
        terminated = playing & (games.over | self._forfeited)
        truncated = playing & (self._steps >= self._step_limit)
        scores = np.where(self._forfeited, -self._referee.penalty, games.scores()[:, LEARNER])
        rewards = np.where(terminated, scores, 0).astype(np.float64)
        self._ended = terminated | truncated
        finals: dict[str, Any] = {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and self._ended.any():
            finals = self._finals(games)
            self._redeal(games, self._ended)
            self._await_turns(games)
        observations, infos = self._observe(games)
        return observations, rewards, terminated, truncated, infos | finals

    def action_masks(self) -> Bools:
        """True for each legal action. A game that has just ended offers one action, which is ignored."""
        self._started()
        return learner_masks(self._offer)

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """For each game, what that attribute or method of a `SoloEnv` would give. `game` gives copies."""
        if name == "action_masks":
            return tuple(self.action_masks())
        if name == "game":
            return tuple(game_at(self._started(), row) for row in range(self.num_envs))
        if name in ("action_space", "observation_space"):
            return (getattr(self, f"single_{name}"),) * self.num_envs
        if name in _SHARED_ATTRIBUTES:
            return (getattr(self, name),) * self.num_envs
        raise AttributeError(f"the games of a SoloVectorEnv are arrays, and have no {name!r}: {_USE_SYNC}")

    get_attr = call

    def set_attr(self, name: str, values: object) -> NoReturn:
        raise Big2Error(f"the games of a SoloVectorEnv are arrays, so {name!r} cannot be set: {_USE_SYNC}")

    def render(self) -> NoReturn:
        raise Big2Error(f"SoloVectorEnv does not render: {_USE_SYNC}")

    def __copy__(self) -> Self:
        return copy.deepcopy(self)  # a copy that shared the games would move the original too

    def _started(self) -> GameBatch:
        if self._games is None:
            raise Big2Error(NO_GAME_YET)
        return self._games

    def _reset_mask(self, options: Mapping[str, Any] | None) -> Bools:
        everything = np.ones(self.num_envs, np.bool_)
        if not options:
            return everything
        if not isinstance(options, Mapping) or set(options) != {"reset_mask"}:
            raise Big2Error(f"SoloVectorEnv has no reset options but 'reset_mask'; for others, {_USE_SYNC}")
        chosen: Bools = np.asarray(options["reset_mask"])
        if chosen.shape != everything.shape or chosen.dtype != np.bool_:
            raise Big2Error(
                f"reset_mask is {self.num_envs} bools, not {chosen.dtype} of shape {chosen.shape}"
            )
        return chosen

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_opponents"):  # Gymnasium also closes an environment that could not be built
            end_programs(self._opponents.agents)

    def _play(self, games: GameBatch, actions: Ints) -> None:
        # By a dragon or `skip_forced`, a game can be over before its first step, which only pays.
        offer, asked = self._offer, ~self._ended & ~games.over
        if not (in_range := offer.in_range(actions)).all():
            raise first_error(offer, actions, ~in_range)
        if (illegal := asked & ~offer.allows(actions)).any():
            self._referee.object_to(first_error(offer, actions, illegal))
        self._forfeited |= illegal
        rows = np.flatnonzero(asked & ~illegal)
        games.play(rows, offer.cards(rows, actions[rows]))

    def _deal(self, chosen: Bools) -> Ints:
        """New hands for the chosen games, whose episodes start over."""
        if self._seeding.has_restarted():
            self._opponents.reseed(self.np_random)
        self._steps[chosen] = 0
        self._forfeited, self._ended = self._forfeited & ~chosen, self._ended & ~chosen
        return seeded_deals(int(self.np_random.integers(MAX_SEED)), 0, int(chosen.sum()))

    def _redeal(self, games: GameBatch, chosen: Bools) -> None:
        if chosen.any():
            games.redeal(np.flatnonzero(chosen), self._deal(chosen))

    def _await_turns(self, games: GameBatch) -> None:
        self._games = None  # if an opponent fails, the next step must not move in its place
        play_on(games, self._opponents, skip_forced=self._skip_forced)
        self._games = games

    def _offer_in(self, games: GameBatch, rows: Ints) -> Offer:
        return Offer(games.views(rows, np.full(len(rows), LEARNER)), self._max_moves, self._forfeited[rows])

    def _observe(self, games: GameBatch) -> tuple[Any, dict[str, Any]]:
        self._offer = self._offer_in(games, np.arange(self.num_envs))
        observations, infos = learner_sees(self._offer, self.layout)
        return observations, infos | {f"_{name}": np.ones(self.num_envs, np.bool_) for name in infos}

    def _finals(self, games: GameBatch) -> dict[str, Any]:
        """The last observations of the games that have ended, as Gymnasium puts them in the infos."""
        rows = np.flatnonzero(self._ended)
        observations, infos = learner_sees(self._offer_in(games, rows), self.layout)
        finals: dict[str, Any] = {}
        for index, row in enumerate(rows.tolist()):
            info = {name: array[index] for name, array in infos.items()}
            self._add_info(
                finals, {"final_obs": observation_at(observations, index), "final_info": info}, row
            )
        return finals


def _step_limit(steps: int | None) -> float:
    if steps is None or steps == -1:  # `gymnasium.make` reads -1 as no limit
        return np.inf
    if not isinstance(steps, int | np.integer) or steps < 1:
        raise Big2Error(f"max_episode_steps must be a whole number of at least 1, not {steps!r:.200}")
    return steps
