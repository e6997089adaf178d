"""Reviews as JSON, and the groups of them that are summed up."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeAlias

from big2.analysis.advice import Advice
from big2.analysis.ratings import Digest, PlayerRating, rate
from big2.analysis.reviews import Decision, Review
from big2.analysis.summaries import Summary
from big2.commands.review_seats import Seat
from big2.moves import Move, Play
from big2.record.lines import fold

Json: TypeAlias = dict[str, Any]
_SPLIT = ("score", "deal", "mistakes", "rest")


class Reviewed(NamedTuple):
    seat: Seat
    review: Review
    advice: list[Advice] | None  # the best move first, if the record stops at this seat's turn


Group: TypeAlias = Sequence[Reviewed]


def summary_of(group: Group) -> Summary:
    return Summary(group[0].seat.record.rules, tuple(each.review for each in group))


def by_rules(reviewed: Group) -> list[Group]:
    """Points under different rules are of different sizes, so they are summed apart."""
    return _grouped(reviewed, lambda seat: seat.record.rules)


def by_match(reviewed: Group) -> list[Group]:
    return _grouped([each for each in reviewed if each.seat.deal], lambda seat: (seat.path, seat.seat))


def ratings(reviewed: Group) -> list[tuple[Seat, PlayerRating]]:
    """For each player. Seats without a name are one player, unless several of them share a game."""
    unnamed = Counter((each.seat.path, each.seat.deal) for each in reviewed if not each.seat.player)
    players = _grouped(
        reviewed, lambda seat: fold(seat.player) or (seat.seat if unnamed[seat.path, seat.deal] > 1 else None)
    )
    found = [rate(Digest.of(each.review, each.seat.record.rules) for each in group) for group in players]
    return [(group[0].seat, rating) for group, rating in zip(players, found, strict=True) if rating]


def _grouped(reviewed: Group, key: Callable[[Seat], Hashable]) -> list[Group]:
    groups = defaultdict(list)
    for each in reviewed:
        groups[key(each.seat)].append(each)
    return list(groups.values())


def as_json(reviewed: Group) -> Json:
    return {
        "reviews": list(map(_review, reviewed)),
        "summaries": list(map(_summary, by_rules(reviewed))),
        "matches": list(map(_match, by_match(reviewed))),
        "ratings": [
            {"player": seat.player, "seat": seat.seat, **rating._asdict()}
            for seat, rating in ratings(reviewed)
        ],
    }


def _where(seat: Seat) -> Json:
    return {"file": str(seat.path), "match_deal": seat.deal, "seat": seat.seat, "player": seat.player}


def _review(reviewed: Reviewed) -> Json:
    seat, review, advice = reviewed
    return {
        **_where(seat),
        "rules": str(seat.record.rules),
        **{name: getattr(review, name) for name in _SPLIT},
        "decisions": list(map(_fields, review.decisions)),
        "advice": advice and list(map(_fields, advice)),
    }


def _fields(judged: Decision | Advice) -> Json:
    return {field.name: _plain(getattr(judged, field.name)) for field in dataclasses.fields(judged)}


def _plain(value: object) -> object:
    if isinstance(value, Play):
        return {"seat": value.seat, "move": str(value.move)}
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return str(value) if isinstance(value, Move) else value


def _summary(group: Group) -> Json:
    summary = summary_of(group)
    lost, margin = summary.points_lost
    return {
        "rules": str(summary.rules),
        "games": len(group),
        "points_lost": lost,
        "ci95": margin,
        "verdicts": summary.verdicts,
        "kinds": [{"kind": each.kind, "count": each.times, "points": each.points} for each in summary.habits],
        "worst": [_where(group[index].seat) | _fields(decision) for index, decision in summary.worst()],
    }


def _match(group: Group) -> Json:
    seat, summary = group[0].seat, summary_of(group)
    totals = {name: getattr(summary, name) for name in _SPLIT}
    return {"file": str(seat.path), "seat": seat.seat, "player": seat.player, "deals": len(group), **totals}
