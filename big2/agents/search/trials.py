"""Trying moves out in worlds, which are deals of the unseen cards. Search and the coach share this.

All moves of a view meet the same worlds, so their differences are far less noisy than their scores.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from big2.agents.base import BatchAgent
from big2.agents.networks.agent import NetworkAgent
from big2.agents.search.beliefs import Beliefs, hunches_of
from big2.agents.search.dealing import Doubles
from big2.agents.search.rollouts import roll_out, roll_out_against, stakes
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


class Dealer:
    """Deals worlds for many views. A view's depend on the seed and on itself, and not on the other views."""

    def __init__(self, beliefs: Beliefs, views: ViewBatch, seed: int) -> None:
        self.views, self._hunches = views, hunches_of(beliefs, views)
        self.generators = [
            np.random.default_rng([seed, hand, table["turns"], *table["played"]])
            for hand, table in zip(views.hands, views.tables, strict=True)
        ]

    def deal(self, view: int, count: int) -> Ints:
        """The hands now held: count × 4."""
        return self._hunches.deal(view, count, self.generators[view])

    def games(self, views: Ints, hands: Ints) -> GameBatch:
        """A game at each of these views, with a row of `hands` in each."""
        return GameBatch.from_views(self.views.take(views), hands)


class Trials:
    """Some moves of the dealer's views, and how each has fared. `owners` are sorted, and name every view.

    Each world is the likeliest of `sifted` deals. `short` cuts the rollouts short. `opponents` plays the
    other seats in place of `agent`, and those rollouts always go to the end.
    """

    def __init__(
        self,
        agent: NetworkAgent,
        dealer: Dealer,
        owners: Ints,
        cards: Ints,
        *,
        short: bool = True,
        sifted: int = 1,
        opponents: BatchAgent | None = None,
    ) -> None:
        self._short, self._sifted = short, sifted
        self._agent, self._dealer = agent.for_rollouts(), dealer
        self._opponents = opponents and opponents.for_rollouts()
        self._views, self._owners, self._cards = dealer.views, owners, cards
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
            self.extend(np.flatnonzero(self.open), worlds)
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

    def extend(self, moves: Ints, worlds: int) -> None:
        """Try these moves, which have met all the worlds so far, in more: `worlds` in all."""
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
        count, generators = worlds * self._sifted, self._dealer.generators
        deals = np.stack([self._dealer.deal(view, count) for view in views])
        if self._sifted == 1:
            return deals
        credits = np.stack([generators[view].exponential(size=count) for view in views])
        return sift(self._opponents or self._agent, self._views.take(views), deals, credits, worlds)

    def _play(self, moves: Ints, hands: Ints, out: Structs) -> None:
        games = self._dealer.games(self._owners[moves], hands)
        seats = games.seats.copy()
        games.play(np.arange(len(moves)), self._cards[moves])
        if self._opponents:
            out["points"] = roll_out_against(self._agent, self._opponents, games, seats)
        else:
            out["points"], out["guessed"] = roll_out(self._agent, games, seats, short=self._short)
