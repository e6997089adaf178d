"""One game after another, as every single-game environment deals, steps, observes and draws them."""

import copy
import importlib
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from big2.cards import SEATS
from big2.engine.actions import NUM_ACTIONS
from big2.engine.batch import GameBatch
from big2.engine.deals import check_seed
from big2.engine.jit import Bytes, Floats
from big2.engine.views import ViewBatch
from big2.envs.arrays import encode_state
from big2.envs.illegal import Referee
from big2.errors import Big2Error, IllegalMoveError, unknown
from big2.game import Game
from big2.observations import Layout, encode, get_layout
from big2.rules import Rules, RulesLike, load_rules
from big2.view import MoveLike

RENDER_MODES = ["human", "ansi", "rgb_array"]
RENDER_FPS = 2
NO_GAME_YET = "there is no game yet: call reset() first"
GAME_IS_OVER = "the game is over: call reset() to deal another"
_SEED_LIMIT = 10**12  # short enough to type again
_API_TEST_OPTION = "options"  # PettingZoo's api_test passes this made-up option, and expects no error
_SEAT_ARRAYS = list(np.arange(SEATS).reshape(SEATS, 1))


class Table:
    def __init__(self, rules: RulesLike, observation: str, render_mode: str | None, illegal: str) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise Big2Error(unknown("render_mode", render_mode, RENDER_MODES))
        self.rules = load_rules(rules)
        self.layout = get_layout(observation, self.rules)
        self.render_mode = render_mode
        self.to_move: int | None = None  # None once the game has ended, by an illegal move too
        self.rewards: tuple[int, ...] = (0,) * SEATS
        self._referee = Referee(illegal, self.rules)
        self._random = np.random.default_rng()
        self._game: Game | None = None
        self._renderer: Any = None

    @property
    def game(self) -> Game:
        if self._game is None:
            raise Big2Error(NO_GAME_YET)
        return self._game

    @property
    def games(self) -> GameBatch:
        """The game as the engine's batch of one."""
        return self.game._games

    def deal(self, seed: int | None, options: Mapping[str, Any] | None) -> None:
        """Deal what `Game(seed)` deals; the games that follow depend on that seed too."""
        seed = None if seed is None else check_seed(seed)
        hands = _deal_option(options)
        fixed = None if hands is None else Game.from_deal(hands, self.rules)
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._game = fixed or Game(
            int(self._random.integers(_SEED_LIMIT)) if seed is None else seed, self.rules
        )
        self.rewards = (0,) * SEATS
        self.update()

    def require_turn(self) -> int:
        """The seat to move; an error says why there is none."""
        if self.to_move is None:
            raise Big2Error(NO_GAME_YET if self._game is None else GAME_IS_OVER)
        return self.to_move

    def play(self, action: MoveLike) -> None:
        seat = self.require_turn()
        try:
            self.game.play(action)
        except IllegalMoveError as error:
            self._referee.object_to(error)
            self.rewards, self.to_move = self._referee.rewards(seat), None
        else:
            self.update()

    def update(self) -> None:
        """Catch up with the moves that were made."""
        game = self.game
        if game.over:
            self.rewards, self.to_move = game.scores, None
        else:
            self.to_move = game.seat

    def observe(self, seat: int) -> tuple[Floats, Bytes]:
        """The seat's observation and its action mask, as new arrays."""
        games = self.games
        # Slices, not the copies of `Game.view`: this is most of a step's time, and they go no further.
        views = ViewBatch(self.rules, _SEAT_ARRAYS[seat], games.hands[0, seat : seat + 1], games.tables)
        mask = np.zeros(NUM_ACTIONS, np.int8)
        if seat == self.to_move:
            mask[views.choices().actions] = 1
        return encode(self.layout, views)[0].astype(np.float32), mask

    def state(self) -> Floats:
        return encode_state(self.games, 0)

    def render(self) -> Any:
        if self.render_mode is None:
            raise Big2Error(f"to render, make the environment with a render_mode: {', '.join(RENDER_MODES)}")
        game = self.game
        if self.render_mode == "ansi":
            return str(game)
        if self._renderer is None:
            self._renderer = importlib.import_module("big2.gui.render").Renderer(self.render_mode)
        return self._renderer.render(game)

    def show(self) -> None:
        """The `human` mode draws every move without being asked."""
        if self.render_mode == "human":
            self.render()

    def close(self) -> None:
        if self._renderer is not None:
            self._renderer.close()
            self._renderer = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_renderer": None}  # a window cannot be copied


class AtTable:
    """What the environments have in common."""

    _table: Table

    @property
    def game(self) -> Game:
        """The game in progress, hidden cards included. Make moves with `step`, or in a copy of it."""
        return self._table.game

    @property
    def rules(self) -> Rules:
        return self._table.rules

    @property
    def layout(self) -> Layout:
        """Names each cell of an observation."""
        return self._table.layout

    def render(self) -> Any:
        return self._table.render()

    def close(self) -> None:
        self._table.close()

    def __copy__(self) -> Self:
        return copy.deepcopy(self)  # a copy that shared the game would move the original too


def _deal_option(options: Mapping[str, Any] | None) -> Any:
    if options is None:
        return None
    if not isinstance(options, Mapping):
        raise Big2Error(f"options must be a dict such as {{'deal': four hands}}, not {options!r:.200}")
    for name in options:
        if name not in ("deal", _API_TEST_OPTION):
            raise Big2Error(unknown("reset option", name, ["deal"]))
    return options.get("deal")
