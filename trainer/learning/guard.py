"""The checks that decide whether an update stands."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from big2.observations import COMPACT, MOVES

from .batch import Batch
from .learner import WEIGHTS, Learner

# No healthy weight, gradient, loss or advantage comes near this. Past it a number may still be finite, yet
# one such entry in Adam's second moment stops its weight from learning for thousands of steps.
LIMIT = 1e4
_LARGEST_VALUE = 50.0  # in rewards, of which an ordinary win is 1 or 2
_LARGEST_CELL = {"states": COMPACT.high.max(), "moves": MOVES.high.max()}


class Fault(NamedTuple):
    """The first tensor that went bad on one rank. `step` is the optimizer step, from 1; 0 is the batch."""

    stage: str
    tensor: str
    problem: str
    step: int = 0

    def __str__(self) -> str:
        return f"{self.tensor} {self.problem}, at the {self.stage} stage"


def check(stage: str, tensors: Mapping[str, Tensor], step: int = 0, limit: float = LIMIT) -> Fault | None:
    for name, tensor in tensors.items():
        largest = float(tensor.detach().abs().max()) if tensor.numel() else 0.0
        if not largest <= limit:  # true of NaN too
            problem = "holds NaN" if np.isnan(largest) else f"holds a value of size {largest:.3g}"
            return Fault(stage, name, problem, step)
    return None


def check_batch(batch: Batch) -> Fault | None:
    for name, high in _LARGEST_CELL.items():
        if getattr(batch, name).view(np.uint8).max() > high:  # unsigned, a negative cell is a large one
            return Fault("batch", name, "holds a cell outside its layout's range")
    floats = ("log_probabilities", "rewards", "returns", "advantages")
    return check("batch", {name: torch.from_numpy(getattr(batch, name)) for name in floats})


def check_gradients(learner: Learner, step: int) -> Fault | None:
    if not check("gradients", {"all": learner.gradients}):
        return None
    # Backward runs from the last layer to the first, so that is the order in which they went bad.
    weights = reversed(list(learner.network.named_parameters()))
    gradients = {
        f"the gradient of {name}": weight.grad for name, weight in weights if weight.grad is not None
    }
    return check("gradients", gradients, step)


def check_state(learner: Learner, step: int) -> Fault | None:
    """The optimizer first: a bad moment spoils its weight in the same step."""
    weights = {name: tensor for name, tensor in learner.tensors.items() if name.startswith(WEIGHTS)}
    counters = {name: tensor for name, tensor in learner.tensors.items() if name.endswith("/step")}
    moments = {name: tensor for name, tensor in learner.tensors.items() if name not in weights | counters}
    return (
        check("optimizer", moments, step)
        or check("optimizer", counters, step, limit=torch.finfo(torch.float32).max)
        or check("weights", weights, step)
    )


def check_policy(kl: float, max_kl: float, step: int) -> Fault | None:
    if kl <= max_kl:
        return None
    return Fault("policy", "the policy", f"moved by a KL of {kl:.3g}, past max_kl = {max_kl:g}", step)


def check_values(move_values: Tensor, step: int) -> Fault | None:
    """Wild values would spoil every later batch, which no undo could then mend."""
    return check("policy", {"the value of a move": move_values}, step, limit=_LARGEST_VALUE)
