"""The decisions that one update learns from. They stay on the network's device."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from big2.agents.networks.inputs import Inputs, make_inputs

_BY_MOVE = ("moves", "log_probabilities")


class Batch(NamedTuple):
    """Decision i has the moves from `starts[i]` to `starts[i + 1]`. A turn with one legal move is none."""

    states: Tensor
    starts: Tensor
    picks: Tensor  # the move made, counted from the decision's first
    rewards: Tensor  # the deciding seat's final reward
    returns: Tensor
    advantages: Tensor
    moves: Tensor  # this and the next have a row for each move
    log_probabilities: Tensor
    history: Tensor | None = None  # as bits, for a network that asks for it
    hands: Tensor | None = None  # the opponents' cards in turn order, as bits, for a critic that asks
    weights: Tensor | None = None  # where only a sample of the decisions is kept, what each stands for

    @property
    def decisions(self) -> int:
        return len(self.states)

    def inputs(self) -> Inputs:
        return make_inputs(self.states, self.moves, self.starts, self.history)

    def to(self, device: torch.device) -> "Batch":
        return Batch._make(None if tensor is None else tensor.to(device) for tensor in self)

    def take(self, decisions: Tensor, moves: int | None = None) -> "Batch":
        """Giving the number of their `moves` saves a wait for the GPU."""
        first = self.starts[decisions]
        counts = self.starts[decisions + 1] - first
        starts = starts_of(counts)
        shifts = torch.repeat_interleave(first - starts[:-1], counts, output_size=moves)
        rows = shifts + torch.arange(len(shifts), device=shifts.device)
        taken = {
            name: tensor.index_select(0, rows if name in _BY_MOVE else decisions)
            for name, tensor in self._asdict().items()
            if tensor is not None and name != "starts"
        }
        return Batch(starts=starts, **taken)


def starts_of(counts: Tensor) -> Tensor:
    return functional.pad(counts.cumsum(0), (1, 0))
