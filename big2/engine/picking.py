"""Picking one move for each view from scores laid end to end. Only legal moves have a score at all."""

import math

import numpy as np
from numpy.typing import NDArray

from big2.engine.jit import Floats, Ints, kernel, subroutine

# Equal inputs can score a rounding error apart, depending on where they fall in a batch.
_TIE = 1e-4


@subroutine
def _largest(scores: Floats, first: int, end: int) -> float:
    largest = scores[first]
    for move in range(first + 1, end):
        largest = max(largest, scores[move])
    return float(largest)


@subroutine
def best_of(scores: Floats, first: int, end: int) -> int:
    """The first of the moves that tie for the best score."""
    enough = _largest(scores, first, end) - _TIE
    while scores[first] < enough:
        first += 1
    return first


@kernel
def pick_best(scores: Floats, starts: Ints) -> Ints:
    """The index of each view's best move."""
    picks = np.empty(len(starts) - 1, np.int64)
    for view in range(len(picks)):
        picks[view] = best_of(scores, starts[view], starts[view + 1])
    return picks


@kernel
def pick_sampled(logits: Floats, starts: Ints, draws: NDArray[np.float64]) -> Ints:
    """The index of a move drawn from each view's softmax, by inverting its cumulative sum at `draws`."""
    picks = starts[:-1].copy()
    weights = np.empty(len(logits))
    for view in range(len(picks)):
        first, end = starts[view], starts[view + 1]
        largest, total = _largest(logits, first, end), 0.0
        for move in range(first, end):
            weights[move] = math.exp(logits[move] - largest)
            total += weights[move]
        remaining = draws[view] * total
        for move in range(first, end):
            if weights[move] > 0:  # so a draw of 0, or rounding near 1, never lands on an impossible move
                picks[view] = move
                remaining -= weights[move]
                if remaining < 0:
                    break
    return picks
