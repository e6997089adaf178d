"""Random numbers. They depend on the seed, the update and the rank alone, so a resumed run repeats them."""

from typing import NamedTuple

import numpy as np

from ..settings import Settings


class Streams(NamedTuple):
    play: np.random.Generator
    learn: np.random.Generator
    opponents: np.random.Generator


def streams(settings: Settings, update: int, rank: int) -> Streams:
    root = np.random.SeedSequence(settings.seed, spawn_key=(update, rank))
    return Streams(*map(np.random.default_rng, root.spawn(len(Streams._fields))))
