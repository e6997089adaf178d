"""`VectorEnv`: thousands of games stepped at once, each dealt again when it ends."""

import copy
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from big2.engine.actions import NO_ACTION, NUM_ACTIONS
from big2.engine.batch import GameBatch
from big2.engine.deals import seeded_deals
from big2.engine.jit import Bytes, Floats, Ints
from big2.engine.views import ViewBatch
from big2.envs import vector_kernels as kernels
from big2.envs.batches import check_actions, check_size, first_error
from big2.envs.seeding import Seeding
from big2.errors import Big2Error
from big2.observations import encode, get_layout
from big2.observations.move_lists import LegalMoves, Offer, list_length, list_moves
from big2.rules import RulesLike, load_rules


class Turn(NamedTuple):
    """What the seat to move sees in each game. The next step overwrites these arrays."""

    observation: Bytes
    action_mask: NDArray[np.bool_]
    seat: Ints
    rewards: Floats
    done: NDArray[np.bool_]


class VectorEnv:
    """`num_games` games side by side. One that ends gives its scores and already shows its next deal.

    With `actions="moves"`, an action is a place in that game's part of `moves()`, which then holds at most
    `max_moves` (by default 32). With `skip_forced`, a seat that has only one legal move makes it unasked.
    """

    def __init__(
        self,
        num_games: int = 1024,
        seed: int | None = None,
        *,
        rules: RulesLike = "classic",
        observation: str = "full",
        actions: str = "ids",
        max_moves: int | None = None,
        skip_forced: bool = False,
    ) -> None:
        self.num_games = num_games = check_size("num_games", num_games)
        self.rules = load_rules(rules)
        self.layout = get_layout(observation, self.rules)
        self._max_moves = list_length(actions, max_moves)
        self._skip_forced = bool(skip_forced)
        self._seeding = Seeding(seed)
        self._dealt = 0  # the next deal is this one of the seed
        self._games: GameBatch | None = None
        self._offer: Offer | None = None  # with a list of moves
        self._rows = np.arange(num_games)
        self._hands = np.zeros(num_games, np.int64)  # of the seats to move
        self._cells = np.zeros(num_games * NUM_ACTIONS, np.uint32)  # end to end, so little of it is touched
        self._starts = np.zeros(num_games + 1, np.int64)
        self._turn = Turn(
            observation=np.zeros((num_games, self.layout.size), np.int8),
            action_mask=np.zeros((num_games, self._max_moves or NUM_ACTIONS), np.bool_),
            seat=np.zeros(num_games, np.int64),
            rewards=np.zeros((num_games, self.rules.players), np.float32),
            done=np.zeros(num_games, np.bool_),
        )

    def reset(self, seed: int | None = None) -> Turn:
        """Deal every game afresh. With a seed, the deals and sampled actions start over from it."""
        if seed is not None:
            self._seeding.restart(seed)
            self._dealt = 0
        self._games = GameBatch(self.rules, seeded_deals(self._seeding.seed, self._dealt, self.num_games))
        self._dealt += self.num_games
        return self._advance(self._games, np.full(self.num_games, NO_ACTION, np.int64))

    def step(self, actions: ArrayLike) -> Turn:
        """Make one move in each game. If any is illegal, the error names its game and none is made."""
        games, actions = self._started(), check_actions(actions, self.num_games)
        if self._offer is not None or not kernels.all_legal(actions, self._cells, self._starts):
            offer = self._offer or Offer(games.views(self._rows), None)
            if not (allowed := offer.allows(actions)).all():
                raise first_error(offer, actions, ~allowed)
            if offer.moves is not None:
                actions = offer.moves.actions[offer.moves.starts[:-1] + actions]
        return self._advance(games, actions)

    def moves(self) -> LegalMoves:
        """The legal moves of the seats to move, with their features. Later steps leave these arrays alone."""
        if self._offer is not None and self._offer.moves is not None:
            return copy.deepcopy(self._offer.moves)
        views = self._started().views(self._rows)
        return list_moves(views, views.choices())

    def sample_actions(self) -> Ints:
        """A uniformly random legal action for each game."""
        self._started()
        draws = self._seeding.generator.random(self.num_games)
        if self._offer is not None:
            rows: Ints = (draws * self._offer.mask.sum(axis=1)).astype(np.int64)
            return rows
        return kernels.pick_actions(self._cells, self._starts, draws)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)  # a copy that shared the games would move the original too

    def _started(self) -> GameBatch:
        if self._games is None:
            raise Big2Error("call reset() before the first step")
        return self._games

    def _advance(self, games: GameBatch, actions: Ints) -> Turn:
        turn, cells, starts = self._turn, self._cells, self._starts
        self._dealt = kernels.advance(
            actions, self._skip_forced, self._seeding.seed, self._dealt,
            games.hands, games.tables, games.logs, games.book,
            cells, starts, turn.seat, self._hands, turn.rewards, turn.done,
        )  # fmt: skip
        if self._max_moves is None:
            turn.action_mask.fill(False)  # all of it, since the caller may have written to it
            kernels.mark(turn.action_mask, cells, starts)
        else:
            self._offer = Offer(games.views(self._rows), self._max_moves)
            turn.action_mask[:] = self._offer.mask
        views = ViewBatch(self.rules, turn.seat, self._hands, games.tables, (games.logs, self._rows))
        encode(self.layout, views, turn.observation)
        return turn
