"""Training a belief model on agents' games, by maximum likelihood."""

import itertools
import math
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple

import numpy as np
import torch

from big2.agents.search.dealing import holding_chances
from big2.analysis.belief_examples import Errand, Examples, play_jobs
from big2.analysis.belief_network import BeliefNetwork
from big2.engine.jit import Floats, Ints
from big2.rules import Rules

_GAMES_PER_JOB = 512  # all under the same rules
_JOBS_PER_ROUND = 12  # their examples are shuffled together
_MINIBATCH = 512
_LEARNING_RATE = 2.5e-3


class Course(NamedTuple):
    """What to train on and for how long. A name or a set of rules that is listed twice counts twice."""

    agents: Sequence[str]
    tables: Sequence[Rules]
    games: int
    seconds: float = math.inf  # counted from the first update; training stops at whichever limit comes first
    workers: int = 1
    device: str = "cpu"


def train_beliefs(
    network: BeliefNetwork, course: Course, random: np.random.Generator
) -> Generator[tuple[int, float], None, None]:
    """Learn from each example once. After each update, yields how many games were used and the share done."""
    network.to(course.device)
    games, started = 0, None
    jobs = _jobs(course, np.random.default_rng(random.integers(2**62)))
    with closing(_Learner(network, course)) as learner, closing(play_jobs(jobs, course.workers)) as parts:
        while batches := list(itertools.islice(parts, _JOBS_PER_ROUND)):
            examples, started = Examples.joined(batches), started or time.monotonic()
            order, fresh = random.permutation(len(examples.truth)), len(batches) * _games_per_job(course)
            used = games
            for first in range(0, len(order), _MINIBATCH):
                share = max(used / course.games, (time.monotonic() - started) / course.seconds)
                if share >= 1:
                    return
                learner.update(examples.take(rows := order[first : first + _MINIBATCH]), share)
                used = min(games + fresh * (first + len(rows)) // len(order), course.games)
                yield used, share
            games += fresh


def _games_per_job(course: Course) -> int:
    """Fewer in a short course, so that it still reaches all of its rules."""
    return min(_GAMES_PER_JOB, math.ceil(course.games / len(course.tables)))


def _jobs(course: Course, random: np.random.Generator) -> Iterator[Errand]:
    step = _games_per_job(course)
    tables = (course.tables[at] for _ in itertools.count() for at in random.permutation(len(course.tables)))
    for done, rules in zip(range(0, course.games, step), tables, strict=False):
        yield Errand(tuple(course.agents), rules, min(step, course.games - done), int(random.integers(2**62)))


class _Learner:
    """Updates the network on its device. The sums over all deals stay on the CPU, shared by threads."""

    def __init__(self, network: BeliefNetwork, course: Course) -> None:
        self._network, self._device = network, course.device
        self._optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98))
        self._thread_count = course.workers // 3 + 1
        self._threads = ThreadPoolExecutor(self._thread_count)

    def update(self, examples: Examples, share: float) -> None:
        """`share` is how far training has come. The learning rate rises quickly, holds, and falls to zero."""
        inputs = (torch.from_numpy(array).to(self._device) for array in (examples.tells, examples.opponents))
        logits = self._network(*inputs)
        arrays = logits.detach().exp().cpu().numpy(), examples.allowed, examples.sizes, examples.holdings
        parts = [np.array_split(array, self._thread_count) for array in arrays]
        gradient = np.concatenate(list(self._threads.map(_gradient, *parts)))
        self._optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(50 * share + 0.1, 1, 1.5 * (1 - share))
        self._optimizer.zero_grad()
        logits.backward(torch.from_numpy(gradient).to(self._device) / _MINIBATCH)
        self._optimizer.step()

    def close(self) -> None:
        self._threads.shutdown()
        self._network.cpu()


def _gradient(weights: Floats, allowed: Ints, sizes: Ints, holdings: Ints) -> Floats:
    """As for a softmax, the gradient of the negative log-likelihood is the chances less the truth."""
    chances, _ = holding_chances(weights, allowed, sizes)
    np.put_along_axis(chances, holdings, np.take_along_axis(chances, holdings, -1) - 1, -1)
    return chances
