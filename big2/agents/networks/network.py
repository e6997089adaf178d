"""Our own network. It scores each legal move beside the state."""

from typing import Any

import numpy as np
import torch
from pydantic import ValidationError
from torch import Tensor, nn
from torch.nn import functional

from big2.agents.networks.architecture import Architecture, first_problem
from big2.agents.networks.conventions import weight_shapes
from big2.agents.networks.inputs import Inputs
from big2.agents.networks.segments import add_by_decision
from big2.engine.jit import Floats
from big2.errors import Big2Error, unknown
from big2.observations import LAYOUTS, MOVES, Layout

_ACTIVATIONS = {"relu": nn.ReLU, "tanh": nn.Tanh, "silu": nn.SiLU, "gelu": nn.GELU, "hardswish": nn.Hardswish}
_ALIGNMENT = 16  # columns; products are much faster at multiples of this, above all on a GPU


def _pad_cells(cells: Tensor, precision: torch.dtype) -> Tensor:
    """`cells` as floats, with rows and columns of zeros after them.

    The rows come in a few sizes only, because each new shape of a product is compiled, which is slow.
    """
    rows, columns = cells.shape
    step = max(16, 1 << max(rows.bit_length() - 5, 0))
    return functional.pad(cells, (0, -columns % _ALIGNMENT, 0, -rows % step)).to(precision)


class Reader(nn.Linear):
    """A linear layer on the int8 cells of a layout, each scaled to run from 0 to 1."""

    scale: Tensor

    def __init__(self, layout: Layout, width: int, *, bias: bool) -> None:
        super().__init__(layout.size, width, bias=bias)
        self._layout_name = layout.name
        self._scale_as_built = 1 / layout.high.astype(np.float32)
        self.register_buffer("scale", torch.tensor(self._scale_as_built), persistent=False)

    def is_as_built(self) -> bool:
        return self.scale.is_cpu and np.array_equal(self.scale.float().numpy(), self._scale_as_built)

    def read(self, cells: Tensor) -> Tensor:
        """The layer's output for `cells`, and for a few rows of zeros after them."""
        if cells.shape[1] != self.in_features:
            raise Big2Error(
                f"this network reads the {self._layout_name!r} layout of {self.in_features} cells, not "
                f"{cells.shape[1]}: give it the same `observation` as its environment or dataset"
            )
        # Scaling the weights is the same as scaling the inputs, and there are far fewer of them.
        weight = functional.pad(self.weight * self.scale, (0, -self.in_features % _ALIGNMENT))
        # Autocast leaves integers alone, and a way through float32 would double the traffic.
        precision = functional.linear(weight[:0], weight[:0]).dtype
        return functional.linear(_pad_cells(cells, precision), weight, self.bias)


def _architecture_with(settings: dict[str, Any]) -> Architecture:
    for name in settings.keys() - Architecture.model_fields.keys():
        raise Big2Error(unknown("setting of a network", name, Architecture.model_fields))
    try:
        return Architecture(**settings)
    except ValidationError as error:
        raise Big2Error(first_problem(error)) from None


class Network(nn.Module):
    """The built-in network. One MLP embeds the state; a smaller one reads that with each move's features.

    Its settings are keywords, as in `Network(state_width=128)`. To change a part of it, write a subclass.
    big2 builds that with one argument, which holds all the settings: pass it on to this class.
    """

    def __init__(self, architecture: Architecture | None = None, **settings: Any) -> None:
        super().__init__()
        if not isinstance(architecture, Architecture | None):
            raise Big2Error(
                f"Network takes its settings as keywords, such as state_width=128, not {architecture!r:.80}"
            )
        if settings or architecture is None:
            architecture = _architecture_with(dict(architecture or {}) | settings)
        self.architecture = architecture
        self.observation = architecture.observation
        width, move_width = architecture.state_width, architecture.move_width
        self.activation: nn.Module = _ACTIVATIONS[architecture.activation]()
        if isinstance(self.activation, nn.ReLU):
            self.activation.inplace = True
        self.state_input = Reader(LAYOUTS[self.observation], width, bias=True)
        self.state_layers = nn.ModuleList(
            nn.Linear(width, width) for _ in range(architecture.state_layers - 1)
        )
        self.context = nn.Linear(width, move_width)
        self.move_input = Reader(MOVES, move_width, bias=False)
        self.move_layers = nn.ModuleList(
            nn.Linear(move_width, move_width) for _ in range(architecture.move_layers - 1)
        )
        self.head = nn.Linear(move_width, 2)  # a logit and a value
        # torch's own initial weights let the signal fade through so many layers, which slows the start.
        for layer in (self.state_input, *self.state_layers, self.context, self.move_input, *self.move_layers):
            nn.init.kaiming_normal_(layer.get_parameter("weight"))
        nn.init.normal_(self.head.weight, std=0.03)
        nn.init.zeros_(self.head.bias)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        state = self.activation(self.state_input.read(inputs.states))
        for layer in self.state_layers:
            state = self.activation(layer(state))
        move = self.move_input.read(inputs.moves)
        move = self.activation(add_by_decision(move, self.context(state), inputs.owners, inputs.starts))
        for layer in self.move_layers:
            move = self.activation(layer(move))
        logits, values = self.head(move)[: len(inputs.moves)].float().unbind(1)
        return logits, values


def plain_weights(network: nn.Module) -> dict[str, Floats] | None:
    """The live weights of our network on a CPU, or None if anything else, such as a hook, has a say."""
    if (
        type(network) is not Network
        or nn.modules.module._global_forward_hooks
        or nn.modules.module._global_forward_pre_hooks
    ):
        return None
    usual = (Network, Reader, nn.Linear, nn.ModuleList, _ACTIVATIONS[network.architecture.activation])
    for part in network.modules():
        if (
            type(part) not in usual
            or part._forward_hooks
            or part._forward_pre_hooks
            or "forward" in vars(part)
        ):
            return None
    if not all(
        type(first) is Reader and first.is_as_built() for first in (network.state_input, network.move_input)
    ):
        return None
    weights = dict(network.named_parameters(remove_duplicate=False))
    shapes = {name: weight.shape for name, weight in weights.items() if weight.is_cpu}
    if shapes != weight_shapes(network.architecture) or type(network.activation) is not usual[-1]:
        return None
    return {name: weight.detach().float().numpy() for name, weight in weights.items()}
