"""An environment's random numbers, which its copies and forked processes share only if it was seeded."""

import os
from typing import Any

import numpy as np

from big2.engine.deals import check_seed

_UNKNOWN_SEED = -1  # as Gymnasium reports the seed of a generator that was assigned


class Seeding:
    """A lasting generator and its seed, as Gymnasium expects them.

    Without a seed, each copy, pickle and forked process draws a seed of its own when it first needs one.
    """

    def __init__(self, seed: int | None = None) -> None:
        self._given = False
        self._process: int | None = None  # the one that started the generator
        if seed is not None:
            self.restart(seed)

    @property
    def seed(self) -> int:
        self._make_own()
        return self._seed

    @property
    def generator(self) -> np.random.Generator:
        self._make_own()
        return self._generator

    def restart(self, seed: int | None) -> None:
        self._seed = check_seed(seed)
        self._generator = np.random.default_rng(self._seed)
        self._given, self._restarted, self._process = seed is not None, True, os.getpid()

    def adopt(self, generator: np.random.Generator) -> None:
        self._seed, self._generator = _UNKNOWN_SEED, generator
        self._given = self._restarted = True

    def has_restarted(self) -> bool:
        """Whether the generator was replaced since this was last asked."""
        self._make_own()
        restarted, self._restarted = self._restarted, False
        return restarted

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_process": None}

    def _make_own(self) -> None:
        if not self._given and self._process != os.getpid():
            self.restart(None)


class GymnasiumSeeding:
    """Gymnasium's `np_random` and `np_random_seed`, backed by a `Seeding`."""

    _seeding: Seeding

    @property
    def np_random(self) -> np.random.Generator:
        """The source of the deals, and of the draws of opponents that were given by name."""
        return self._seeding.generator

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        self._seeding.adopt(generator)

    _np_random: Any = np_random  # Gymnasium's `check_env` reads it

    @property
    def np_random_seed(self) -> int:
        return self._seeding.seed
