"""The two optimizers, with all their state in plain tensors from the first step on."""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adam import adam

_MOMENTUM = 0.9
_STEPS = 5
_LINEAR, _CUBIC, _QUINTIC = 3.4445, -4.7750, 2.0315  # the published coefficients of the iteration


def orthogonalise(matrix: Tensor) -> Tensor:
    """Push every singular value to about 1, by Newton-Schulz iteration. A zero matrix stays zero."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T  # the smaller Gram matrix is cheaper
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_STEPS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=_CUBIC, alpha=_QUINTIC), matrix, beta=_LINEAR
        )
    return matrix


class Muon:
    """Momentum, then a step along the nearest orthogonal matrix (Keller Jordan and others, 2024).

    `torch.optim.Muon` always multiplies in bfloat16, which is very slow on a processor without it.
    """

    def __init__(self, matrices: Iterable[Tensor], precision: torch.dtype) -> None:
        self.state = {matrix: {"momentum": torch.zeros_like(matrix)} for matrix in matrices}
        self._precision = precision

    @torch.no_grad()
    def step(self, learning_rate: float, weight_decay: float) -> None:
        for matrix, state in self.state.items():
            assert matrix.grad is not None
            momentum = state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM)
            direction = orthogonalise(matrix.grad.lerp(momentum, _MOMENTUM).to(self._precision))
            outputs, inputs = matrix.shape
            matrix.mul_(1 - learning_rate * weight_decay)
            matrix.add_(direction, alpha=-learning_rate * max(1, outputs / inputs) ** 0.5)


class Adam:
    """torch's, in its functional form: `torch.optim.Adam` takes seconds to import torch's compiler."""

    def __init__(self, weights: Iterable[Tensor]) -> None:
        self.state = {
            weight: {
                "exp_avg": torch.zeros_like(weight),
                "exp_avg_sq": torch.zeros_like(weight),
                "step": weight.new_zeros(()),
            }
            for weight in weights
        }

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        weights = list(self.state)
        gradients = [weight.grad for weight in weights if weight.grad is not None]
        means, squares, steps = (
            [state[part] for state in self.state.values()] for part in ("exp_avg", "exp_avg_sq", "step")
        )
        adam(weights, gradients, means, squares, [], steps, fused=True, amsgrad=False, beta1=0.9, beta2=0.99,
             lr=learning_rate, weight_decay=0, eps=1e-8, maximize=False)  # fmt: skip
