"""What the benchmarks of search and the coach share: their options, and processes with a time limit."""

import argparse
import functools
import multiprocessing
import time
from collections.abc import Callable, Iterator

import numpy as np
from threadpoolctl import threadpool_limits

import big2
from big2.agents.base import BatchAgent
from big2.agents.networks.agent import NetworkAgent
from big2.engine.views import ViewBatch
from big2.game import GameSequence, live_batch

SEED = 2018  # no model was trained or tuned on these deals
Columns = dict[str, np.ndarray]


def add_options(parser: argparse.ArgumentParser, games: int, chunk: int = 50) -> None:
    add = parser.add_argument
    add("--rules", type=big2.load_rules, default="classic", help="default: %(default)s")
    add("--games", type=int, default=games, help="default: %(default)s")
    add("--first", type=int, default=0, help="the number of the first deal (default: %(default)s)")
    add("--seconds", type=float, help="stop after this long, with the games finished by then")
    add("--twins", type=int, default=23, help="of each real deal (default: %(default)s)")
    add("--workers", type=int, default=1, help="processes (default: %(default)s)")
    add("--chunk", type=int, default=chunk, help="games that a process plays at once (default: %(default)s)")
    add("--device", choices=("cpu", "cuda"), default="cpu", help="of the networks (default: %(default)s)")
    add("--save", metavar="FILE", help="keep the raw numbers in this .npz file")


@functools.cache
def load(name: str, rules: big2.Rules, device: str) -> BatchAgent:
    agent = big2.load_agent(name, seed=0).under(rules)
    if isinstance(agent, NetworkAgent) and device != "cpu":
        agent.network.to(device)
    return agent


def measure(
    function: Callable[[argparse.Namespace, range], Columns], options: argparse.Namespace
) -> Iterator[Columns]:
    """Call `function` on chunks of the deals. After each chunk, yields the columns of all so far, joined."""
    deals, started, parts = range(options.first, options.first + options.games), time.monotonic(), []
    chunks = [deals[first : first + options.chunk] for first in range(0, len(deals), options.chunk)]
    with multiprocessing.get_context("spawn").Pool(options.workers, threadpool_limits, (1,)) as pool:
        results = pool.imap_unordered(functools.partial(function, options), chunks)
        for _ in chunks:
            try:
                parts.append(results.next(options.seconds and started + options.seconds - time.monotonic()))
            except multiprocessing.TimeoutError:
                return
            columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
            if options.save:
                np.savez(options.save, **columns)
            yield columns


def decisions_in(games: GameSequence) -> tuple[ViewBatch, np.ndarray]:
    """Each turn of finished games at which there was a choice: the view, and the cards played."""
    views, rows = live_batch(games).turns_so_far()
    free = np.flatnonzero(views.choices().counts > 1)
    return views.take(free), live_batch(games).logs["cards"][rows, views.tables["turns"]][free]


def interval(values: np.ndarray) -> str:
    return f"{values.mean():+.2f} ± {1.96 * values.std() / max(len(values) - 1, 1) ** 0.5:.2f}"
