"""Agents with no network: `random`, `greedy` and `heuristic`."""

import numpy as np

from big2.agents.base import ScoringAgent
from big2.engine.jit import Floats
from big2.engine.views import Choices, Views
from big2.observations import COMPACT, MOVES, encode, move_features
from big2.observations.plans import SHORTEST
from big2.observations.threats import MAX_RISK


class RandomAgent(ScoringAgent):
    """Any legal move, a pass too, with equal chance."""

    def __init__(self, seed: int | None = None) -> None:
        super().__init__("random", sample=True, seed=seed)

    def score(self, views: Views, choices: Choices) -> Floats:
        return np.zeros(len(choices.cards), np.float32)


class GreedyAgent(ScoringAgent):
    """The most cards, then the lowest; it passes only when it must."""

    def __init__(self) -> None:
        super().__init__("greedy")

    def score(self, views: Views, choices: Choices) -> Floats:
        return np.bitwise_count(choices.cards).astype(np.float32)  # ties go to the weakest


class HeuristicAgent(ScoringAgent):
    """A club player: keeps its combinations, saves its control cards, blocks a seat that is nearly out."""

    def __init__(self) -> None:
        super().__init__("heuristic")

    def score(self, views: Views, choices: Choices) -> Floats:
        features = MOVES.named(move_features(views, choices))
        seen = COMPACT.named(encode(COMPACT, views))
        move, plan = features["move"], features["plans"][:, SHORTEST]
        leading = seen["table"]["lead"][choices.owners] == 1
        shortest_hand = seen["opponents"]["cards_left"].sum(axis=2).min(axis=1)[choices.owners]
        size = np.bitwise_count(choices.cards).astype(np.float32)
        weakness = move["risk"] / MAX_RISK
        plays_left = plan["plays"].sum(axis=1)
        danger = shortest_hand <= 3

        # Shed the weakest play that leaves the rest of the hand whole.
        scores = weakness - np.where(danger, 0.5, 1.0) * move["extra_plays"].sum(axis=1)
        scores += 0.1 * size * leading
        # A control card is wasted while the hand is still far from out.
        scores -= 0.6 * ((weakness < 0.35) & (plays_left > 3) & ~danger)
        # One play from out, or with a seat about to go out, the lead is what matters.
        scores += 2 * (1 - weakness) * ((plays_left == 1) | (danger & ~leading))
        scores -= 3 * weakness * move["could_finish"].any(axis=1) * danger
        scores += 100 * move["sure_win"].astype(np.float32)
        return np.where(size > 0, scores, np.where(danger, -3, 0)).astype(np.float32)
