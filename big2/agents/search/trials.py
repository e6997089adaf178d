"""Trying moves out in worlds, which are deals of the unseen cards. Search and the coach share this.

All moves of a view meet the same worlds, so their differences are far less noisy than their scores.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from big2.agents.networks.agent import NetworkAgent
from big2.agents.search.beliefs import Beliefs, hunches_of
from big2.agents.search.dealing import Doubles
from big2.agents.search.rollouts import roll_out, stakes
from big2.agents.search.sifting import sift
from big2.cards import SEATS
from big2.engine.batch import GameBatch
from big2.engine.jit import Ints, Structs
from big2.engine.views import ViewBatch
from big2.plumbing.arguments import check_count

MAX_WORLDS = 65_536
OUTCOME = np.dtype(
    [
        ("points", np.float32),
        ("guessed", np.bool_),  # the points are the network's value, since the rollout was cut short
        ("stands", np.bool_),  # nobody beat the play, so the seat took the trick
        ("lets_out", np.int8),  # how many seats on sits the opponent that went out at its next turn; or 0
        ("pays", np.bool_),  # and the seat then paid for everyone
    ]
)
_ROLLOUTS_AT_ONCE = 4096
_WORLDS_SIFTED_AT_ONCE = 256
_DOUBT = 1.75  # by how many standard errors a move may be better than it seems
# In classic points:
_WORTH_FINDING = 0.12  # a move that cannot be this much better than the leader is tried no further
_USUAL_SPREAD = 4.0  # of the difference between two moves in one world


def check_worlds(worlds: int) -> int:
    return check_count(worlds, "worlds", MAX_WORLDS, least=2)


def generator_for(views: ViewBatch, view: int, seed: int) -> np.random.Generator:
    """Draws that depend on the seed and on this view, and not on which other views are in the batch."""
    table = views.tables[view]
    return np.random.default_rng([seed, views.hands[view], table["turns"], *table["played"]])


class Trials:
    """Some moves of many views, and how each has fared. `owners` are sorted, and name every view.

    Each world is the likeliest of `sifted` deals from the beliefs. `short` cuts the rollouts short.
    """

    def __init__(
        self,
        agent: NetworkAgent,
        beliefs: Beliefs,
        views: ViewBatch,
        owners: Ints,
        cards: Ints,
        seed: int,
        *,
        short: bool = True,
        sifted: int = 1,
    ) -> None:
        self._short, self._sifted = short, sifted
        self._agent, self._hunches = agent.for_rollouts(), hunches_of(beliefs, views)
        self._views, self._owners, self._cards = views, owners, cards
        self._generators = [generator_for(views, view, seed) for view in range(len(views.seats))]
        self.outcomes = np.zeros((len(owners), 0), OUTCOME)  # moves × worlds
        self.worlds = np.zeros(len(owners), np.int64)  # how many each move has met
        self.open = np.ones(len(owners), np.bool_)  # the moves that are still being tried

    def race(self, head_starts: Doubles, rounds: Iterable[int], fewest: Ints | int = 0) -> Ints:
        """Try the moves in more worlds each round, and drop those that lag. Returns each view's leader.

        A move's standing is its mean points plus its head start. None is dropped before `fewest` worlds.
        """
        starts = np.searchsorted(self._owners, np.arange(len(self._views.seats)))
        leaders, unit = starts, stakes(self._views.rules)
        for worlds in rounds:
            self._try(np.flatnonzero(self.open), worlds)
            standings = np.where(self.open, self.mean(self.outcomes["points"]) + head_starts, -np.inf)
            contested = np.logical_or.reduceat(self.open, starts)
            leaders = np.where(contested, np.lexsort((-standings, self._owners))[starts], leaders)
            ahead = leaders[self._owners]
            gaps, errors = self.differences(ahead)
            # A few worlds may all agree by chance, so count in one that differs as much as is usual.
            errors = np.hypot(errors, _USUAL_SPREAD * unit / self.worlds)
            hopes = gaps + head_starts - head_starts[ahead] + _DOUBT * errors
            is_leader = ahead == np.arange(len(ahead))
            self.open &= is_leader | (hopes > _WORTH_FINDING * unit) | (worlds < fewest)
            self.open &= np.bincount(self._owners, self.open)[self._owners] > 1
            if not self.open.any():
                break
        return leaders

    def mean(self, values: NDArray[np.generic]) -> Doubles:
        """The mean of each move's `values` (moves × worlds) over the worlds that it has met."""
        means: Doubles = values.mean(axis=1, dtype=np.float64, where=self._met)
        return means

    def error(self, values: NDArray[np.generic]) -> Doubles:
        """The standard error of that mean."""
        errors: Doubles = values.std(axis=1, dtype=np.float64, ddof=1, where=self._met) / np.sqrt(self.worlds)
        return errors

    def differences(self, others: Ints) -> tuple[Doubles, Doubles]:
        """Each move's points less those of `others`, which met no fewer worlds; and the standard error."""
        gaps = self.outcomes["points"] - self.outcomes["points"][others]
        return self.mean(gaps), self.error(gaps)

    @property
    def _met(self) -> NDArray[np.bool_]:
        return np.arange(self.outcomes.shape[1]) < self.worlds[:, None]

    def _try(self, moves: Ints, worlds: int) -> None:
        fresh = worlds - self.outcomes.shape[1]
        views, places = np.unique(self._owners[moves], return_inverse=True)
        sizes = np.diff([*range(0, fresh, _WORLDS_SIFTED_AT_ONCE), fresh])
        deals = np.hstack([self._deal(views, size) for size in sizes])
        tried, hands = moves.repeat(fresh), deals[places].reshape(-1, SEATS)
        outcomes = np.zeros(len(tried), OUTCOME)
        for first in range(0, len(tried), _ROLLOUTS_AT_ONCE):
            part = slice(first, first + _ROLLOUTS_AT_ONCE)
            self._play(tried[part], hands[part], outcomes[part])
        self.outcomes = np.hstack([self.outcomes, np.zeros((len(self.worlds), fresh), OUTCOME)])
        self.outcomes[moves, -fresh:], self.worlds[moves] = outcomes.reshape(-1, fresh), worlds

    def _deal(self, views: Ints, worlds: int) -> Ints:
        """Views × worlds × 4."""
        count, generators = worlds * self._sifted, self._generators
        deals = np.stack([self._hunches.deal(view, count, generators[view]) for view in views])
        if self._sifted == 1:
            return deals
        credits = np.stack([generators[view].exponential(size=count) for view in views])
        return sift(self._agent, self._views.take(views), deals, credits, worlds)

    def _play(self, moves: Ints, hands: Ints, out: Structs) -> None:
        views, rows = self._views.take(self._owners[moves]), np.arange(len(moves))
        games, turn, players = GameBatch.from_views(views, hands), views.tables["turns"], views.rules.players
        games.play(rows, self._cards[moves])
        out["points"], out["guessed"] = roll_out(self._agent, games, views.seats, short=self._short)

        # With fewer seats in the trick than at the table, these turns can reach into the next trick.
        turns = np.minimum(turn[:, None] + np.arange(1, players), games.logs.shape[1] - 1)
        replies = games.logs[rows[:, None], turns]
        this_trick = replies["lead"].cumsum(axis=1) == 0
        out["stands"] = ~((replies["cards"] != 0) & this_trick).any(axis=1)
        moved_again = (replies["seat"] == views.seats[:, None]) & (turns < games.tables["turns"][:, None])
        at_once = games.over & (games.tables["turns"] <= turn + players) & ~moved_again.any(axis=1)
        out["lets_out"] = at_once * ((games.seats - views.seats) % players)
        out["pays"] = at_once & (games.payers() == views.seats)
