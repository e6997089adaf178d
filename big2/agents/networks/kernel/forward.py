"""The one forward pass for play. A decision's outputs do not depend on the rest of its batch."""

import math
import threading
from typing import NamedTuple

import numpy as np

from big2.agents.networks.conventions import CARDS_LEFT, SURE_WIN
from big2.agents.networks.kernel import floats, integers
from big2.agents.networks.kernel.packing import Packed, aligned_zeros
from big2.agents.networks.kernel.vectors import LANES, load, store
from big2.engine.jit import Bytes, Floats, Ints, kernel, subroutine
from big2.observations import LAYOUTS, MOVES

_ROWS = 48  # go through the layers together, so that they stay in a core's cache; a multiple of both tiles
_MOVE_SIZE = MOVES.size
_LONGEST_STATE = max(layout.size for layout in LAYOUTS.values())


class Space(NamedTuple):
    """Working space for one thread."""

    rows: Floats
    contexts: Floats  # what the state layers gave
    activated: Floats
    inputs: Bytes
    steps: Floats
    zeros: Bytes
    places: Ints
    changes: Floats


class _Spaces(threading.local):
    def __init__(self) -> None:
        self.by_stride: dict[int, Space] = {}


_SPACES = _Spaces()


def space_for(net: Packed) -> Space:
    if net.stride not in _SPACES.by_stride:
        size = _ROWS * net.stride
        _SPACES.by_stride[net.stride] = Space(
            rows=aligned_zeros(size, np.float32),
            contexts=aligned_zeros(size, np.float32),
            activated=aligned_zeros(size, np.float32),
            inputs=aligned_zeros(size, np.int8),
            steps=np.zeros(_ROWS, np.float32),
            zeros=np.zeros(_LONGEST_STATE, np.int8),
            places=np.zeros(_LONGEST_STATE, np.int64),
            changes=np.zeros(_LONGEST_STATE, np.float32),
        )
    return _SPACES.by_stride[net.stride]


def run_packed(net: Packed, states: Bytes, moves: Bytes, starts: Ints) -> tuple[Floats, Floats]:
    """Each move's log-probability and value."""
    assert states.shape == (len(starts) - 1, net.layers[0]["inputs"])
    assert moves.shape == (starts[-1], _MOVE_SIZE)
    scores, values = np.empty((2, len(moves)), np.float32)
    forward(
        states.ravel(),
        states.shape[1],
        moves.ravel(),
        starts,
        len(states),
        net,
        space_for(net),
        scores,
        values,
    )
    return scores, values


@kernel
def forward(
    states: Bytes,
    state_size: int,
    moves: Bytes,
    starts: Ints,
    decisions: int,
    net: Packed,
    space: Space,
    scores: Floats,
    values: Floats,
) -> None:
    """Write each move's log-probability to `scores`. The rows of `states` and of `moves` lie end to end."""
    for first in range(0, decisions, _ROWS):
        end = first + _ROWS if first + _ROWS < decisions else decisions
        _read_states(states, state_size, first, end - first, net, space)
        _run_layers(space.contexts, end - first, 1, net.first_move_layer, net, space)
        decision = last = first
        while decision < end:  # as many whole decisions as fit, or a part of one that has too many moves
            while last < end and (last == decision or starts[last + 1] - starts[decision] <= _ROWS):
                last += 1
            for move in range(starts[decision], starts[last], _ROWS):
                count = _ROWS if move + _ROWS < starts[last] else starts[last] - move
                _read_moves(moves, move, count, starts, decision, first, net, space)
                _run_layers(space.rows, count, net.first_move_layer + 1, len(net.layers), net, space)
                for row in range(count):
                    scores[move + row] = space.rows[row * net.stride]
                    values[move + row] = space.rows[row * net.stride + 1]
            decision = last
    for decision in range(decisions):
        with_bonus = net.cell_against_bonus < 0 or not states[decision * state_size + net.cell_against_bonus]
        _to_log_probabilities(scores, starts[decision], starts[decision + 1], moves, net.bonus * with_bonus)


@subroutine
def _read_states(states: Bytes, size: int, first: int, count: int, net: Packed, space: Space) -> None:
    layer, places, changes = net.layers[0], space.places, space.changes
    for row in range(count):
        at, out_at = (first + row) * size, row * net.stride
        if net.integers:
            integers.stretch(states, at, net.bytes, layer, space.inputs, out_at)
            space.steps[row] = 1
        else:
            found = floats.find_changes(states, at, space.zeros, 0, layer.inputs, places, changes)
            floats.add_changes(
                found, places, changes, net.floats, layer, net.floats, layer.biases, space.contexts, out_at
            )
    if net.integers:
        integers.multiply(space.inputs, space.steps, count, net, layer, space.contexts)


@subroutine
def _read_moves(
    moves: Bytes,
    first: int,
    count: int,
    starts: Ints,
    decision: int,
    first_decision: int,
    net: Packed,
    space: Space,
) -> None:
    """The first move layer, plus the context of each move's decision. `decision` owns move `first`."""
    layer, rows, stride = net.layers[net.first_move_layer], space.rows, net.stride
    if net.integers:
        for row in range(count):
            integers.stretch(moves, (first + row) * _MOVE_SIZE, net.bytes, layer, space.inputs, row * stride)
            space.steps[row] = 1
        integers.multiply(space.inputs, space.steps, count, net, layer, rows)
    for row in range(count):
        while first + row >= starts[decision + 1]:
            decision += 1
        at, out_at, context = (first + row) * _MOVE_SIZE, row * stride, (decision - first_decision) * stride
        if net.integers:
            for column in range(0, layer.outputs, LANES):
                store(
                    rows,
                    out_at + column,
                    load(rows, out_at + column) + load(space.contexts, context + column),
                )
        else:
            follows = row > 0 and first + row > starts[decision]
            before, before_at = (moves, at - _MOVE_SIZE) if follows else (space.zeros, 0)
            sums, sums_at = (rows, out_at - stride) if follows else (space.contexts, context)
            found = floats.find_changes(moves, at, before, before_at, _MOVE_SIZE, space.places, space.changes)
            floats.add_changes(
                found, space.places, space.changes, net.floats, layer, sums, sums_at, rows, out_at
            )


@subroutine
def _run_layers(rows: Floats, count: int, first: int, end: int, net: Packed, space: Space) -> None:
    for index in range(first, end):
        layer = net.layers[index]
        if net.integers:
            integers.activate_to_integers(rows, count, layer.inputs, net, space.inputs, space.steps)
            integers.multiply(space.inputs, space.steps, count, net, layer, rows)
        else:
            floats.apply_layer(rows, count, net, layer, space.activated)


@subroutine
def _to_log_probabilities(scores: Floats, first: int, end: int, moves: Bytes, bonus: float) -> None:
    largest, total = np.float32(-math.inf), np.float32(0)
    for move in range(first, end):
        at = move * _MOVE_SIZE
        scores[move] += bonus * (moves[at + SURE_WIN] + (moves[at + CARDS_LEFT] == 0))
        largest = scores[move] if scores[move] > largest else largest
    for move in range(first, end):
        scores[move] -= largest
        total += math.exp(scores[move])
    for move in range(first, end):
        scores[move] -= math.log(total)
