"""Positions from agents' games with the cards that were really hidden, to train or test a belief model on."""

import functools
import multiprocessing
import signal
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from typing import NamedTuple

import numpy as np

from big2.agents.base import Agent
from big2.agents.lineup import Lineup
from big2.agents.loading import load_agent
from big2.agents.playing import play_on
from big2.agents.search.beliefs import by_place, certainties
from big2.agents.search.dealing import HOLDINGS, NUM_RANKS
from big2.agents.search.tells import encode_tells
from big2.arena.playouts import one_numpy_thread
from big2.cards import SEATS
from big2.engine.batch import GameBatch
from big2.engine.bits import DECK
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
    batch, parts = GameBatch.for_practice(rules, games, random), []

    def keep_some(rows: Ints) -> None:
        parts.append(Examples.of(batch, rows[random.random(len(rows)) < _KEPT]))

    pool = Lineup.of(agents).for_rollouts()
    pool.draw_from(random)
    with one_numpy_thread():
        play_on(batch, pool.drawn(games, SEATS, random), skip_forced=False, watch=keep_some)
    return Examples.joined(parts)


class Errand(NamedTuple):
    """Some games for a worker to play."""

    agents: tuple[str, ...]
    rules: Rules
    games: int
    seed: int


def play_jobs(jobs: Iterable[Errand], workers: int) -> Generator[Examples, None, None]:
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


def _play_job(job: Errand) -> Examples:
    return play_examples([*map(_load, job.agents)], job.rules, job.games, np.random.default_rng(job.seed))


@functools.cache
def _load(name: str) -> Agent:
    """A network draws its moves from its policy, so that no move that it might make looks impossible."""
    return load_agent(name, sample=True)
