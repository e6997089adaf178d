"""Counting the cards in arrays of bitboards, which NumPy can do only from version 2."""

import numpy as np

from big2.engine.bits import count
from big2.engine.jit import Ints, kernel


def count_cards(sets: Ints) -> Ints:
    """The number of cards in each set, for an array of any shape."""
    return _count_each(sets.ravel()).reshape(sets.shape)


@kernel
def _count_each(sets: Ints) -> Ints:
    counts = np.empty_like(sets)
    for index, cards in enumerate(sets):
        counts[index] = count(cards)
    return counts
