"""How good the person is, by the list of their games. The newest entry comes first."""

from collections.abc import Sequence

from big2.analysis.ratings import LEVEL_RATINGS, Digest, PlayerRating, rate
from big2.analysis.summaries import Habit, commonest_mistakes

from .library import Entry
from .series import ENTERED, RETRY

RATING_GAMES = 20
_MOST_RATINGS = 200
_WIDEST = max(LEVEL_RATINGS.values()) - min(LEVEL_RATINGS.values())


def is_unaided(entry: Entry) -> bool:
    return set(entry.marks) <= {ENTERED}


def telling_rating(digests: Sequence[Digest]) -> PlayerRating | None:
    """None while it is so uncertain that its number would only mislead."""
    rating = rate(digests)
    return rating if rating and rating.ci95 < _WIDEST else None


def rating_of(entries: Sequence[Entry]) -> PlayerRating | None:
    return telling_rating(_digests([entry for entry in entries if is_unaided(entry)])[:RATING_GAMES])


def ratings_over_time(entries: Sequence[Entry]) -> list[PlayerRating]:
    """After each of the latest unaided games, from the oldest."""
    digests = _digests([entry for entry in entries if is_unaided(entry)])
    ratings = (
        telling_rating(digests[age : age + RATING_GAMES]) for age in range(min(len(digests), _MOST_RATINGS))
    )
    return [rating for rating in ratings if rating][::-1]


def habits_of(entries: Sequence[Entry]) -> list[Habit]:
    """A retry is left out, since it repeats the moves of another game."""
    return commonest_mistakes(
        _digests([entry for entry in entries if RETRY not in entry.marks])[:RATING_GAMES]
    )


def _digests(entries: Sequence[Entry]) -> list[Digest]:
    return [Digest(*entry.digest) for entry in entries if entry.digest and entry.digest[0]]
