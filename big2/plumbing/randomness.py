"""Random draws that a seed repeats, and that copies and forked processes never share without one."""

import numpy as np


class Randomness:
    """Without a seed it keeps no state, so a copy or a fork has none to inherit."""

    def __init__(self, seed: int | np.random.Generator | None = None) -> None:
        """A generator given as `seed` is drawn from directly, not copied."""
        self._seeded = None if seed is None else np.random.default_rng(seed)

    @property
    def generator(self) -> np.random.Generator:
        """Ask for it at each use, and never store it: without a seed it is a new one each time."""
        return self._seeded or np.random.default_rng()
