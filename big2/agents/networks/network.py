"""The network, which training and play both run. It scores each legal move beside the state."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from big2.agents.networks.architecture import Architecture
from big2.engine.jit import Bytes, Ints
from big2.observations import COMPACT, MOVES, Layout

_ACTIVATIONS = {"relu": nn.ReLU, "tanh": nn.Tanh, "silu": nn.SiLU, "gelu": nn.GELU, "hardswish": nn.Hardswish}
_CELL = {(span.group.name, span.field.name): span.start for span in MOVES.spans()}
_HEAD_START = 50.0  # in logits


class Inputs(NamedTuple):
    """Many decisions. Decision i has the rows of `moves` from `starts[i]` to `starts[i + 1]`."""

    states: Tensor
    moves: Tensor
    starts: Tensor

    @classmethod
    def from_arrays(cls, states: Bytes, moves: Bytes, starts: Ints, device: torch.device) -> "Inputs":
        return cls(*(torch.from_numpy(array).to(device) for array in (states, moves, starts)))


class Outputs(NamedTuple):
    log_probabilities: Tensor  # of each move
    move_values: Tensor  # the reward expected after each move
    values: Tensor  # of each decision
    owners: Tensor  # the decision of each move


class _AddContext(torch.autograd.Function):
    """`moves += contexts[owners]`. Owners are sorted, so the gradient sums runs, with no slow scatter."""

    @staticmethod
    def forward(memo: Any, moves: Tensor, contexts: Tensor, owners: Tensor, starts: Tensor) -> Tensor:
        memo.mark_dirty(moves)
        memo.save_for_backward(
            functional.pad(starts, (0, len(contexts) + 1 - len(starts)), value=len(owners))
        )
        memo.moves = len(owners)
        moves[: len(owners)].add_(contexts.index_select(0, owners))
        return moves

    @staticmethod
    def backward(memo: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None, None]:
        (starts,) = memo.saved_tensors
        rows = torch.arange(memo.moves, device=gradient.device)
        sums = functional.embedding_bag(rows, gradient, starts, mode="sum", include_last_offset=True)
        return gradient, sums, None, None


_add_context: Callable[[Tensor, Tensor, Tensor, Tensor], Tensor] = _AddContext.apply


def sum_by_decision(values: Tensor, owners: Tensor, decisions: int) -> Tensor:
    return values.new_zeros(decisions).index_add(0, owners, values)


def log_softmax(logits: Tensor, owners: Tensor, decisions: int) -> Tensor:
    """Over each decision's moves, in log space: finite, like its gradient, however small a chance is."""
    largest = logits.new_zeros(decisions).scatter_reduce(
        0, owners, logits.detach(), "amax", include_self=False
    )
    shifted = logits - largest.index_select(0, owners)
    return shifted - sum_by_decision(shifted.exp(), owners, decisions).log().index_select(0, owners)


def _known_best(moves: Tensor) -> Tensor:
    """A head start for a sure win, and another for going out at once. No other move can score more.

    Left to learn this, a network sees no reason to prefer going out to an equally sure, slower win.
    """
    return _HEAD_START * (moves[:, _CELL["move", "sure_win"]] + (moves[:, _CELL["rest", "cards_left"]] == 0))


class _Reader(nn.Linear):
    """A linear layer on the int8 cells of a layout, each scaled to run from 0 to 1."""

    scale: Tensor

    def __init__(self, layout: Layout, width: int, *, bias: bool) -> None:
        super().__init__(layout.size, width, bias=bias)
        self.register_buffer("scale", 1 / torch.tensor(layout.high, dtype=torch.float32), persistent=False)

    def read(self, cells: Tensor, precision: torch.dtype) -> Tensor:
        """The layer's output for `cells`, and for a few rows of zeros after them."""
        padded = functional.pad(cells, (0, 0, 0, _round_up(len(cells)) - len(cells)))
        # Scaling the weights is the same as scaling the inputs, and there are far fewer of them.
        return functional.linear(padded.to(precision), self.weight * self.scale, self.bias)


def _round_up(rows: int) -> int:
    """One of a few sizes. Each new shape of a bfloat16 product is compiled, which is slow."""
    step = max(32, 1 << max(rows.bit_length() - 5, 0))
    return -(-rows // step) * step


class Network(nn.Module):
    """One MLP embeds the state; a smaller one reads that with each move's features."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        width, move_width = architecture.state_width, architecture.move_width
        self.activation: nn.Module = _ACTIVATIONS[architecture.activation]()
        if isinstance(self.activation, nn.ReLU):
            self.activation.inplace = True
        self.state_input = _Reader(COMPACT, width, bias=True)
        self.state_layers = nn.ModuleList(
            nn.Linear(width, width) for _ in range(architecture.state_layers - 1)
        )
        self.context = nn.Linear(width, move_width)
        self.move_input = _Reader(MOVES, move_width, bias=False)
        self.move_layers = nn.ModuleList(
            nn.Linear(move_width, move_width) for _ in range(architecture.move_layers - 1)
        )
        self.head = nn.Linear(move_width, 2)  # a logit and a value
        # torch's own initial weights let the signal fade through so many layers, which slows the start.
        for layer in (self.state_input, *self.state_layers, self.context, self.move_input, *self.move_layers):
            nn.init.kaiming_normal_(layer.get_parameter("weight"))
        nn.init.normal_(self.head.weight, std=0.005)
        nn.init.zeros_(self.head.bias)

    @property
    def device(self) -> torch.device:
        return self.head.bias.device

    def forward(self, inputs: Inputs, precision: torch.dtype = torch.float32) -> Outputs:
        """`precision` is that of the matrix products; the outputs are float32."""
        decisions, moves = len(inputs.states), len(inputs.moves)
        owners = torch.repeat_interleave(inputs.starts.diff(), output_size=moves)
        with torch.autocast(inputs.states.device.type, torch.bfloat16, enabled=precision == torch.bfloat16):
            state = self.activation(self.state_input.read(inputs.states, precision))
            for layer in self.state_layers:
                state = self.activation(layer(state))
            move = self.move_input.read(inputs.moves, precision)
            move = self.activation(_add_context(move, self.context(state), owners, inputs.starts))
            for layer in self.move_layers:
                move = self.activation(layer(move))
            logits, move_values = self.head(move)[:moves].float().unbind(1)
        log_probabilities = log_softmax(logits + _known_best(inputs.moves), owners, decisions)
        values = sum_by_decision(log_probabilities.detach().exp() * move_values, owners, decisions)
        return Outputs(log_probabilities, move_values, values, owners)
