"""The 1,695 action ids. Each names slots of the hand, which is sorted from low to high.

They are how environments and datasets name a move, unless the rules deal larger hands. The engine and the
agents play by cards.
"""

from itertools import combinations

import numpy as np

from big2.cards import HAND_SIZE
from big2.engine.bits import cards_in, slots_of
from big2.engine.jit import Ints, kernel
from big2.errors import InvalidMoveError
from big2.rules import Rules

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
NO_ACTION = NO_CARDS = -1


def check_ids_fit(rules: Rules, remedy: str) -> None:
    if rules.hand_size > HAND_SIZE:
        raise InvalidMoveError(
            f"action ids name only {HAND_SIZE} cards, and these rules deal {rules.hand_size}: {remedy}"
        )


def action_ids(cards: Ints, hands: Ints, rules: Rules) -> Ints:
    """The id of each move in the hand that it is played from, or NO_ACTION if it has none there."""
    return np.full(len(cards), NO_ACTION, np.int64) if rules.hand_size > HAND_SIZE else _ids_of(cards, hands)


@kernel
def _ids_of(cards: Ints, hands: Ints) -> Ints:
    actions = np.empty(len(cards), np.int64)
    for move, hand in enumerate(hands):
        actions[move] = NO_ACTION if cards[move] & ~hand else ACTION_OF_SLOTS[slots_of(cards[move], hand)]
    return actions


def cards_of_action(action: int, hand: int) -> int:
    """The cards that an id names in `hand`, or NO_CARDS if it is no id or names a slot past the last."""
    if not 0 <= action < NUM_ACTIONS or (slots := int(SLOTS_OF_ACTION[action])) >> hand.bit_count():
        return NO_CARDS
    return cards_in(slots, hand)
