"""Our network's forward pass in float32, as kernels that make use of what its inputs are like.

Most cells of a state are zero, and a move's cells mostly equal those of the move before it. So the two first
layers add up weights only for the cells that differ. A decision's outputs do not depend on its batch.
"""

import math
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from big2.agents.networks.inputs import Inputs
from big2.agents.networks.network import Network, Reader
from big2.agents.networks.vectors import (
    AVAILABLE,
    CELLS,
    LANES,
    Vector,
    clamp,
    load,
    power_of_two,
    rounded,
    store,
    unequal_cells,
)
from big2.engine.bits import lowest
from big2.engine.jit import Bytes, Floats, Ints, kernel, subroutine

# The layers that read states, or those that score moves: the first, the hidden ones stacked, and the last.
_Tower: TypeAlias = tuple[Floats, Floats, Floats]

_ACTIVATIONS = ("relu", "hardswish", "silu")
_RELU, _HARDSWISH, _SILU = range(3)

_TILE_ROWS = 6  # their sums fill 12 of AVX2's 16 registers
_STRIP = 4 * LANES  # columns that a first layer sums at once
# Decisions that go through the layers together, so that the rows between layers stay in a core's cache.
_DECISIONS_AT_ONCE = 48

_LOG2_E = math.log2(math.e)
_TAYLOR = tuple(math.log(2) ** power / math.factorial(power) for power in range(7))  # of 2 ** x


def can_compile(network: Network) -> bool:
    return AVAILABLE and network.architecture.activation in _ACTIVATIONS


