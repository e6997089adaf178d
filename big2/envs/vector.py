"""`VectorEnv`: thousands of games stepped at once, each dealt again when it ends."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from big2.cards import SEATS
from big2.engine import turns
from big2.engine.actions import ACTION_OF_SLOTS, NUM_ACTIONS
from big2.engine.batch import GameBatch
from big2.engine.bits import slots_of
from big2.engine.deals import check_seed, deal, seeded_deals
from big2.engine.jit import Bytes, Floats, Ints, Structs, kernel
from big2.engine.views import ViewBatch
from big2.errors import Big2Error, InvalidMoveError
from big2.observations import encode, get_layout
from big2.rules import RulesLike, load_rules

MAX_GAMES = 1_000_000


class Turn(NamedTuple):
    """What the seat to move sees in each game. The next step overwrites these arrays."""

    observation: Bytes
    action_mask: NDArray[np.bool_]
    seat: Ints
    rewards: Floats
    done: NDArray[np.bool_]


class VectorEnv:
    """`num_games` games side by side. One that ends gives its scores and already shows its next deal."""

    def __init__(
        self,
        num_games: int = 1024,
        seed: int | None = None,
        *,
        rules: RulesLike = "classic",
        observation: str = "full",
    ) -> None:
        if not isinstance(num_games, int | np.integer) or not 1 <= num_games <= MAX_GAMES:
            raise Big2Error(f"num_games must be a whole number from 1 to {MAX_GAMES:,}, not {num_games!r}")
        self.num_games = int(num_games)
        self.rules = load_rules(rules)
        self.layout = get_layout(observation, self.rules)
        self._reseed(seed)
        self._games: GameBatch | None = None
        self._rows = np.arange(num_games)
        self._hands = np.zeros(num_games, np.int64)  # of the seats to move
        self._legal = np.empty(num_games * NUM_ACTIONS, np.int16)  # end to end, so little of it is touched
        self._legal_starts = np.zeros(num_games + 1, np.int64)
        self._turn = Turn(
            observation=np.zeros((num_games, self.layout.size), np.int8),
            action_mask=np.zeros((num_games, NUM_ACTIONS), np.bool_),
            seat=np.zeros(num_games, np.int64),
            rewards=np.zeros((num_games, SEATS), np.float32),
            done=np.zeros(num_games, np.bool_),
        )

    def reset(self, seed: int | None = None) -> Turn:
        """Deal every game afresh. With a seed, the deals and sampled actions start over from it."""
        if seed is not None:
            self._reseed(seed)
        self._games = GameBatch(self.rules, seeded_deals(self._seed, self._dealt, self.num_games))
        self._dealt += self.num_games
        return self._show(self._games)

    def step(self, actions: ArrayLike) -> Turn:
        """Make one move in each game. If any is illegal, the error names its game and none is made."""
        games = self._started()
        ids = np.asarray(actions)
        if ids.shape != (self.num_games,) or ids.dtype.kind not in "iu":
            raise InvalidMoveError(
                f"step takes {self.num_games} integer actions, not {ids.dtype} of shape {ids.shape}"
            )
        games.play(self._rows, ids.astype(np.int64))
        return self._show(games)

    def sample_actions(self) -> Ints:
        """A uniformly random legal action for each game."""
        self._started()
        return _pick_actions(self._legal, self._legal_starts, self._random.random(self.num_games))

    def _reseed(self, seed: int | None) -> None:
        self._seed = check_seed(seed)
        self._random = np.random.default_rng(self._seed)
        self._dealt = 0

    def _started(self) -> GameBatch:
        if self._games is None:
            raise Big2Error("call reset() before the first step")
        return self._games

    def _show(self, games: GameBatch) -> Turn:
        turn = self._turn
        self._dealt = _replace_finished(
            games.hands,
            games.tables,
            games.logs,
            games.book,
            self._seed,
            self._dealt,
            turn.rewards,
            turn.done,
        )
        _list_actions(
            games.hands, games.tables, games.book, turn.seat, self._hands, self._legal, self._legal_starts,
            turn.action_mask,
        )  # fmt: skip
        encode(self.layout, ViewBatch(self.rules, turn.seat, self._hands, games.tables), turn.observation)
        return turn


@kernel
def _replace_finished(
    hands: Ints,
    tables: Structs,
    logs: Structs,
    book: Structs,
    seed: int,
    dealt: int,
    rewards: Floats,
    done: NDArray[np.bool_],
) -> int:
    """Score and redeal the games that are over, and return the number of deals so far."""
    rewards.fill(0)
    for game in range(len(hands)):
        done[game] = tables[game].over
        if done[game]:
            turns.settle(hands, game, tables[game].seat, book[0], rewards)
            deal(seed, dealt, hands, game)
            turns.start(hands, tables, logs, game, book[0])
            dealt += 1
    return dealt


@kernel
def _list_actions(
    hands: Ints,
    tables: Structs,
    book: Structs,
    seats: Ints,
    own_hands: Ints,
    actions: NDArray[np.int16],
    starts: Ints,
    masks: NDArray[np.bool_],
) -> None:
    """Write each game's seat to move, its hand, and its legal actions as a list and as a mask."""
    legal = np.empty(NUM_ACTIONS, np.int64)
    for game in range(len(hands)):
        seats[game] = tables[game].seat
        hand = own_hands[game] = hands[game, seats[game]]
        masks[game].fill(False)
        moves = turns.list_legal(hand, tables[game], book[0], legal)
        starts[game + 1] = starts[game] + moves
        for move in range(moves):
            action = actions[starts[game] + move] = ACTION_OF_SLOTS[slots_of(legal[move], hand)]
            masks[game, action] = True


@kernel
def _pick_actions(actions: NDArray[np.int16], starts: Ints, draws: NDArray[np.float64]) -> Ints:
    picked = np.empty(len(draws), np.int64)
    for game in range(len(draws)):
        picked[game] = actions[starts[game] + int(draws[game] * (starts[game + 1] - starts[game]))]
    return picked
