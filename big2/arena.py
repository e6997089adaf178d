"""Duplicate matches: every deal is played four times, with the agent once in each seat."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from big2.agents.base import Agent, ask_all
from big2.agents.loading import AgentLike, load_agent
from big2.cards import SEATS
from big2.engine.batch import GameBatch
from big2.engine.deals import check_seed, seeded_deals
from big2.engine.jit import Ints
from big2.errors import Big2Error
from big2.game import Game, game_at
from big2.rules import Rules, RulesLike, load_rules

MAX_DEALS = 100_000_000
_DEALS_PER_BATCH = 512
_Z_95 = 1.96


@dataclass(frozen=True)
class MatchResult:
    """`score` is points per game, and `ci95` the half-width of its 95% interval, taken over deals."""

    score: float
    ci95: float
    win_rate: float
    games: int

    def __str__(self) -> str:
        return (
            f"{self.score:+.2f} ± {self.ci95:.2f} points per game, "
            f"winning {self.win_rate:.1%} of {self.games:,} games"
        )


@dataclass
class Tally:
    """Sums over deals. The four games of a deal share their luck, so a deal is one sample."""

    deals: int = 0
    points: int = 0
    squares: int = 0
    wins: int = 0

    def add(self, scores: Ints) -> None:
        """`scores` are the agent's, deals × 4."""
        self.deals += len(scores)
        self.points += int(scores.sum())
        self.squares += int((scores.sum(axis=1) ** 2).sum())
        self.wins += int((scores > 0).sum())

    def result(self) -> MatchResult:
        games = SEATS * self.deals
        variance = (self.deals * self.squares - self.points**2) / (self.deals * (self.deals - 1))
        ci95 = _Z_95 * math.sqrt(variance / self.deals) / SEATS
        return MatchResult(self.points / games, ci95, self.wins / games, games)


def evaluate(
    agent: AgentLike,
    against: AgentLike,
    *,
    deals: int = 1000,
    seed: int = 0,
    rules: RulesLike = "classic",
    progress: Callable[[int], None] | None = None,
    on_game: Callable[[Game, int], None] | None = None,
) -> MatchResult:
    """Play `agent` against three copies of `against`, on `deals` duplicate deals.

    `progress` is called with the number of deals done, and `on_game` with each game and the agent's seat.
    """
    check_deals(deals)
    rules, seed = load_rules(rules), check_seed(seed)
    agent = load_agent(agent, rules=rules, seed=seed)
    against = load_agent(against, rules=rules, seed=seed + 1)
    tally = Tally()
    # NumPy's threads spin after a product, and starve torch's when the two kinds of agent take turns.
    with threadpool_limits(1, user_api="blas"):
        for games, seats in play_duplicates(agent, against, rules, seed, range(deals)):
            tally.add(agent_scores(games, seats))
            if on_game:
                for row, seat in enumerate(seats.tolist()):
                    on_game(game_at(games, row), seat)
            if progress:
                progress(tally.deals)
    return tally.result()


def check_deals(deals: int) -> None:
    if not isinstance(deals, int | np.integer) or not 2 <= deals <= MAX_DEALS:
        raise Big2Error(f"deals must be a whole number from 2 to {MAX_DEALS:,}, not {deals!r:.200}")


def play_duplicates(
    agent: Agent, against: Agent, rules: Rules, seed: int, deals: range
) -> Iterator[tuple[GameBatch, Ints]]:
    """Batches of finished games, four to a deal, with the agent's seat in each."""
    for first in deals[::_DEALS_PER_BATCH]:
        hands = seeded_deals(seed, first, min(_DEALS_PER_BATCH, deals.stop - first))
        games = GameBatch(rules, hands.repeat(SEATS, axis=0))
        rows = np.arange(len(games))
        seats = rows % SEATS
        while len(rows):
            actions = np.empty(len(rows), np.int64)
            ours = games.seats[rows] == seats[rows]
            for player, turn in ((agent, ours), (against, ~ours)):
                if turn.any():
                    actions[turn] = ask_all(player, games, rows[turn])
            games.play(rows, actions)
            rows = rows[~games.over[rows]]
        yield games, seats


def agent_scores(games: GameBatch, seats: Ints) -> Ints:
    return games.scores()[np.arange(len(games)), seats].reshape(-1, SEATS)
