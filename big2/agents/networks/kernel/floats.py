"""Layers in float32. Rows lie `net.stride` apart in flat arrays, which have room for a last whole tile.

Most cells of a state are zero, and a move's cells mostly equal those of the move before it. So a first layer
adds up weights only for the cells that differ.
"""

import numpy as np

from big2.agents.networks.kernel.activations import activate
from big2.agents.networks.kernel.packing import STRIP, Packed
from big2.agents.networks.kernel.vectors import CELLS, LANES, load, store, unequal_cells
from big2.engine.bits import lowest
from big2.engine.jit import Bytes, Floats, Ints, Struct, subroutine

TILE = 6  # rows; their sums fill 12 of AVX2's 16 registers


@subroutine
def find_changes(
    cells: Bytes, at: int, before: Bytes, before_at: int, size: int, places: Ints, changes: Floats
) -> int:
    """List where two rows of `size` cells differ, and by how much. Returns how many do."""
    found = 0
    for first in range(0, size, CELLS):
        start = first if first + CELLS <= size else size - CELLS  # the last piece overlaps the one before it
        differing = unequal_cells(cells, at + start, before, before_at + start) >> np.uint64(first - start)
        while differing:
            cell = first + lowest(differing)
            places[np.uint64(found)] = cell
            changes[np.uint64(found)] = cells[np.uint64(at + cell)] - before[np.uint64(before_at + cell)]
            differing &= differing - np.uint64(1)
            found += 1
    return found


@subroutine
def add_changes(
    found: int,
    places: Ints,
    changes: Floats,
    weights: Floats,
    layer: Struct,
    sums: Floats,
    sums_at: int,
    out: Floats,
    at: int,
) -> None:
    """One row of a first layer, from the `sums` of the row that it differs from."""
    for first in range(0, layer.outputs, STRIP):
        own, strip = sums_at + first, layer.weights + first * layer.inputs
        a, b, c, d = (
            load(sums, own),
            load(sums, own + LANES),
            load(sums, own + 2 * LANES),
            load(sums, own + 3 * LANES),
        )
        for index in range(found):
            cell, change = strip + places[index] * STRIP, changes[index]
            a += change * load(weights, cell)
            b += change * load(weights, cell + LANES)
            c += change * load(weights, cell + 2 * LANES)
            d += change * load(weights, cell + 3 * LANES)
        store(out, at + first, a)
        store(out, at + first + LANES, b)
        store(out, at + first + 2 * LANES, c)
        store(out, at + first + 3 * LANES, d)


@subroutine
def apply_layer(rows: Floats, count: int, net: Packed, layer: Struct, activated: Floats) -> None:
    """Replace `rows` with the layer's outputs on their activations. A weight serves a whole tile of rows."""
    stride, weights = net.stride, net.floats
    for row in range(0, count * stride, stride):
        for at in range(row, row + layer.inputs, LANES):
            store(activated, at, activate(load(rows, at), net.activation, False))
    for first in range(0, layer.outputs, LANES):
        panel = layer.weights + first * layer.inputs
        for row in range(0, count * stride, TILE * stride):
            a = b = c = d = e = f = load(weights, layer.biases + first)
            for column in range(layer.inputs):
                weight, at = load(weights, panel + column * LANES), row + column
                a += activated[np.uint64(at)] * weight
                b += activated[np.uint64(at + stride)] * weight
                c += activated[np.uint64(at + 2 * stride)] * weight
                d += activated[np.uint64(at + 3 * stride)] * weight
                e += activated[np.uint64(at + 4 * stride)] * weight
                f += activated[np.uint64(at + 5 * stride)] * weight
            store(rows, row + first, a)
            store(rows, row + first + stride, b)
            store(rows, row + first + 2 * stride, c)
            store(rows, row + first + 3 * stride, d)
            store(rows, row + first + 4 * stride, e)
            store(rows, row + first + 5 * stride, f)
