"""Layers with products of 8-bit integers, and float32 between them. Rows lie as in floats.py.

Each output's weights have a scale of their own, and each row of inputs has a *step*: what 1 stands for in it.
"""

import numpy as np

from big2.agents.networks.kernel.activations import activate
from big2.agents.networks.kernel.packing import DEPTH, LARGEST_INPUT, Packed
from big2.agents.networks.kernel.vectors import (
    LANES,
    add_parts,
    add_products,
    as_floats,
    at_least,
    largest,
    load,
    no_sums,
    spread,
    store,
    store_bytes,
)
from big2.engine.jit import Bytes, Floats, Struct, subroutine

TILE = 4  # rows


@subroutine
def stretch(cells: Bytes, at: int, factors: Bytes, layer: Struct, inputs: Bytes, row: int) -> None:
    """A row of cells as a first layer's inputs, whose step is 1."""
    first = layer.factors
    for cell in range(layer.inputs):
        inputs[np.uint64(row + cell)] = cells[np.uint64(at + cell)] * factors[np.uint64(first + cell)]


@subroutine
def activate_to_integers(
    rows: Floats, count: int, width: int, net: Packed, inputs: Bytes, steps: Floats
) -> None:
    """A row's largest activation becomes the largest input, and the least that there can be becomes 0."""
    stride, least = net.stride, np.float32(net.least_output)
    for row in range(count):
        peak = spread(1e-6)
        for at in range(row * stride, row * stride + width, LANES):
            x = activate(load(rows, at), net.activation, True)
            store(rows, at, x)
            peak = at_least(x, peak)
        steps[row] = (largest(peak) - least) * np.float32(1 / LARGEST_INPUT)
    for row in range(count):
        factor = np.float32(1) / steps[row]
        offset = np.float32(0.5) - least * factor
        for at in range(row * stride, row * stride + width, LANES):
            store_bytes(inputs, at, load(rows, at) * factor + offset)


@subroutine
def multiply(inputs: Bytes, steps: Floats, count: int, net: Packed, layer: Struct, out: Floats) -> None:
    stride, weights, depth = net.stride, net.bytes, (layer.inputs + DEPTH - 1) & -DEPTH
    for first in range(0, layer.outputs, LANES):
        panel = layer.weights + first * depth
        for row in range(0, count, TILE):
            a = b = c = d = no_sums()
            at = row * stride
            for start in range(0, depth, DEPTH):
                p = q = r = s = no_sums()
                for four in range(0, DEPTH, 4):
                    column, own = at + start + four, panel + (start + four) * LANES
                    p = add_products(p, inputs, column, weights, own)
                    q = add_products(q, inputs, column + stride, weights, own)
                    r = add_products(r, inputs, column + 2 * stride, weights, own)
                    s = add_products(s, inputs, column + 3 * stride, weights, own)
                a, b, c, d = add_parts(a, p), add_parts(b, q), add_parts(c, r), add_parts(d, s)
            scales, biases = load(net.floats, layer.scales + first), load(net.floats, layer.biases + first)
            store(out, at + first, as_floats(a) * steps[np.uint64(row)] * scales + biases)
            store(out, at + first + stride, as_floats(b) * steps[np.uint64(row + 1)] * scales + biases)
            store(out, at + first + 2 * stride, as_floats(c) * steps[np.uint64(row + 2)] * scales + biases)
            store(out, at + first + 3 * stride, as_floats(d) * steps[np.uint64(row + 3)] * scales + biases)