class CompiledNetwork:
    """A copy of `network` as it is now, for inference on a CPU."""

    def __init__(self, network: Network) -> None:
        self._activation = _ACTIVATIONS.index(network.architecture.activation)
        self._bias = _padded(network.state_input.bias[None], _STRIP).numpy()
        self._state = _tower(network.state_input, network.state_layers, _panels(network.context, _STRIP))
        self._move = _tower(network.move_input, network.move_layers, _panels(network.head))

    def __call__(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        arrays = (tensor.contiguous().numpy() for tensor in (inputs.states, inputs.moves, inputs.starts))
        states, moves, starts = arrays
        outputs = _forward(states, moves, starts, self._bias, self._state, self._move, self._activation)
        return torch.from_numpy(outputs[0]), torch.from_numpy(outputs[1])


def _tower(first: Reader, hidden: Iterable[Any], last: Tensor) -> _Tower:
    # The weights stay in torch's memory, which is aligned to the cache's lines.
    strips = _cut((first.weight * first.scale).T, _STRIP)
    stacked = torch.stack(panels) if (panels := [*map(_panels, hidden)]) else torch.empty(0, 0, 0, 0)
    return strips.numpy(), stacked.numpy(), last.numpy()


def _panels(layer: Any, multiple: int = LANES) -> Tensor:
    """The weights with the bias as a last row, for an output that is padded to a `multiple` of columns."""
    return _cut(_padded(torch.cat([layer.weight.T, layer.bias[None]]), multiple), LANES)


def _cut(matrix: Tensor, columns: int) -> Tensor:
    """Pieces × rows × `columns`, so that a kernel reads each piece from end to end."""
    return torch.stack(torch.split(_padded(matrix, columns), columns, dim=1)).contiguous()


def _padded(matrix: Tensor, multiple: int) -> Tensor:
    """A copy with columns of zeros after it."""
    return functional.pad(matrix.detach().float(), (0, -matrix.shape[1] % multiple)).clone()


@kernel
def _forward(
    states: Bytes, moves: Bytes, starts: Ints, bias: Floats, state: _Tower, move: _Tower, activation: int
) -> Floats:
    """The logits and the values, as two rows."""
    assert len(starts) == len(states) + 1 and starts[-1] == len(moves)
    outputs = np.empty((2, len(moves)), np.float32)
    for first in range(0, len(states), _DECISIONS_AT_ONCE):
        own = starts[first : first + _DECISIONS_AT_ONCE + 1]
        contexts = _run_tower(states, np.arange(first, first + len(own)), bias, state, activation)
        rows = _run_tower(moves, own, contexts, move, activation)
        for row in range(own[-1] - own[0]):
            outputs[0, own[0] + row], outputs[1, own[0] + row] = rows[row, 0], rows[row, 1]
    return outputs


@kernel
def _run_tower(cells: Bytes, starts: Ints, biases: Floats, tower: _Tower, activation: int) -> Floats:
    strips, hidden, last = tower
    rows = _read(cells, starts, strips, biases)
    for layer in range(len(hidden) + 1):
        panels = hidden[layer] if layer < len(hidden) else last
        _activate(rows, panels.shape[1] - 1, activation)
        rows = _multiply(rows, panels)
    return rows


@kernel
def _read(cells: Bytes, starts: Ints, strips: Floats, biases: Floats) -> Floats:
    """A first layer, on the rows of `cells` from `starts[0]` to `starts[-1]`, padded to whole tiles.

    The rows from `starts[i]` to `starts[i + 1]` are a group, in which each builds on the one before it.
    `biases` has a row for each group, or one for all.
    """
    count, size = starts[-1] - starts[0], strips.shape[1]
    assert cells.shape[1] == size >= CELLS
    out = np.empty((count + -count % _TILE_ROWS, len(strips) * _STRIP), np.float32)
    out[count:] = 0
    zeros, places, changes = np.zeros(size, np.int8), np.empty(size, np.uint32), np.empty(size, np.float32)
    for group in range(len(starts) - 1):
        before, sums = zeros, biases[min(group, len(biases) - 1)]
        for row in range(starts[group], starts[group + 1]):
            found = _find_changes(cells[row], before, places, changes)
            for strip in range(len(strips)):
                _add_changes(
                    found, places, changes, strips[strip], strip * _STRIP, sums, out[row - starts[0]]
                )
            before, sums = cells[row], out[row - starts[0]]
    return out


@subroutine
def _find_changes(cells: Bytes, before: Bytes, places: Any, changes: Floats) -> int:
    """List where `cells` differ from `before`, and by how much. Returns how many do."""
    found = 0
    for first in range(0, len(cells), CELLS):
        start = min(first, len(cells) - CELLS)  # the last piece overlaps the one before it
        differing = unequal_cells(cells, before, start) >> np.uint64(first - start)
        while differing:
            cell = np.uint64(first + lowest(differing))
            places[np.uint64(found)], changes[np.uint64(found)] = cell, cells[cell] - before[cell]
            differing &= differing - np.uint64(1)
            found += 1
    return found


@subroutine
def _add_changes(
    found: int, places: Any, changes: Floats, weights: Floats, first: int, sums: Floats, out: Floats
) -> None:
    """For the strip of columns that begins at `first`."""
    a, b = load(sums, (first,)), load(sums, (first + LANES,))
    c, d = load(sums, (first + 2 * LANES,)), load(sums, (first + 3 * LANES,))
    for index in range(found):
        cell, change = np.int64(places[index]), changes[index]
        a += change * load(weights, (cell, 0))
        b += change * load(weights, (cell, LANES))
        c += change * load(weights, (cell, 2 * LANES))
        d += change * load(weights, (cell, 3 * LANES))
    for place, vector in enumerate((a, b, c, d)):
        store(out, (first + place * LANES,), vector)


@kernel
def _multiply(rows: Floats, panels: Floats) -> Floats:
    """A linear layer. Each weight that is loaded serves a whole tile of rows."""
    width = panels.shape[1] - 1
    out = np.empty((len(rows), len(panels) * LANES), np.float32)
    for panel in range(len(panels)):
        for tile in range(len(rows) // _TILE_ROWS):
            row = tile * _TILE_ROWS
            a = b = c = d = e = f = load(panels, (panel, width, 0))
            for column in range(width):
                weights = load(panels, (panel, column, 0))
                a += rows[row, column] * weights
                b += rows[row + 1, column] * weights
                c += rows[row + 2, column] * weights
                d += rows[row + 3, column] * weights
                e += rows[row + 4, column] * weights
                f += rows[row + 5, column] * weights
            for place, sums in enumerate((a, b, c, d, e, f)):
                store(out, (row + place, panel * LANES), sums)
    return out


@subroutine
def _activate(rows: Floats, width: int, activation: int) -> None:
    for row in range(len(rows)):
        for column in range(0, width, LANES):
            x = load(rows, (row, column))
            if activation == _RELU:
                x = clamp(x, 0, math.inf)
            elif activation == _HARDSWISH:
                x = x * clamp(x * (1 / 6) + 0.5, 0, 1)
            else:
                x = x / (1 + _exp2(clamp(x * -_LOG2_E, -60, 60)))
            store(rows, (row, column), x)


@subroutine
def _exp2(x: Vector) -> Vector:
    """2 ** x, to about seven digits."""
    whole = rounded(x)
    fraction = x - whole
    series = _TAYLOR[6] * fraction + _TAYLOR[5]
    for power in range(4, -1, -1):
        series = series * fraction + _TAYLOR[power]
    return series * power_of_two(whole)
