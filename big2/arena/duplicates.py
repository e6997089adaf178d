"""Evaluations on duplicate deals: every deal is played once for each seat, with the agent in that seat."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from big2.agents.base import Agent, AgentLike, is_deterministic
from big2.agents.lineup import Pool
from big2.agents.loading import AgentsLike, load_lineup, load_pool
from big2.agents.playing import play_on
from big2.agents.population import as_population
from big2.agents.programs.agent import ending_programs
from big2.arena.playouts import batches_of, one_numpy_thread
from big2.engine.batch import GameBatch
from big2.engine.deals import check_seed, seeded_deals
from big2.engine.jit import Ints
from big2.errors import AgentError, Big2Error, unknown
from big2.game import Game, game_at
from big2.plumbing.arguments import check_count
from big2.plumbing.intervals import t_95
from big2.rules import Rules, RulesLike, load_rules

MAX_DEALS = 100_000_000
_DEALS_PER_BATCH = 512  # part of the order of an agent's random draws, so seeded results depend on it


class Deals(NamedTuple):
    """Deal i of an evaluation is number i of `seed`, and gave the agent `points[i]` over its games."""

    seed: int
    rules: Rules
    points: NDArray[np.int32]


class _WithDeals:
    """Slots keep the deals and the faults out of `vars` and `asdict`, which so give the four fields."""

    __slots__ = ("_deals", "_faults")

    def __setstate__(self, state: Any) -> None:
        fields, slots = state if isinstance(state, tuple) else (state, {})
        for name, value in (fields | slots).items():
            object.__setattr__(self, name, value)


@dataclass(frozen=True)
class MatchResult(_WithDeals):
    """How an agent did on duplicate deals.

    `score` is its points per game, and `ci95` half the width of the score's 95% interval. `win_rate` is the
    share of the games in which it went out first.
    """

    score: float
    ci95: float
    win_rate: float
    games: int

    @property
    def deal_scores(self) -> NDArray[np.float64]:
        """For each deal, the agent's mean points over that deal's games. Their mean is `score`."""
        deals = deals_of(self)
        return deals.points / np.float64(deals.rules.players)

    @property
    def faults(self) -> int:
        """How many default moves were played for the agent, if it is a program with `faults=count`."""
        return getattr(self, "_faults", (0, 0))[0]

    @property
    def opponent_faults(self) -> int:
        """The same for all of its opponents together."""
        return getattr(self, "_faults", (0, 0))[1]

    def __str__(self) -> str:
        faults = f"; faults: {self.faults:,} by the agent, {self.opponent_faults:,} by its opponents"
        return (
            f"{self.score:+.2f} ± {self.ci95:.2f} points per game, "
            f"winning {self.win_rate:.1%} of {self.games:,} games"
        ) + faults * bool(self.faults or self.opponent_faults)


def deals_of(result: MatchResult) -> Deals:
    deals = getattr(result, "_deals", None)
    if not isinstance(deals, Deals):
        raise Big2Error(
            f"only a result from big2.evaluate has the score of each deal, and not {result!r:.200}"
        )
    return deals


@dataclass
class Tally:
    """Sums over deals. The games of one deal share their luck, so a deal is one sample."""

    deals: int = 0
    games: int = 0
    points: int = 0
    squares: int = 0
    wins: int = 0
    faults: int = 0
    opponent_faults: int = 0

    def count(self, games: GameBatch, seats: Ints) -> Ints:
        """Add a batch from `play_duplicates`. Returns the agent's points in each deal."""
        points: Ints = (
            games.scores()[np.arange(len(games)), seats].reshape(-1, games.rules.players).sum(axis=1)
        )
        self.deals += len(points)
        self.games += len(games)
        self.points += int(points.sum())
        self.squares += int((points**2).sum())
        self.wins += int((games.seats == seats).sum())  # not a positive score, which a loser can have too
        return points

    def result(self) -> MatchResult:
        variance = (self.deals * self.squares - self.points**2) / (self.deals * (self.deals - 1))
        ci95 = t_95(self.deals) * math.sqrt(variance / self.deals) / (self.games // self.deals)
        result = MatchResult(self.points / self.games, ci95, self.wins / self.games, self.games)
        object.__setattr__(result, "_faults", (self.faults, self.opponent_faults))
        return result


def evaluate(
    agent: AgentLike,
    against: AgentsLike | Mapping[Any, float],
    *,
    deals: int = 1000,
    seed: int = 0,
    rules: RulesLike = "classic",
    progress: Callable[[int], None] | None = None,
    on_game: Callable[[Game, int], None] | None = None,
    draw_by: Literal["seat", "table"] = "seat",
) -> MatchResult:
    """Score `agent` on `deals` duplicate deals: each is played once for each seat, with `agent` in that seat.

    `against` is one agent for all the other seats, or a list with one for each, in turn order after `agent`.
    Or it is a population: a folder of agent files, or a dict of weights. Each deal then draws an opponent for
    each seat, or with `draw_by="table"` one for all.
    `progress` is called with the number of deals done, and `on_game` with each game and the agent's seat.
    """
    if draw_by not in ("seat", "table"):
        raise Big2Error(unknown("draw_by", draw_by, ("seat", "table")))
    tally, rules, seed = Tally(), load_rules(rules), check_seed(seed)
    opponents: Any = against
    if weights := as_population(against):
        opponents = load_pool(weights, rules, seed + 1, by_table=draw_by == "table")
    elif draw_by == "table" and isinstance(against, list | tuple):
        raise Big2Error('a list names each seat\'s opponent; for draw_by="table", give a dict of weights')
    try:
        return evaluate_into(tally, agent, opponents, deals, seed, rules, progress, on_game)
    except AgentError as error:
        if tally.deals > 1:
            error.so_far = tally.result()
            error.add_note(f"So far: {error.so_far}")
        raise


def evaluate_into(
    tally: Tally,
    agent: AgentLike,
    against: AgentsLike | Pool,
    deals: int,
    seed: int,
    rules: RulesLike,
    progress: Callable[[int], None] | None,
    on_game: Callable[[Game, int], None] | None,
) -> MatchResult:
    """As `evaluate`. If that is cut short, `tally` has the deals that were finished."""
    check_deals(deals)
    rules, seed = load_rules(rules), check_seed(seed)
    (player,) = load_lineup([agent], 1, rules, seed).agents
    if is_deterministic(player) and isinstance(agent, str) and agent == against:
        against = player
    points = []
    with one_numpy_thread(), ending_programs() as faults:
        for games, seats in play_duplicates(player, against, rules, seed, range(deals)):
            points.append(tally.count(games, seats).astype(np.int32))
            tally.faults, tally.opponent_faults = faults[player], faults.total() - faults[player]
            if on_game:
                for row, seat in enumerate(seats.tolist()):
                    on_game(game_at(games, row), seat)
            if progress:
                progress(tally.deals)
    result = tally.result()
    object.__setattr__(result, "_deals", Deals(seed, rules, np.concatenate(points)))
    return result


def check_deals(deals: int) -> None:
    check_count(deals, "deals", MAX_DEALS, least=2)


def play_duplicates(
    agent: Agent, against: AgentsLike | Pool, rules: Rules, seed: int, deals: range
) -> Iterator[tuple[GameBatch, Ints]]:
    """Batches of finished games, with a deal's games next to each other, and the agent's seat in each."""
    players = rules.players
    others = (
        against.members if isinstance(against, Pool) else load_lineup(against, players - 1, rules, seed + 1)
    )
    agents, draws = [agent, *others.agents], np.random.default_rng([seed, deals.start, 1])
    in_any_order = all(map(is_deterministic, agents))
    for batch in batches_of(deals, agents, _DEALS_PER_BATCH):
        hands = seeded_deals(seed, batch.start, len(batch))
        games = GameBatch(rules, hands.repeat(players, axis=0))
        seats = np.arange(len(games)) % players
        if isinstance(against, Pool):  # whoever the agent is, it meets the same opponents in a deal
            others = against.drawn(len(hands), players - 1, draws)
            others = others._replace(seats=others.seats.repeat(players, axis=0))
        play_on(games, others.after(agent).turned(seats), skip_forced=in_any_order)
        yield games, seats
