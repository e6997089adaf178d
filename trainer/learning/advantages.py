"""Returns and advantages, along each seat's own decisions."""

import numpy as np

from big2.engine.jit import Floats, Ints, kernel


@kernel
def lambda_returns(
    players: Ints, values: Floats, move_values: Floats, rewards: Floats, trace: float
) -> Floats:
    """The λ-return of each decision, undiscounted. Decisions are in the order in which they were made.

    `players` says which seat of which game decided, as an index into `rewards`, the final rewards.
    A return looks past the next decision by how much better it went than the value of the move *made*
    there (`move_values`), not of the position (`values`), which leaves out the noise of exploring.
    """
    ahead = rewards.copy()
    returns = np.empty_like(values)
    for decision in range(len(players) - 1, -1, -1):
        returns[decision] = ahead[players[decision]]
        ahead[players[decision]] = values[decision] + trace * (returns[decision] - move_values[decision])
    return returns


def normalise(advantages: Floats) -> Floats:
    """To mean 0 and deviation 1. Equal advantages, or a single one, become 0."""
    if not len(advantages):
        return advantages
    exact = advantages.astype(np.float64)  # float32 squares overflow, and its mean of equal numbers is off
    with np.errstate(invalid="ignore"):  # an infinity here is the guard's to report
        normalised: Floats = ((exact - exact.mean()) / (exact.std() + 1e-8)).astype(np.float32)
    return normalised
