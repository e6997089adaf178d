"""The two simplest agents: `random` and `greedy`."""

import numpy as np

from big2.agents.base import ScoringAgent
from big2.engine.counts import count_cards
from big2.engine.jit import Floats
from big2.engine.views import Choices, ViewBatch


class RandomAgent(ScoringAgent):
    """Any legal move, a pass too, with equal chance."""

    def __init__(self, seed: int | None = None) -> None:
        super().__init__("random", sample=True, seed=seed)

    def score(self, views: ViewBatch, choices: Choices) -> Floats:
        return np.zeros(len(choices.cards), np.float32)


class GreedyAgent(ScoringAgent):
    """The most cards, then the lowest; it passes only when it must."""

    def __init__(self) -> None:
        super().__init__("greedy")

    def score(self, views: ViewBatch, choices: Choices) -> Floats:
        return count_cards(choices.cards).astype(np.float32)  # ties go to the weakest
