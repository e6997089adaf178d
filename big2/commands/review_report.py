"""Reviews as text and as JSON, with a summary over many games."""

import dataclasses
import shutil
import statistics
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from big2.analysis.prices import VERDICTS
from big2.analysis.reviews import Decision, Review
from big2.commands.review_seats import Seat
from big2.moves import Move

Reviewed: TypeAlias = Sequence[tuple[Seat, Review]]
Json: TypeAlias = dict[str, Any]

_MAX_WIDTH = 100
_INDENT = " " * 6
_WORST_MOVES = 5
_NO_KIND = "no simple reason"
_PLURALS = dict(zip(VERDICTS[1:], ("inaccuracies", "mistakes", "blunders"), strict=True))


def as_json(reviewed: Reviewed) -> Json:
    return {
        "reviews": [_review_json(seat, review) for seat, review in reviewed],
        "summaries": [_summary(group) for group in _by_rules(reviewed)],
    }


def as_text(reviewed: Reviewed, *, details: bool) -> str:
    one_game = len({(seat.path, seat.deal) for seat, _ in reviewed}) == 1
    if details or one_game:
        blocks = ["\n".join(_review_lines(seat, review)) for seat, review in reviewed]
    else:
        blocks = ["\n".join(f"{_title(seat)}: {_one_line(review)}" for seat, review in reviewed)]
    if not one_game:
        blocks += ["\n".join(_summary_lines(_summary(group))) for group in _by_rules(reviewed)]
    return "\n\n".join(blocks)


def _by_rules(reviewed: Reviewed) -> list[Reviewed]:
    """Points under different rules are of different sizes, so they are summed apart."""
    groups = defaultdict(list)
    for seat, review in reviewed:
        groups[seat.record.rules].append((seat, review))
    return list(groups.values())


def _where_json(seat: Seat) -> Json:
    return {"file": str(seat.path), "match_deal": seat.deal, "seat": seat.seat, "player": seat.player}


def _review_json(seat: Seat, review: Review) -> Json:
    split = {name: getattr(review, name) for name in ("score", "deal", "mistakes", "rest")}
    decisions = list(map(_decision_json, review.decisions))
    return {**_where_json(seat), "rules": str(seat.record.rules), **split, "decisions": decisions}


def _decision_json(decision: Decision) -> Json:
    top = decision.to_beat
    return {field.name: getattr(decision, field.name) for field in dataclasses.fields(decision)} | {
        "to_beat": top and {"seat": top.seat, "move": str(top.move)},
        "played": str(decision.played),
        "best": str(decision.best),
        "plan": list(map(str, decision.plan)),
    }


def _summary(reviewed: Reviewed) -> Json:
    decisions = [(seat, decision) for seat, review in reviewed for decision in review.decisions]
    costly = sorted((each for each in decisions if each[1].verdict != "fine"), key=lambda each: -each[1].cost)
    costs_by_kind = defaultdict(list)
    for _, decision in costly:
        costs_by_kind[decision.kind].append(decision.cost)
    kinds = sorted(costs_by_kind.items(), key=lambda kind: (kind[0] is None, -len(kind[1]), -sum(kind[1])))
    lost = [abs(review.mistakes) for _, review in reviewed]
    return {
        "rules": str(reviewed[0][0].record.rules),
        "games": len(reviewed),
        "points_lost": statistics.fmean(lost),
        "ci95": 1.96 * statistics.stdev(lost) / len(lost) ** 0.5 if len(lost) > 1 else None,
        "verdicts": {verdict: sum(each.verdict == verdict for _, each in decisions) for verdict in VERDICTS},
        "kinds": [{"kind": kind, "count": len(costs), "points": sum(costs)} for kind, costs in kinds],
        "worst": [_where_json(seat) | _decision_json(decision) for seat, decision in costly[:_WORST_MOVES]],
    }


def _title(seat: Seat) -> str:
    return _where_text(_where_json(seat))


def _where_text(where: Json) -> str:
    deal = f", deal {where['match_deal']}" if where["match_deal"] else ""
    player = f" ({where['player']})" if where["player"] else ""
    return f"{where['file']}{deal}, seat {where['seat']}{player}"


