"""One player's reviews of several games together, such as the deals of a match."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from big2.analysis.prices import VERDICTS
from big2.analysis.ratings import Digest, PlayerRating, rate
from big2.analysis.reasons import KINDS
from big2.analysis.reviews import Decision, Review, review
from big2.language import Phrase
from big2.match import Match
from big2.plumbing.intervals import t_95
from big2.rules import Rules

# A stored kind is plain text, which is never translated.
_KNOWN_KINDS: dict[str, Phrase] = {kind: kind for kind in KINDS}


class Habit(NamedTuple):
    """One kind of mistake. Those that got no reason have no `kind` and no `theme`."""

    kind: str | None
    times: int
    points: float
    theme: str | None  # of the practice that trains it


def commonest_mistakes(digests: Iterable[Digest]) -> list[Habit]:
    costs = defaultdict(list)
    for digest in digests:
        for kind, cost in digest.mistakes:
            costs[_KNOWN_KINDS.get(kind or "")].append(cost)
    habits = [Habit(kind, len(each), sum(each), kind and KINDS[kind]) for kind, each in costs.items()]
    return sorted(habits, key=lambda habit: (habit.kind is None, -habit.times, -habit.points))


@dataclass(frozen=True)
class Summary:
    """One or more reviews under the same rules. As in each of them, `score` is `deal + mistakes + rest`."""

    rules: Rules
    reviews: tuple[Review, ...]

    @property
    def score(self) -> int | None:
        scores = [each.score for each in self.reviews if each.score is not None]
        return sum(scores) if len(scores) == len(self.reviews) else None

    @property
    def deal(self) -> float:
        return sum(each.deal for each in self.reviews)

    @property
    def mistakes(self) -> float:
        return sum(each.mistakes for each in self.reviews)

    @property
    def rest(self) -> float | None:
        return None if self.score is None else self.score - self.deal - self.mistakes

    @property
    def points_lost(self) -> tuple[float, float | None]:
        """To mistakes in a game, and the half-width of that mean's 95% interval."""
        lost = [abs(each.mistakes) for each in self.reviews]
        margin = t_95(len(lost)) * statistics.stdev(lost) / len(lost) ** 0.5 if len(lost) > 1 else None
        return statistics.fmean(lost), margin

    @property
    def verdicts(self) -> dict[str, int]:
        counts = Counter(decision.verdict for each in self.reviews for decision in each.decisions)
        return {verdict: counts[verdict] for verdict in VERDICTS}

    @property
    def digests(self) -> list[Digest]:
        return [Digest.of(each, self.rules) for each in self.reviews]

    @property
    def rating(self) -> PlayerRating | None:
        return rate(self.digests)

    @property
    def habits(self) -> list[Habit]:
        return commonest_mistakes(self.digests)

    def worst(self, count: int = 5) -> list[tuple[int, Decision]]:
        """The costliest decisions that were not fine, each with the index of its review."""
        costly = [(index, one) for index, each in enumerate(self.reviews) for one in each.worst(count)]
        return sorted(costly, key=lambda found: -found[1].cost)[:count]


def review_match(match: Match, seat: int, **options: Any) -> Summary:
    """A review of each finished deal, in order. The options are those of `review`."""
    return Summary(match.rules, tuple(review(game, seat, **options) for game in match.games))
