"""The checks that both vector environments make on their size and on a step's actions."""

import numpy as np
from numpy.typing import ArrayLike

from big2.engine.jit import Ints
from big2.errors import Big2Error, InvalidMoveError
from big2.observations.move_lists import Bools, Offer

MAX_GAMES = 1_000_000


def check_size(name: str, size: int) -> int:
    if not isinstance(size, int | np.integer) or not 1 <= size <= MAX_GAMES:
        raise Big2Error(f"{name} must be a whole number from 1 to {MAX_GAMES:,}, not {size!r:.200}")
    return int(size)


def check_actions(actions: ArrayLike, size: int) -> Ints:
    array = np.asarray(actions)
    if array.shape != (size,) or array.dtype.kind not in "iu":
        raise InvalidMoveError(f"step takes {size} integer actions, not {array.dtype} of shape {array.shape}")
    return array.astype(np.int64)


def first_error(offer: Offer, actions: Ints, faulty: Bools) -> Big2Error:
    """Why the first faulty action is refused, with the number of its game."""
    row = int(faulty.argmax())
    error = offer.error(row, int(actions[row]))
    return type(error)(f"game {row}: {error}")
