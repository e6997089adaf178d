"""What a network is given: the same tensors in training and in play, all made from one seat's view."""

from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from big2.engine.jit import Bytes, Ints
from big2.engine.views import Choices, ViewBatch
from big2.observations import COMPACT, HISTORY, Layout, encode, get_layout, move_features
from big2.observations.history import history_bits


class Inputs(NamedTuple):
    """Many decisions, each with its legal moves. `states`, `moves` and `history` are int8."""

    states: Tensor  # a row for each decision, in the network's observation layout
    moves: Tensor  # a row for each legal move, in the `moves` layout
    owners: Tensor  # for each move, the index of its decision
    starts: Tensor  # decision i has the moves from starts[i] to starts[i + 1]
    history: Tensor | None = None  # decisions × history_length × the `history` layout


def make_inputs(states: Tensor, moves: Tensor, starts: Tensor, history_bits: Tensor | None = None) -> Inputs:
    owners = torch.repeat_interleave(starts.diff(), output_size=len(moves))
    history = None if history_bits is None else unpack_bits(history_bits, HISTORY.size)
    return Inputs(states, moves, owners, starts, history)


def unpack_bits(numbers: Tensor, bits: int) -> Tensor:
    """The low bits of each int64, as int8 along a new last dimension."""
    octets = numbers.contiguous().unsqueeze(-1).view(torch.uint8).unsqueeze(-1)
    cells = torch.bitwise_right_shift(octets, torch.arange(8, dtype=torch.uint8, device=numbers.device)) & 1
    return cells.flatten(-2)[..., :bits].view(torch.int8)


def upload(array: NDArray[np.generic], device: torch.device) -> Tensor:
    """`array` as a tensor on `device`, without waiting for a GPU."""
    tensor = torch.from_numpy(array)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor.to(device)


class Encoded(NamedTuple):
    """The arguments of `make_inputs`, as arrays."""

    states: Bytes
    moves: Bytes
    starts: Ints
    history_bits: Ints | None

    def on(self, device: torch.device) -> Inputs:
        states, moves, starts = (upload(array, device) for array in self[:3])
        history = None if self.history_bits is None else upload(self.history_bits, device)
        return make_inputs(states, moves, starts, history)


class Encoder(NamedTuple):
    """Encodes views as one network asks for them, in its attributes `observation` and `history_length`."""

    layout: Layout
    history_length: int

    @classmethod
    def of(cls, network: nn.Module) -> Self:
        return cls(
            get_layout(getattr(network, "observation", COMPACT.name)), getattr(network, "history_length", 0)
        )

    def encode(self, views: ViewBatch, choices: Choices) -> Encoded:
        history = history_bits(views, self.history_length) if self.history_length else None
        return Encoded(encode(self.layout, views), move_features(views, choices), choices.starts, history)
