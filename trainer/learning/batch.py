"""The decisions that one update learns from."""

from typing import NamedTuple

import numpy as np

from big2.engine.jit import Bytes, Floats, Ints


class Batch(NamedTuple):
    """Decision i has the moves from `starts[i]` to `starts[i + 1]`. Forced moves are left out."""

    states: Bytes
    starts: Ints
    picks: Ints  # the move made, counted from the decision's first
    rewards: Floats  # the deciding seat's final reward
    returns: Floats
    advantages: Floats
    moves: Bytes  # this and the next have a row for each move
    log_probabilities: Floats

    @property
    def decisions(self) -> int:
        return len(self.states)

    def take(self, decisions: Ints) -> "Batch":
        first, counts = self.starts[decisions], self.starts[decisions + 1] - self.starts[decisions]
        starts = starts_of(counts)
        moves = np.repeat(first - starts[:-1], counts) + np.arange(starts[-1])
        return Batch(
            self.states.take(decisions, axis=0),
            starts,
            self.picks[decisions],
            self.rewards[decisions],
            self.returns[decisions],
            self.advantages[decisions],
            self.moves.take(moves, axis=0),
            self.log_probabilities[moves],
        )


def starts_of(counts: Ints) -> Ints:
    return np.concatenate(([0], np.cumsum(counts)))
