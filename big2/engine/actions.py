"""The 1,695 action ids. Each names slots of the hand, which is sorted from low to high."""

from itertools import combinations

import numpy as np

from big2.cards import HAND_SIZE

_SLOTS = range(HAND_SIZE)
# Cards of one rank lie within four slots of each other.
_ACTIONS: list[tuple[int, ...]] = [
    *combinations(_SLOTS, 1),
    *((a, b) for a, b in combinations(_SLOTS, 2) if b - a < 4),
    *((a, b, c) for a, b, c in combinations(_SLOTS, 3) if c - a < 4),
    *((a, b, c, d) for a, b, c, d in combinations(_SLOTS, 4) if b - a < 4 and d - c < 4),
    *combinations(_SLOTS, 5),
    (),
]
NUM_ACTIONS = len(_ACTIONS)
PASS_ACTION = NUM_ACTIONS - 1

SLOTS_OF_ACTION = np.array([sum(1 << slot for slot in slots) for slots in _ACTIONS], np.int16)
ACTION_OF_SLOTS = np.full(1 << HAND_SIZE, -1, np.int16)
ACTION_OF_SLOTS[SLOTS_OF_ACTION] = np.arange(NUM_ACTIONS)
