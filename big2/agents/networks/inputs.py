"""What a network is given: the same tensors in training and in play, all made from one seat's view."""

import threading
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from big2.agents.networks.encoding import Encoded
from big2.observations import HISTORY

_ONE_AT_A_TIME = threading.Lock()  # torch crashes if two threads use Apple's GPU at once


class Inputs(NamedTuple):
    """Many decisions, each with its legal moves. `states`, `moves` and `history` are int8."""

    states: Tensor  # a row for each decision, in the network's observation layout
    moves: Tensor  # a row for each legal move, in the `moves` layout
    owners: Tensor  # for each move, the index of its decision
    starts: Tensor  # decision i has the moves from starts[i] to starts[i + 1]
    history: Tensor | None = None  # decisions × history_length × the `history` layout

    def padded(self, per_move: Tensor, fill: float = -1e9) -> Tensor:
        """A number for each move, such as the logits, as a row for each decision that ends in `fill`.

        The default is finite, so that an entropy or a KL divergence over the padding is 0 and not NaN.
        """
        places = torch.arange(len(self.owners), device=self.owners.device) - self.starts[self.owners]
        rows = per_move.new_full((len(self.states), int(self.starts.diff().max())), fill)
        return rows.index_put((self.owners, places), per_move)


def make_inputs(states: Tensor, moves: Tensor, starts: Tensor, history_bits: Tensor | None = None) -> Inputs:
    owners = torch.repeat_interleave(starts.diff(), output_size=len(moves))
    history = None if history_bits is None else unpack_bits(history_bits, HISTORY.size)
    return Inputs(states, moves, owners, starts, history)


def unpack_bits(numbers: Tensor, bits: int) -> Tensor:
    """The low bits of each int64, as int8 along a new last dimension."""
    octets = numbers.contiguous().unsqueeze(-1).view(torch.uint8).unsqueeze(-1)
    cells = torch.bitwise_right_shift(octets, torch.arange(8, device=numbers.device).to(torch.uint8)) & 1
    return cells.flatten(-2)[..., :bits].view(torch.int8)


def upload(array: NDArray[np.generic], device: torch.device) -> Tensor:
    """`array` as a tensor on `device`, without waiting for a GPU."""
    tensor = torch.from_numpy(array)
    if device.type == "cuda":
        return tensor.pin_memory().to(device, non_blocking=True)
    with _ONE_AT_A_TIME:
        return tensor.to(device)


def inputs_on(device: torch.device, encoded: Encoded) -> Inputs:
    states, moves, starts = (upload(array, device) for array in encoded[:3])
    history = None if encoded.history_bits is None else upload(encoded.history_bits, device)
    return make_inputs(states, moves, starts, history)
