"""Positions from agents' games with the cards that were really hidden, to train or test a belief model on."""

import functools
import multiprocessing
import signal
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from typing import NamedTuple

import numpy as np

from big2.agents.base import Agent, BatchAgent, ask_all
from big2.agents.loading import load_agent
from big2.analysis.beliefs import by_place, certainties
from big2.analysis.dealing import HOLDINGS, NUM_RANKS
from big2.analysis.tells import encode_tells
from big2.arena.playouts import one_numpy_thread
from big2.engine.batch import GameBatch
from big2.engine.bits import DECK
from big2.engine.deals import seeded_deals
from big2.engine.jit import Bytes, Ints
from big2.rules import Rules

_KEPT = 0.3  # the share of turns that become examples, since those of one game say much the same
_JOBS_AHEAD = 3  # for each worker


class Examples(NamedTuple):
    """Views, each with the cards that really lay in its places."""

    tells: Bytes
    opponents: Ints
    allowed: Ints
    sizes: Ints
    truth: Ints
    games: Ints  # which game of those played together each comes from

    @classmethod
    def of(cls, batch: GameBatch, rows: Ints) -> "Examples":
        views, hands = batch.views(rows), batch.hands[rows]
        undealt = DECK ^ np.bitwise_or.reduce(hands | views.tables["played"], axis=1)
        opponents = np.full(len(hands), views.rules.players - 1)
        return cls(encode_tells(views), opponents, *certainties(views), by_place(views, hands, undealt), rows)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: Ints) -> "Examples":
        return Examples(*(array[rows] for array in self))  # type: ignore[arg-type]

    @property
    def holdings(self) -> Ints:
        """The true holding of each place and rank: examples × places × ranks × 1."""
        return (self.truth[..., None] >> 4 * np.arange(NUM_RANKS) & HOLDINGS - 1)[..., None]


def play_examples(agents: Sequence[Agent], rules: Rules, games: int, random: np.random.Generator) -> Examples:
    """Some turns of fresh games, as the seat to move sees them. Each seat's agent is drawn from `agents`."""
    distinct = list({id(agent): agent for agent in agents}.values())  # each is asked once for all its seats
    indexes = [distinct.index(agent) for agent in agents]
    leaders = None
    if rules.next_lead == "winner":  # most deals of a match are then led by any seat
        leaders = np.where(random.random(games) < 0.5, random.integers(rules.players, size=games), -1)
    batch = GameBatch(rules, seeded_deals(int(random.integers(2**63)), 0, games), leaders)
    seated, rows, parts = random.choice(indexes, batch.hands.shape), np.arange(games), []
    while len(rows):
        kept = rows[random.random(len(rows)) < _KEPT]
        parts.append(Examples.of(batch, kept))
        movers = seated[rows, batch.seats[rows]]
        for index, agent in enumerate(distinct):
            if len(turn := rows[movers == index]):
                batch.play(turn, ask_all(agent, batch, turn))
        rows = rows[~batch.over[rows]]
    return Examples.joined(parts)


class Job(NamedTuple):
    """Some games for a worker to play."""

    agents: tuple[str, ...]
    rules: Rules
    games: int
    seed: int


def play_jobs(jobs: Iterable[Job], workers: int) -> Generator[Examples, None, None]:
    """Each job's examples, in order. They are the same for any number of workers."""
    if workers == 1:
        yield from map(_play_job, jobs)
        return
    # Ctrl-C is the parent's to handle.
    context, ignore_interrupts = multiprocessing.get_context("spawn"), (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(workers, context, signal.signal, ignore_interrupts)
    waiting: deque[Future[Examples]] = deque()
    try:
        for job in jobs:
            waiting.append(pool.submit(_play_job, job))
            if len(waiting) >= _JOBS_AHEAD * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _play_job(job: Job) -> Examples:
    random, agents = np.random.default_rng(job.seed), {name: _load(name) for name in job.agents}
    for name, agent in agents.items():
        if isinstance(agent, BatchAgent):
            agent.reseed(random)
            agents[name] = agent.for_rollouts()
    with one_numpy_thread():
        return play_examples([agents[name] for name in job.agents], job.rules, job.games, random)


@functools.cache
def _load(name: str) -> Agent:
    """A network draws its moves from its policy, so that no move that it might make looks impossible."""
    return load_agent(name, sample=True)
