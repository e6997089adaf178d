"""How well someone plays, from the cost of their decisions and not from the luck of their scores."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

from big2.agents.levels import LEVELS
from big2.agents.search.rollouts import stakes
from big2.analysis.reviews import Review
from big2.language import phrase
from big2.plumbing.intervals import t_95
from big2.rules import Rules

ANCHOR_RATING = 2000  # of `champion:release-2`, so that a stronger champion does not move the scale
# A point a game against three of it, under `classic`, is worth 200. The scores are in docs/search.md.
LEVEL_RATINGS = {"level:1": 960, "level:2": 1240, "level:3": 1540, "level:4": 1740, "level:5": 2050}

# A decision's *loss* is its cost in classic points, up to a limit: how much a blunder costs is mostly luck.
_GREATEST_LOSS = 3.0
# `benchmarks/coach.py ratings` fits these.
_ANCHORS_LOSS = 0.156
_RATING_PER_LOSS = 2250
_USUAL_SPREAD = 2.0  # of a game's total loss, about what its number of decisions leads one to expect
_FIT_ERROR = 50  # in rating: two players with the same loss may not be quite as strong


class Digest(NamedTuple):
    """What a list of games need keep of a review. It is plain data, so it can be stored as JSON."""

    costs: tuple[float, ...]  # of each decision, in classic points
    mistakes: tuple[tuple[str | None, float], ...]  # the kind and the cost of each that was not fine

    @classmethod
    def of(cls, review: Review, rules: Rules) -> Self:
        costs = tuple(round(decision.cost / stakes(rules), 2) for decision in review.decisions)
        return cls(
            costs, tuple((each.kind, each.cost) for each in review.decisions if each.verdict != "fine")
        )

    @property
    def loss(self) -> float:
        return sum(min(cost, _GREATEST_LOSS) for cost in self.costs)


class PlayerRating(NamedTuple):
    rating: int
    ci95: int  # the half-width of its 95% interval
    level: str  # the nearest, as an agent's name
    games: int  # in which the player had a choice

    @property
    def sentence(self) -> str:
        values = {"rating": self.rating, "margin": self.ci95, "level": LEVELS[self.level].title}
        if self.ci95 > LEVEL_RATINGS["level:5"] - LEVEL_RATINGS["level:1"]:
            return phrase("It takes more games to tell your rating.")
        if self.ci95 > LEVEL_RATINGS["level:5"] - LEVEL_RATINGS["level:3"]:
            return phrase("Rating {rating} ± {margin}: it takes more games to tell your level.", **values)
        return phrase("Rating {rating} ± {margin}: you play like {level}.", **values)


def rate(digests: Iterable[Digest]) -> PlayerRating | None:
    """From games under any rules, each of which counts as one sample. None if none had a decision."""
    games = [(digest.loss, len(digest.costs)) for digest in digests if digest.costs]
    if not games:
        return None
    decisions = sum(count for _, count in games)
    mean = sum(loss for loss, _ in games) / decisions
    # A few games may all agree by chance, so count in one that differs as much as is usual.
    spread = math.hypot(_USUAL_SPREAD, *(loss - mean * count for loss, count in games))
    margin = math.hypot(t_95(len(games) + 1) * _RATING_PER_LOSS * spread / decisions, 1.96 * _FIT_ERROR)
    rating = max(ANCHOR_RATING - _RATING_PER_LOSS * (mean - _ANCHORS_LOSS), 0)
    level = min(LEVEL_RATINGS, key=lambda name: abs(LEVEL_RATINGS[name] - rating))
    return PlayerRating(round(round(rating), -1), round(round(margin), -1), level, len(games))
