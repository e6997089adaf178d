"""Comparing agents through evaluations on the same deals, where much of the luck cancels."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from big2.arena.duplicates import MatchResult, deals_of
from big2.errors import Big2Error
from big2.plumbing.intervals import t_95

Name = TypeVar("Name", bound=Hashable)


@dataclass(frozen=True)
class Estimate:
    """`score` is in points per game, and `ci95` is half the width of its 95% interval."""

    score: float
    ci95: float

    def __str__(self) -> str:
        return f"{self.score:+.2f} ± {self.ci95:.2f}"


def paired_difference(first: MatchResult, second: MatchResult) -> Estimate:
    """The score of `first` less that of `second`, for two evaluations with the same `seed` and `deals`.

    The interval comes from the differences deal by deal, so luck that both evaluations had does not widen it.
    """
    _check_same_deals([first, second])
    return mean_of(first.deal_scores - second.deal_scores)


def ratings(results: Mapping[tuple[Name, Name], MatchResult]) -> dict[Name, Estimate]:
    """A rating for each agent, the best first, from `results[agent, against]` on the same deals.

    The ratings average zero, and are fitted by least squares so that one less another predicts the score of
    the first against the second. Not every pair need have played, but a chain of results must link them all.
    """
    if not isinstance(results, Mapping) or not results or not all(map(_is_pair, results)):
        raise Big2Error(
            f"ratings need a dict from (agent, against) to that evaluation's result, not {results!r:.200}"
        )
    _check_same_deals(list(results.values()))
    names = list(dict.fromkeys(name for pair in results for name in pair))
    design = np.array([[(name == agent) - (name == against) for name in names] for agent, against in results])
    if np.linalg.matrix_rank(design) < len(names) - 1:
        raise Big2Error("these agents cannot be rated together: no chain of evaluations links them all")
    # The fit is linear in the scores, so each deal gives its own ratings, whose spread gives the interval.
    rated, scores = {}, np.stack([result.deal_scores for result in results.values()])
    for name, weights in zip(names, np.linalg.pinv(design, 1e-9), strict=True):
        rated[name] = mean_of(weights @ scores)
    return dict(sorted(rated.items(), key=lambda item: -item[1].score))


def mean_of(samples: NDArray[np.float64]) -> Estimate:
    return Estimate(
        float(samples.mean()), t_95(len(samples)) * float(samples.std(ddof=1)) / math.sqrt(len(samples))
    )


def difference_of_means(first: NDArray[np.float64], second: NDArray[np.float64]) -> Estimate:
    """For independent samples, with Welch's interval."""
    variances = np.array([samples.var(ddof=1) / len(samples) for samples in (first, second)])
    shares = variances / variances.sum() if variances.any() else np.full(2, 0.5)
    freedom = 1 / (shares**2 / [len(first) - 1, len(second) - 1]).sum()
    return Estimate(float(first.mean() - second.mean()), t_95(freedom + 1) * math.sqrt(variances.sum()))


def _check_same_deals(results: Sequence[MatchResult]) -> None:
    played = [
        f"{len(deals.points):,} deals of seed {deals.seed} under '{deals.rules}'"
        for deals in map(deals_of, results)
    ]
    if others := [deals for deals in played if deals != played[0]]:
        raise Big2Error(
            f"the results must have the same deals and rules, but one has {played[0]} and another {others[0]}"
        )


def _is_pair(key: object) -> bool:
    return isinstance(key, tuple) and len(key) == 2