def _one_line(review: Review) -> str:
    score = "no score" if review.score is None else f"score {review.score:+}"
    counts = {verdict: sum(each.verdict == verdict for each in review.decisions) for verdict in _PLURALS}
    if not any(counts.values()):
        return f"{score}, no mistakes"
    return f"{score}, {-review.mistakes:.1f} points lost to {_verdicts_text(counts)}"


def _verdicts_text(counts: dict[str, int]) -> str:
    found = [(verdict, counts[verdict]) for verdict in reversed(_PLURALS) if counts[verdict]]
    return ", ".join(f"{count:,} {verdict if count == 1 else _PLURALS[verdict]}" for verdict, count in found)


def _review_lines(seat: Seat, review: Review) -> Iterator[str]:
    yield f"{_title(seat)}, under {seat.record.rules} rules"
    start = seat.record.view(seat.seat, 0)  # the rules may have played its lowest card already
    opening = [card for play in start.plays if play.seat == seat.seat for card in play.move.cards]
    yield f"Dealt {' '.join([*opening, *start.hand])}"
    yield ""
    for decision in review.decisions:
        yield from _decision_lines(decision, seat.seat)
    if not review.decisions:
        yield "This seat never had a choice of moves."
    yield ""
    yield f"{review.deal:+7.1f}  the deal: what this hand scores on average when everyone plays well"
    yield f"{review.mistakes:+7.1f}  your mistakes"
    if review.score is None:
        yield "The record gives no final score."
    else:
        yield f"{review.rest:+7.1f}  the rest: how the other cards lay, and how the others played"
        yield f"{review.score:+5}    your score"


def _decision_lines(decision: Decision, seat: int) -> Iterator[str]:
    played, top = decision.played, decision.to_beat
    move = f"lead {played}" if top is None else f"{played} on {top.move}"
    start, price = f"{decision.turn + 1:>4}. {move:<24}", f"{decision.cost:.1f} ± {decision.ci95:.1f} points"
    if played == decision.best:
        yield f"{start} best"
    elif decision.verdict == "fine" and decision.cost <= decision.ci95 / 2:
        yield f"{start} fine: about as good as {decision.best}"
    elif decision.verdict == "fine":
        yield f"{start} fine: {decision.best} may be better by {price}"
    else:
        yield f"{start} {decision.verdict.upper()}: it costs {price}"
        others = decision.cards_left[seat + 1 :] + decision.cards_left[:seat]
        yield _wrap(
            f"You held {' '.join(decision.hand)}; the others, in turn order, had {_join(others)} left."
        )
        if decision.reason:
            yield _wrap(decision.reason)
        yield _wrap(f"Better: {decision.best}" + _plan_text(decision.plan))


def _plan_text(plan: Sequence[Move]) -> str:
    return f", with a plan to play the rest as {' | '.join(map(str, plan))}" if plan else ""


def _join(numbers: Sequence[int]) -> str:
    *first, last = map(str, numbers)
    return f"{', '.join(first)} and {last}" if first else last


def _summary_lines(summary: Json) -> Iterator[str]:
    games, verdicts = summary["games"], summary["verdicts"]
    interval = "" if summary["ci95"] is None else f" ± {summary['ci95']:.1f}"
    yield (
        f"Under {summary['rules']} rules, over {games:,} game{'s' * (games > 1)}: "
        f"{summary['points_lost']:.1f}{interval} points a game lost to mistakes."
    )
    yield f"Of {sum(verdicts.values()):,} decisions: {_verdicts_text(verdicts) or 'none was a mistake'}."
    if not summary["worst"]:
        return
    yield f"\n{'Commonest mistakes':<40}{'times':>6}{'points':>8}"
    for kind in summary["kinds"]:
        yield f"  {kind['kind'] or _NO_KIND:<38}{kind['count']:>6,}{kind['points']:>8.1f}"
    yield "\nWorst moves"
    for move in summary["worst"]:
        where = f"{_where_text(move)}, move {move['turn'] + 1}"
        yield f"{move['cost']:5.1f} {where}: {move['played']} in place of {move['best']}"
        if move["reason"]:
            yield _wrap(move["reason"])


def _wrap(text: str) -> str:
    width = min(shutil.get_terminal_size().columns, _MAX_WIDTH)
    return textwrap.fill(
        text, width, initial_indent=_INDENT, subsequent_indent=_INDENT, break_on_hyphens=False
    )
