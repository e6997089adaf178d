"""One game after another, as `env()`, `parallel_env()` and `SoloEnv` deal, step, observe and draw them."""

import copy
import importlib
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from big2.cards import SEATS, from_bits
from big2.engine.batch import GameBatch
from big2.engine.deals import check_seed
from big2.engine.views import ViewBatch
from big2.envs.illegal import Referee
from big2.envs.seeding import Seeding
from big2.errors import Big2Error, IllegalMoveError, unknown
from big2.game import Game, live_batch
from big2.moves import Move, MoveLike, action_id, check_seat
from big2.observations import Layout
from big2.observations.move_lists import Offer, layout_and_length
from big2.rules import Rules, RulesLike, load_rules

RENDER_MODES = ["human", "ansi", "rgb_array"]
RENDER_FPS = 2
NO_GAME_YET = "there is no game yet: call reset() first"
GAME_IS_OVER = "the game is over: call reset() to deal another"
ONLY_GAME = np.zeros(1, np.int64)
_SEED_LIMIT = 10**12  # short enough to type again
_OPTIONS = ("deal", "leader")
_API_TEST_OPTION = "options"  # PettingZoo's api_test passes this made-up option, and expects no error
_SEAT_ARRAYS = list(np.arange(SEATS).reshape(SEATS, 1))


class SingleGame:
    """The game in progress, and the settings of the environment that holds it."""

    def __init__(
        self,
        rules: RulesLike,
        observation: str,
        render_mode: str | None,
        illegal: str,
        actions: str,
        max_moves: int | None,
        skip_forced: bool,
    ) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise Big2Error(unknown("render_mode", render_mode, RENDER_MODES))
        self.rules = load_rules(rules)
        self.layout, self.max_moves = layout_and_length(self.rules, observation, actions, max_moves)
        self.render_mode = render_mode
        self.seeding = Seeding()
        self.to_move: int | None = None  # None once the game has ended, by an illegal move too
        self.rewards: tuple[int, ...] = (0,) * self.rules.players
        self.skip_forced = skip_forced
        # Ended before anyone was asked, as by a dragon. The first step then only pays the scores.
        self.awaits_payment = False
        self._referee = Referee(illegal, self.rules)
        self._game: Game | None = None
        self._offer: Offer | None = None  # of the seat to move
        self._renderer: Any = None

    @property
    def game(self) -> Game:
        if self._game is None:
            raise Big2Error(NO_GAME_YET)
        return self._game

    @property
    def games(self) -> GameBatch:
        """The game as the engine's batch of one."""
        return live_batch(self.game)

    def deal(self, seed: int | None, options: Mapping[str, Any] | None) -> None:
        """Deal what `Game(seed)` deals; the games that follow depend on that seed too."""
        seed = None if seed is None else check_seed(seed)
        hands, leader = _deal_options(options, self.rules)
        fixed = None if hands is None else Game.from_deal(hands, self.rules, leader=leader)
        if seed is not None:
            self.seeding.restart(seed)
        elif fixed is None:
            seed = int(self.seeding.generator.integers(_SEED_LIMIT))
        self._game = fixed or Game(seed, self.rules, leader=leader)
        self.rewards = (0,) * self.rules.players
        self.update()
        self.awaits_payment = self.game.over

    def require_turn(self) -> int:
        """The seat to move; an error says why there is none."""
        if self.to_move is None:
            raise Big2Error(NO_GAME_YET if self._game is None else GAME_IS_OVER)
        return self.to_move

    def play(self, action: MoveLike) -> None:
        if self.awaits_payment:
            self.awaits_payment = False
            return
        seat = self.require_turn()
        try:
            self.game.play(self._move_of(seat, action))
        except IllegalMoveError as error:
            self._referee.object_to(error)
            self.rewards, self.to_move = self._referee.rewards(seat), None
        else:
            self.update()

    def update(self) -> None:
        """Catch up with the moves that were made."""
        game, self._offer = self.game, None
        if self.skip_forced:
            self.games.play_forced(ONLY_GAME)
        if game.over:
            self.rewards, self.to_move = game.scores, None
        else:
            self.to_move = game.seat

    def offer(self, seat: int) -> Offer:
        """The seat's view and its actions, of which it has none off turn. Good until the next move."""
        if seat == self.to_move and self._offer is not None:
            return self._offer
        games = self.games
        # Slices, not the copies of `Game.view`: this is most of a step's time, and they go no further.
        hand, history = games.hands[0, seat : seat + 1], (games.logs, ONLY_GAME)
        views = ViewBatch(self.rules, _SEAT_ARRAYS[seat], hand, games.tables, history)
        offer = Offer(views, self.max_moves, np.ones(1, np.bool_) if self.to_move is None else None)
        if seat == self.to_move:
            self._offer = offer
        return offer

    def listed_moves(self) -> list[Move]:
        seat = self.require_turn()
        view, listed = self.game.view(), self.offer(seat).moves
        return (
            view.legal_moves() if listed is None else [view.move(self._text(cards)) for cards in listed.cards]
        )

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
        return {**vars(self), "_offer": None, "_renderer": None}  # neither slices nor a window can be copied

    def _move_of(self, seat: int, action: MoveLike) -> MoveLike:
        """With a list of moves, an integer is a row of it."""
        if self.max_moves is None or isinstance(action, Move | str):
            return action
        offer, row = self.offer(seat), action_id(action)
        if offer.moves is None or not 0 <= row < len(offer.moves.cards):
            raise offer.error(0, row)
        return self._text(offer.moves.cards[row])

    def _text(self, cards: int) -> str:
        return " ".join(from_bits(cards, self.rules.suits)) or "pass"


class SingleGameEnv:
    """What the environments of one game have in common."""

    _single: SingleGame

    @property
    def game(self) -> Game:
        """The game in progress, hidden cards included. Make moves with `step`, or in a copy of it."""
        return self._single.game

    @property
    def rules(self) -> Rules:
        return self._single.rules

    @property
    def layout(self) -> Layout:
        """Names each cell of an observation."""
        return self._single.layout

    def listed_moves(self) -> list[Move]:
        """The moves on offer to the seat on turn. With `actions="moves"`, action i makes the move at i."""
        return self._single.listed_moves()

    def render(self) -> Any:
        return self._single.render()

    def close(self) -> None:
        self._single.close()

    def __copy__(self) -> Self:
        return copy.deepcopy(self)  # a copy that shared the game would move the original too


def _deal_options(options: Mapping[str, Any] | None, rules: Rules) -> tuple[Any, int | None]:
    """The hands and the first seat to lead, where the options of `reset` give them."""
    if options is None:
        return None, None
    if not isinstance(options, Mapping):
        raise Big2Error(f"options must be a dict such as {{'deal': hands}}, not {options!r:.200}")
    for name in options:
        if name not in (*_OPTIONS, _API_TEST_OPTION):
            raise Big2Error(unknown("reset option", name, _OPTIONS))
    hands, leader = map(options.get, _OPTIONS)
    return hands, None if leader is None else check_seat(leader, rules, "the leader")
