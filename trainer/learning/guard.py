"""The checks that decide whether an update stands. Each makes a GPU wait only once."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import torch
from torch import Tensor

from big2.agents.networks.bundle import WEIGHTS
from big2.observations import LAYOUTS, MOVES

from .batch import Batch
from .learner import OPTIMIZER, Learner, Snapshot

# No healthy weight, gradient, loss or advantage comes near this. Past it a number may still be finite, yet
# one such entry in Adam's second moment stops its weight from learning for thousands of steps.
LIMIT = 1e4
FINITE = torch.finfo(torch.float32).max
_LARGEST_VALUE = 50.0  # in rewards, of which an ordinary win is 1 or 2
_LEAST_CHANGE = 1e-7  # of a weight in an update; float32 can hardly hold less
_LARGEST_CELL = {"states": max(layout.high.max() for layout in LAYOUTS.values()), "moves": MOVES.high.max()}


class Fault(NamedTuple):
    """The first tensor that went bad on one rank. `step` is the optimizer step, from 1; 0 is the batch."""

    stage: str
    tensor: str
    problem: str
    step: int = 0

    def __str__(self) -> str:
        return f"{self.tensor} {self.problem}, at the {self.stage} stage"


def sizes_of(tensors: Iterable[Tensor]) -> Tensor:
    """The largest magnitude in each, or NaN."""
    return torch.stack([tensor.detach().abs().max().float() for tensor in tensors])


def judge(stage: str, name: str, size: float, step: int, limit: float = LIMIT) -> Fault | None:
    if size <= limit:  # false of NaN too
        return None
    return Fault(stage, name, "holds NaN" if math.isnan(size) else f"holds a value of size {size:.3g}", step)


def _first(faults: Iterable[Fault | None]) -> Fault | None:
    return next(filter(None, faults), None)


def check(stage: str, sizes: Mapping[str, float], step: int) -> Fault | None:
    return _first(judge(stage, name, size, step) for name, size in sizes.items())


def check_batch(batch: Batch) -> Fault | None:
    floats = ("log_probabilities", "rewards", "returns", "advantages")
    cells = [getattr(batch, name).view(torch.uint8).max().float() for name in _LARGEST_CELL]  # -1 is then 255
    sizes = sizes_of([*cells, *(getattr(batch, name) for name in floats)]).tolist()
    for (name, high), size in zip(_LARGEST_CELL.items(), sizes, strict=False):
        if size > high:
            return Fault("batch", name, "holds a cell outside its layout's range")
    return check("batch", dict(zip(floats, sizes[len(cells) :], strict=True)), 0)


def worst_decision(batch: Batch, fault: Fault) -> int:
    """Where `check_batch` found `fault`. For a fault of a later stage, the first decision."""
    if fault.stage != "batch":
        return 0
    tensor = getattr(batch, fault.tensor)
    row = (tensor.view(torch.uint8).amax(1) if fault.tensor in _LARGEST_CELL else tensor.abs()).argmax()
    return int(row if len(tensor) == batch.decisions else (batch.starts <= row).sum() - 1)


def check_state(learner: Learner, step: int) -> Fault | None:
    """The optimizer first: a bad moment spoils its weight in the same step."""
    tensors = learner.tensors
    names = [name for name, tensor in tensors.items() if tensor.is_floating_point() and tensor.numel()]
    names.sort(key=lambda name: not name.startswith(OPTIMIZER))

    def verdict(name: str, size: float) -> Fault | None:
        if name.startswith(OPTIMIZER):
            return judge("optimizer", name, size, step, FINITE if name.endswith("/step") else LIMIT)
        if name in learner.infinite_by_design:
            return judge("weights", name, size, step, math.inf)
        # A buffer, such as a running variance, may be large.
        return judge(
            "weights", name, size, step, LIMIT if name.removeprefix(WEIGHTS) in learner.weights else FINITE
        )

    return _first(map(verdict, names, sizes_of(tensors[name] for name in names).tolist()))


def check_policy(kl: float, max_kl: float, step: int) -> Fault | None:
    if kl <= max_kl:
        return None
    return Fault("policy", "the policy", f"moved by a KL of {kl:.3g}, past max_kl = {max_kl:g}", step)


def check_values(largest: float, step: int) -> Fault | None:
    """Wild values would spoil every later batch, which no rollback could then mend."""
    return judge("policy", "the value of a move", largest, step, _LARGEST_VALUE)


def doubts(
    learner: Learner, before: Snapshot, after: Snapshot, gradient_norm: float, share_used: float
) -> Iterator[str]:
    """Why an update that stands may yet have been wasted."""
    if learner.outside_parameters:
        yield (
            "the loss depends on parameters outside the network, which big2 neither trains nor saves. If "
            "they should learn, make them part of the network: an nn.ModuleList, say, and not a list"
        )
    names = [WEIGHTS + name for name in learner.weights if WEIGHTS + name in after]
    moved = any(((after[name] - before[name]).abs() > _LEAST_CHANGE).any() for name in names)
    if gradient_norm == 0:
        yield "nothing is learning: in a whole update, the loss gave no weight of the network a gradient"
    elif not moved and share_used < 0.9:  # near the end, the learning rate is meant to vanish
        yield "nothing is learning: a whole update left the weights as they were. Is learning_rate too low?"
