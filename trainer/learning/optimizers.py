"""The two optimizers. Each works on many weights at once, and keeps all its state in plain tensors.

A step takes `go`, a tensor with 1 or 0 for each weight. At 0 it changes neither that weight nor its state,
so a GPU can be stopped without being asked.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

_MOMENTUM = 0.9
# Of x, x³ and x⁵. Each step is the polynomial that is nearest to 1 over what the step before leaves, as in
# Polar Express (Amsel and others, 2025). Three take 0.01 to 1.02 to within 0.3 of 1, where Muon takes five.
_COEFFICIENTS = ((7.9424, -22.2873, 15.8239), (3.6168, -2.6555, 0.5127), (2.6681, -1.9508, 0.4363))
_LIFT = tuple(each / 2 for each in _COEFFICIENTS[0])  # takes small values up fourfold, and none past 1
_MEAN_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.99, 1e-8


def orthogonalise(matrices: Tensor, thorough: bool = False) -> Tensor:
    """Push every singular value of each matrix to about 1, by Newton-Schulz iteration. Zero stays zero.

    Most values of a wide gradient are too small for three steps. To be `thorough` takes two more.
    """
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalise(matrices.mT, thorough).mT  # the smaller Gram matrix is cheaper
    matrices = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)
    for linear, cubic, quintic in [_LIFT] * (2 * thorough) + [*_COEFFICIENTS]:
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=linear)
    return matrices


def views_like(flat: Tensor, weights: Sequence[Tensor]) -> list[Tensor]:
    """Consecutive parts of `flat`, in the shapes of `weights`."""
    parts = torch.split(flat, [weight.numel() for weight in weights])
    return [part.view_as(weight) for part, weight in zip(parts, weights, strict=True)]


class Muon:
    """Momentum, then a step along the nearest orthogonal matrix (Keller Jordan and others, 2024).

    The `weights` are matrices of one shape, whose gradients lie end to end in `gradients`.
    `torch.optim.Muon` always multiplies in bfloat16, which is very slow on a processor without it.
    """

    def __init__(
        self, weights: list[Tensor], gradients: Tensor, precision: torch.dtype, decay: float, thorough: bool
    ) -> None:
        self._weights, self._precision, self._decay, self._thorough = weights, precision, decay, thorough
        self._gradients = gradients.view(len(weights), *weights[0].shape)
        self._momentum = torch.zeros_like(self._gradients)
        self.state = [{"momentum": momentum} for momentum in self._momentum]

    def step(self, learning_rate: float, go: Tensor) -> None:
        go = go.view(-1, 1, 1)
        self._momentum.lerp_(self._gradients, go * (1 - _MOMENTUM))
        ahead = self._gradients.lerp(self._momentum, _MOMENTUM)
        direction = orthogonalise(ahead.to(self._precision), self._thorough)
        outputs, inputs = self._weights[0].shape
        change = (
            torch.stack(self._weights)
            .mul_(self._decay)
            .add_(direction, alpha=max(1, outputs / inputs) ** 0.5)
        )
        torch._foreach_sub_(self._weights, change.mul_(go).unbind(), alpha=learning_rate)


class Adam:
    """The gradients of `weights` lie end to end in `gradients`. `share` scales the learning rate."""

    def __init__(self, weights: list[Tensor], gradients: Tensor, share: float) -> None:
        self._weights, self._gradients, self._share = weights, gradients, share
        self._means, self._squares = torch.zeros_like(gradients), torch.zeros_like(gradients)
        self._steps = gradients.new_zeros(len(weights))
        sizes = torch.tensor([weight.numel() for weight in weights])
        self._owners = torch.repeat_interleave(sizes).to(gradients.device)  # the weight of each entry
        parts = zip(
            views_like(self._means, weights), views_like(self._squares, weights), self._steps, strict=True
        )
        self.state = [{"exp_avg": mean, "exp_avg_sq": square, "step": step} for mean, square, step in parts]

    def step(self, learning_rate: float, go: Tensor) -> None:
        steps = self._steps.add_(go).clamp(min=1)
        by_weight = torch.stack([go, 1 - _MEAN_DECAY**steps, 1 - _SQUARE_DECAY**steps])
        go, mean_correction, square_correction = by_weight.index_select(1, self._owners)
        self._means.lerp_(self._gradients, go * (1 - _MEAN_DECAY))
        self._squares.lerp_(self._gradients.square(), go * (1 - _SQUARE_DECAY))
        deviations = (self._squares / square_correction).sqrt_().add_(_EPSILON)
        change = self._means / deviations * (go / mean_correction)
        torch._foreach_sub_(
            self._weights, views_like(change, self._weights), alpha=learning_rate * self._share
        )
