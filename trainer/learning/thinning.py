"""Leaving out of an update what adds least to its gradient: most of its cost, and little of its signal."""

import numpy as np
import torch

from big2.agents.networks.segments import log_softmax
from big2.engine.jit import Floats, Ints

from .batch import Batch, starts_of

# A decision's policy gradient grows with its advantage and with the chance of another move. These two
# stand for the rest of the loss: the value's error goes with the advantage, and the entropy with nothing.
_FOR_THE_VALUE, _FOR_THE_ENTROPY = 0.3, 0.15
_LEAST_LOG_PROBABILITY = float(np.log(0.005))


def draw_decisions(
    advantages: Floats, probabilities: Floats, share: float, random: np.random.Generator
) -> tuple[Ints, Floats]:
    """About `share` of the decisions, and the weights that keep a mean over them unbiased.

    `probabilities` are those of the moves made.
    """
    sizes = np.abs(advantages, dtype=np.float64) * (1 - probabilities + _FOR_THE_VALUE) + _FOR_THE_ENTROPY
    wanted = max(1.0, share * len(sizes))
    chances = np.nan_to_num(sizes / sizes.max(), nan=1.0)  # a NaN is kept, for the guard to find
    for _ in range(8):  # what the cap of 1 cuts off is handed to the others
        chances = np.minimum(chances * wanted / chances.sum(), 1)
    # Systematic sampling: one draw for all, so the number kept hardly varies.
    kept = np.flatnonzero(np.diff(np.floor(np.cumsum(np.append(random.random(), chances)))))
    if not len(kept):
        kept = np.array([chances.argmax()])
    return kept, (chances.mean() / chances[kept]).astype(np.float32)


def drop_unlikely_moves(batch: Batch) -> Batch:
    """A move's share of the gradient is its probability. Only for a network that scores each alone."""
    made = batch.starts[:-1] + batch.picks
    wanted = ~(batch.log_probabilities < _LEAST_LOG_PROBABILITY)
    wanted.index_fill_(0, made, True)
    rows, places = wanted.nonzero().squeeze(1), starts_of(wanted)
    starts = places[batch.starts]
    owners = torch.repeat_interleave(starts.diff(), output_size=len(rows))
    return batch._replace(
        starts=starts,
        picks=places[made] - starts[:-1],
        moves=batch.moves.index_select(0, rows),
        log_probabilities=log_softmax(batch.log_probabilities[rows], owners, starts),
    )
