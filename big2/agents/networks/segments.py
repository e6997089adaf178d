"""Sums and softmaxes over each decision's moves, which lie end to end.

No sum here scatters, forwards or backwards: that is slow on a CPU, and on a GPU it adds in a random order.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def _sum_runs(values: Tensor, starts: Tensor) -> Tensor:
    rows = torch.arange(len(values), device=values.device)
    table = values.reshape(len(values), -1).contiguous()
    sums = functional.embedding_bag(rows, table, starts, mode="sum", include_last_offset=True)
    return sums.view(len(starts) - 1, *values.shape[1:])


class _SumByDecision(torch.autograd.Function):
    @staticmethod
    def forward(memo: Any, values: Tensor, owners: Tensor, starts: Tensor) -> Tensor:
        memo.save_for_backward(owners)
        return _sum_runs(values, starts)

    @staticmethod
    def backward(memo: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return gradient.index_select(0, *memo.saved_tensors), None, None


class _AddByDecision(torch.autograd.Function):
    """`moves += shared[owners]`, in place. Both may end in rows of padding."""

    @staticmethod
    def forward(memo: Any, moves: Tensor, shared: Tensor, owners: Tensor, starts: Tensor) -> Tensor:
        memo.mark_dirty(moves)
        memo.save_for_backward(functional.pad(starts, (0, len(shared) + 1 - len(starts)), value=len(owners)))
        memo.moves = len(owners)
        moves[: len(owners)].add_(shared.index_select(0, owners))
        return moves

    @staticmethod
    def backward(memo: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None, None]:
        return gradient, _sum_runs(gradient[: memo.moves], *memo.saved_tensors), None, None


sum_by_decision: Callable[[Tensor, Tensor, Tensor], Tensor] = _SumByDecision.apply
add_by_decision: Callable[[Tensor, Tensor, Tensor, Tensor], Tensor] = _AddByDecision.apply


def log_softmax(logits: Tensor, owners: Tensor, starts: Tensor) -> Tensor:
    """In log space, so that it and its gradient are finite however small a chance is."""
    largest = logits.new_zeros(len(starts) - 1).scatter_reduce(
        0, owners, logits.detach(), "amax", include_self=False
    )
    shifted = logits - largest.index_select(0, owners)
    log_totals = sum_by_decision(shifted.exp(), owners, starts).log()
    return add_by_decision(shifted.clone(), -log_totals, owners, starts)
