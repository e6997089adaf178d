"""One PPO update, checked at every stage.

The steps never wait for a GPU. A bad loss or gradient raises an alarm on the device, which freezes every
rank's weights. The checks read the steps' figures afterwards, and find the weights as that step found them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from big2.agents.networks.inputs import upload
from big2.agents.networks.outputs import run_network
from big2.agents.networks.segments import sum_by_decision
from big2.engine.jit import Ints
from big2.errors import Big2Error

from ..ranks.group import Ranks
from ..ranks.watchdog import beat
from ..settings import Settings
from . import guard, own_code
from .batch import Batch
from .guard import Fault
from .learner import Learner
from .loss import Minibatch, terms_of
from .schedule import Schedule

_KL_SAMPLE = 1024  # decisions


class Outcome(NamedTuple):
    """One rank's account of an update."""

    fault: Fault | None
    figures: dict[str, float]


class _Step(NamedTuple):
    """What an optimizer step leaves on the device, to be read after the last."""

    terms: dict[str, Tensor]
    gradient_sizes: Tensor  # this rank's own, by weight
    gradient_norm: Tensor
    go: Tensor  # 0 from the first step on at which any rank raised the alarm


def minibatches(decisions: int, count: int, epochs: int, random: np.random.Generator) -> Iterator[Ints]:
    """The decisions of each step. With fewer decisions than steps, some repeat, so that none is empty."""
    for _ in range(epochs):
        yield from np.array_split(np.resize(random.permutation(decisions), max(decisions, count)), count)


def evaluate(learner: Learner, batch: Batch, settings: Settings, schedule: Schedule) -> Minibatch:
    inputs, made = batch.inputs(), batch.starts[:-1] + batch.picks
    outputs = run_network(learner.network, inputs, learner.precision)
    new, hands = outputs.log_probabilities, batch.hands
    return Minibatch(
        log_probabilities=new.index_select(0, made),
        old_log_probabilities=batch.log_probabilities.index_select(0, made),
        values=outputs.move_values.index_select(0, made),
        values_with_hands=None
        if hands is None
        else learner.values_with_hands(inputs, hands).index_select(0, made),
        entropy=-sum_by_decision(new.exp() * new, inputs.owners, inputs.starts),
        advantages=batch.advantages,
        returns=batch.returns,
        rewards=batch.rewards,
        weights=torch.ones_like(batch.returns) if batch.weights is None else batch.weights,
        made=made,
        inputs=inputs,
        outputs=outputs,
        network=learner.network,
        settings=settings,
        entropy_weight=schedule.entropy_weight,
    )


def replay_step(
    learner: Learner, minibatch: Batch, settings: Settings, schedule: Schedule, step: int
) -> Fault | None:
    """The fault that one step's backward pass meets, if any."""
    return _blame(learner, *_backward(learner, minibatch, settings, schedule), step)


def update(
    learner: Learner,
    batch: Batch,
    settings: Settings,
    schedule: Schedule,
    ranks: Ranks,
    random: np.random.Generator,
) -> tuple[Outcome, Batch]:
    """Learn from `batch`, up to the first fault on any rank. Also returns what this rank read at the fault.

    Every rank takes the same number of steps and stops at the same one, whatever its own games held.
    """
    with ranks.watch.phase("checks"):
        fault = guard.check_batch(batch)
    decisions, alarm = ranks.mean([batch.decisions, fault is not None])
    if alarm:
        return Outcome(fault, {}), batch
    learner.seed_torch(random)
    counts = batch.starts.diff().cpu().numpy()

    def take(chosen: Ints) -> Batch:
        return batch.take(upload(chosen, learner.device), int(counts[chosen].sum()))

    count = max(1, round(decisions / settings.minibatch_size))
    plan = list(minibatches(batch.decisions, count, settings.epochs, random))
    steps: list[_Step] = []
    for chosen in plan:
        beat()
        go = steps[-1].go if steps else learner.alarm.new_ones(())
        steps.append(_step(learner, take(chosen), settings, schedule, ranks, go))

    with ranks.watch.phase("checks"):
        own_code.check_parameters(learner.network, learner.weights)
        table = [torch.stack([step.go, step.gradient_norm, *step.terms.values()]) for step in steps]
        if len({len(row) for row in table}) > 1:
            raise Big2Error("a loss must return the same keys at every step")
        went, *columns = torch.stack(table).T.cpu().numpy()
        if not went.all():
            bad = int(went.argmin())
            return Outcome(_blame(learner, *steps[bad][:2], bad + 1), {}), take(plan[bad])
        names = ["gradient_norm", *steps[0].terms]
        figures = {name: float(column.mean()) for name, column in zip(names, columns, strict=True)}
        sample = take(random.integers(batch.decisions, size=_KL_SAMPLE))
        fault, figures["kl"] = _verify(learner, sample, settings.max_kl, len(steps))
    return Outcome(fault, figures), batch


def _step(
    learner: Learner, minibatch: Batch, settings: Settings, schedule: Schedule, ranks: Ranks, go: Tensor
) -> _Step:
    terms, gradient_sizes = _backward(learner, minibatch, settings, schedule)
    sizes = torch.cat([torch.stack(list(terms.values())).abs(), gradient_sizes])
    learner.alarm.copy_(~(sizes.max() <= guard.LIMIT))
    ranks.average(learner.shared)
    go = go * (learner.alarm == 0)
    gradients = learner.gradients.masked_fill_(go == 0, 0)
    norm = torch.linalg.vector_norm(gradients)
    gradients.mul_((settings.max_gradient_norm / norm).clamp(max=1))
    learner.step(schedule.learning_rate, go)
    return _Step(terms, gradient_sizes, norm, go)


@torch.enable_grad()  # a bot may have turned them off
def _backward(
    learner: Learner, minibatch: Batch, settings: Settings, schedule: Schedule
) -> tuple[dict[str, Tensor], Tensor]:
    """Leave this rank's gradients in the learner. Returns the loss's terms, and the size of each gradient."""
    learner.network.train()
    try:
        terms = terms_of(learner.loss, evaluate(learner, minibatch, settings, schedule))
        gradient_sizes = learner.backward(terms["loss"])
    finally:
        learner.network.eval()
    return {name: term.detach() for name, term in terms.items()}, gradient_sizes


def _blame(learner: Learner, terms: dict[str, Tensor], gradient_sizes: Tensor, step: int) -> Fault | None:
    """What went bad at `step` on this rank."""
    size_of = dict(zip(learner.weights, gradient_sizes.tolist(), strict=True))
    # Backward runs from the last layer to the first, so that is the order in which they went bad.
    names = [name for name, _ in learner.network.named_parameters() if name in size_of][::-1]
    fault = guard.check("loss", {name: abs(float(term)) for name, term in terms.items()}, step)
    fault = fault or guard.check(
        "gradients", {f"the gradient of {name}": size_of[name] for name in names}, step
    )
    return fault and (guard.check_state(learner, step) or fault)  # the step before may be to blame


@torch.no_grad()
def _verify(learner: Learner, sample: Batch, max_kl: float, step: int) -> tuple[Fault | None, float]:
    """Check what the update left behind, and measure how far it moved the policy."""
    outputs, old = run_network(learner.network, sample.inputs(), learner.precision), sample.log_probabilities
    divergence = (old.exp() * (old - outputs.log_probabilities)).sum() / sample.decisions
    kl, largest_value = torch.stack([divergence, outputs.move_values.abs().max()]).tolist()
    fault = guard.check_state(learner, step) or guard.check_policy(kl, max_kl, step)
    return fault or guard.check_values(largest_value, step), kl
