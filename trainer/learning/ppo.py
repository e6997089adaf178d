"""One PPO update, checked at every stage."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from big2.agents.networks.network import Inputs, Outputs

from ..ranks.group import Ranks
from ..ranks.stopwatch import Stopwatch
from ..ranks.watchdog import beat
from ..settings import Settings
from . import guard
from .batch import Batch
from .guard import Fault
from .learner import Learner

_WARM_UP_UPDATES = 5
_KL_SAMPLE = 1024  # decisions


class Schedule(NamedTuple):
    learning_rate: float
    entropy_weight: float

    @classmethod
    def at(cls, settings: Settings, share_used: float, updates_kept: int) -> "Schedule":
        warmth = min(1, (updates_kept + 1) / _WARM_UP_UPDATES)
        entropy_weight = settings.entropy_start + (settings.entropy_end - settings.entropy_start) * share_used
        return cls(settings.learning_rate * warmth * (1 - share_used), entropy_weight)


class Outcome(NamedTuple):
    """One rank's account of an update."""

    fault: Fault | None
    figures: dict[str, float]


def evaluate(learner: Learner, batch: Batch) -> Outputs:
    inputs = Inputs.from_arrays(batch.states, batch.moves, batch.starts, learner.network.device)
    outputs: Outputs = learner.network(inputs, learner.precision)
    return outputs


def losses(outputs: Outputs, batch: Batch, clip: float) -> dict[str, Tensor]:
    """Everything is taken from log-probabilities of legal moves: no log of a probability, and no mask."""
    new = outputs.log_probabilities
    made, old, advantages, returns = (
        torch.from_numpy(array).to(new.device)
        for array in (
            batch.starts[:-1] + batch.picks,
            batch.log_probabilities,
            batch.advantages,
            batch.returns,
        )
    )
    # PPO does not clip a large ratio with a negative advantage; this limit keeps it from overflowing.
    ratio = (new[made] - old[made]).clamp(max=2).exp()
    gain = torch.minimum(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages)
    return {
        "policy_loss": -gain.mean(),
        "value_loss": (outputs.move_values[made] - returns).square().mean(),
        "entropy": -(new.exp() * new).sum() / batch.decisions,
    }


def minibatches(batch: Batch, count: int, epochs: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """The decisions of each step. With fewer decisions than steps, some repeat, so that none is empty."""
    for _ in range(epochs):
        yield from np.array_split(
            np.resize(random.permutation(batch.decisions), max(batch.decisions, count)), count
        )


def backward(
    learner: Learner, minibatch: Batch, settings: Settings, schedule: Schedule, step: int, watch: Stopwatch
) -> tuple[Fault | None, dict[str, Tensor]]:
    """Leave this rank's gradients in the learner."""
    learner.shared.zero_()
    parts = losses(evaluate(learner, minibatch), minibatch, settings.clip)
    loss = parts["policy_loss"] + settings.value_weight * parts["value_loss"]
    loss = loss - schedule.entropy_weight * parts["entropy"]
    loss.backward()  # type: ignore[no-untyped-call]
    with watch.phase("checks"):
        fault = guard.check("loss", parts, step) or guard.check_gradients(learner, step)
        return fault and (guard.check_state(learner, step) or fault), parts  # the step before may be to blame


def update(
    learner: Learner,
    batch: Batch,
    settings: Settings,
    schedule: Schedule,
    ranks: Ranks,
    random: np.random.Generator,
) -> tuple[Outcome, Batch]:
    """Learn from `batch`, and stop at the first fault on any rank. Also returns what this rank last read.

    Every rank takes the same number of steps and stops at the same one, whatever its own games held.
    """
    watch = ranks.watch
    with watch.phase("checks"):
        fault = guard.check_batch(batch)
    decisions, alarm = ranks.mean([batch.decisions, fault is not None])
    if alarm:
        return Outcome(fault, {}), batch
    totals: dict[str, float] = {}
    count = max(1, round(decisions / settings.minibatch_size))
    for step, chosen in enumerate(minibatches(batch, count, settings.epochs, random), start=1):
        beat()
        minibatch = batch.take(chosen)
        fault, parts = backward(learner, minibatch, settings, schedule, step, watch)
        learner.alarm.fill_(fault is not None)
        ranks.average(learner.shared)
        if learner.alarm.item():
            return Outcome(fault, {}), minibatch
        norm = learner.gradients.norm()
        if norm > settings.max_gradient_norm:
            learner.gradients.mul_(settings.max_gradient_norm / norm)
        learner.step(schedule.learning_rate)
        for name, value in {**parts, "gradient_norm": norm}.items():
            totals[name] = totals.get(name, 0) + value.item()
    with watch.phase("checks"):
        fault, kl = _verify(learner, batch, settings.max_kl, step, random)
    return Outcome(fault, {name: total / step for name, total in totals.items()} | {"kl": kl}), batch


def _verify(
    learner: Learner, batch: Batch, max_kl: float, step: int, random: np.random.Generator
) -> tuple[Fault | None, float]:
    """Check what the update left behind, and measure how far it moved the policy."""
    sample = batch.take(random.integers(batch.decisions, size=_KL_SAMPLE))
    with torch.inference_mode():
        outputs = evaluate(learner, sample)
        old = torch.from_numpy(sample.log_probabilities).to(learner.network.device)
        kl = float((old.exp() * (old - outputs.log_probabilities)).sum()) / sample.decisions
    fault = guard.check_state(learner, step) or guard.check_policy(kl, max_kl, step)
    return fault or guard.check_values(outputs.move_values, step), kl
