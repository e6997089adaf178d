"""Reviews as text, in the language in use."""

import shutil
from collections.abc import Iterator, Sequence

from big2.analysis.advice import Advice
from big2.analysis.reviews import Decision, Review, is_dragon_game
from big2.analysis.summaries import Summary
from big2.commands.review_json import Group, Reviewed, by_match, by_rules, ratings, summary_of
from big2.commands.review_seats import Seat
from big2.language import counted, listed, phrase, phrase_in, translate, wrap
from big2.language.lines import columns
from big2.moves import Move, Play

_MAX_WIDTH = 100
_INDENT = " " * 6
CANDIDATES = 5
_FAULTS = {
    "inaccuracy": phrase("INACCURACY: it costs {cost:.1f} ± {margin:.1f} points"),
    "mistake": phrase("MISTAKE: it costs {cost:.1f} ± {margin:.1f} points"),
    "blunder": phrase("BLUNDER: it costs {cost:.1f} ± {margin:.1f} points"),
}


def as_text(reviewed: Group, *, details: bool) -> str:
    one_game = len({(each.seat.path, each.seat.deal) for each in reviewed}) == 1
    if details or one_game:
        blocks = [list(_review_lines(each)) for each in reviewed]
    else:
        blocks = [[_one_line(each.seat, each.review) for each in reviewed]]
        blocks += [[_title(each.seat), *_advice_lines(each)] for each in reviewed if each.advice]
    if not one_game:
        blocks += [list(_match_lines(group)) for group in by_match(reviewed)]
        blocks += [list(_summary_lines(group)) for group in by_rules(reviewed)]
    blocks.append(list(_rating_lines(reviewed)))
    return "\n\n".join("\n".join(map(translate, block)) for block in blocks if block)


def _who(seat: Seat) -> str:
    if seat.player:
        return phrase("seat {seat} ({player})", seat=seat.seat, player=seat.player)
    return phrase("seat {seat}", seat=seat.seat)


def _title(seat: Seat) -> str:
    deal = [phrase("deal {number}", number=seat.deal)] if seat.deal else []
    return listed([str(seat.path), *deal, _who(seat)])


def _one_line(seat: Seat, review: Review) -> str:
    score = phrase("no score") if review.score is None else phrase("score {score:+}", score=review.score)
    faults = _faults(Summary(seat.record.rules, (review,)))
    lost = phrase("{points:.1f} points lost to {faults}", points=-review.mistakes, faults=faults)
    outcome = listed([score, lost if faults else phrase("no mistakes")])
    return translate(phrase("{game}: {outcome}", game=_title(seat), outcome=outcome))


def _faults(summary: Summary) -> str:
    counts = summary.verdicts
    found = (
        counted("{count:,} blunder", "{count:,} blunders", counts["blunder"]),
        counted("{count:,} mistake", "{count:,} mistakes", counts["mistake"]),
        counted("{count:,} inaccuracy", "{count:,} inaccuracies", counts["inaccuracy"]),
    )
    return listed(each for each in found if each.values["count"])


def _review_lines(reviewed: Reviewed) -> Iterator[str]:
    seat, review, _ = reviewed
    yield phrase("{game}, under {rules} rules", game=_title(seat), rules=str(seat.record.rules))
    start = seat.record.view(seat.seat, 0)  # the rules may have played its lowest card already
    opening = [card for play in start.plays if play.seat == seat.seat for card in play.move.cards]
    yield phrase("Dealt {cards}", cards=" ".join([*opening, *start.hand]))
    yield ""
    for decision in review.decisions:
        yield from _decision_lines(decision, seat.seat)
    deal = phrase("the deal: what this hand scores on average when everyone plays well")
    if is_dragon_game(seat.record):
        yield phrase("A dragon won this game before anyone moved, so there is nothing to judge.")
        deal = phrase("the deal, which decided the game")
    elif not review.decisions:
        yield phrase("This seat has had no choice of moves.")
    yield ""
    yield from _split_lines(review, deal)
    if reviewed.advice:
        yield ""
        yield from _advice_lines(reviewed)


def _split_lines(split: Review | Summary, deal: str) -> Iterator[str]:
    yield f"{split.deal:+7.1f}  " + translate(deal)
    yield f"{split.mistakes:+7.1f}  " + translate(phrase("your mistakes"))
    if split.score is None:
        yield phrase("The record gives no final score.")
    else:
        rest = phrase("the rest: how the other cards lay, and how the others played")
        yield f"{split.rest:+7.1f}  {translate(rest)}"
        yield f"{split.score:+5}    " + translate(phrase("your score"))


def _decision_lines(decision: Decision, seat: int) -> Iterator[str]:
    best, price = _name(decision.best), {"cost": decision.cost, "margin": decision.ci95}
    if decision.played == decision.best:
        verdict = phrase_in("verdict", "best")
    elif decision.verdict != "fine":
        verdict = _FAULTS[decision.verdict].fill(**price)
    elif decision.cost <= decision.ci95 / 2:
        verdict = phrase("fine: about as good as {best}", best=best)
    else:
        verdict = phrase("fine: {best} may be better by {cost:.1f} ± {margin:.1f} points", best=best, **price)
    move = _padded(_turn(decision.played, decision.to_beat), 24)
    yield f"{decision.turn + 1:>4}. {move} {translate(verdict)}"
    if decision.verdict != "fine":
        held = phrase("You held {cards}; the others, in turn order, had {counts} left.")
        yield from _indented(
            held.fill(cards=" ".join(decision.hand), counts=_others(decision.cards_left, seat))
        )
        yield from _indented(decision.reason)
        better = phrase("Better: {best}, with a plan to play the rest as {plan}")
        better = better if decision.plan else phrase("Better: {best}")
        yield from _indented(better.fill(best=best, plan=_plan(decision.plan)))


def _advice_lines(reviewed: Reviewed) -> Iterator[str]:
    advice: Sequence[Advice] = reviewed.advice or ()
    view = reviewed.seat.record.view(reviewed.seat.seat)
    top = view.to_beat
    yield (
        phrase("It is your turn, to beat {move}.", move=str(top.move)) if top else phrase("It is your lead.")
    )
    held = phrase("You hold {cards}; the others, in turn order, have {counts} left.")
    yield from _indented(held.fill(cards=" ".join(view.hand), counts=_others(view.cards_left, view.seat)))
    for place, each in enumerate(advice):
        if place:
            price = phrase("costs {cost:.1f} ± {margin:.1f} points", cost=each.cost, margin=each.cost_ci95)
        else:
            price = phrase("best: expect {points:+.1f} ± {margin:.1f}", points=each.points, margin=each.ci95)
        yield f"  {_padded(_name(each.move), 28)} {translate(price)}"
        yield from _indented(each.reason)
        if not place and each.plan:
            yield from _indented(phrase("Plan to play the rest as {plan}", plan=_plan(each.plan)))


def _match_lines(group: Group) -> Iterator[str]:
    seat = group[0].seat
    where = listed([str(seat.path), _who(seat)])
    yield counted("{match}, over {count:,} deal", "{match}, over {count:,} deals", len(group), match=where)
    deals = phrase("the deals: what these hands score on average when everyone plays well")
    yield from _split_lines(summary_of(group), deals)


def _summary_lines(group: Group) -> Iterator[str]:
    summary = summary_of(group)
    lost, margin = summary.points_lost
    points = f"{lost:.1f}" if margin is None else f"{lost:.1f} ± {margin:.1f}"
    yield counted(
        "Under {rules} rules, over {count:,} game: {points} points a game lost to mistakes.",
        "Under {rules} rules, over {count:,} games: {points} points a game lost to mistakes.",
        len(group),
        rules=str(summary.rules),
        points=points,
    )
    decisions, faults = sum(summary.verdicts.values()), _faults(summary) or phrase("no mistakes")
    yield counted(
        "In {count:,} decision: {faults}.", "In {count:,} decisions: {faults}.", decisions, faults=faults
    )
    if not summary.habits:
        return
    yield ""
    headings = translate(phrase_in("how often", "times")), translate(phrase_in("heading", "points"))
    yield _padded(phrase("Commonest mistakes"), 38) + "".join(
        " " * (8 - columns(each)) + each for each in headings
    )
    for habit in summary.habits:
        kind = habit.kind or phrase("no simple reason")
        yield f"  {_padded(kind, 36)}{habit.times:>8,}{habit.points:>8.1f}"
    yield ""
    yield phrase("Worst moves")
    for index, decision in summary.worst():
        moves = {"move": _name(decision.played), "best": _name(decision.best)}
        worst = phrase("{game}, move {number}: {move} in place of {best}")
        worst = worst.fill(game=_title(group[index].seat), number=decision.turn + 1, **moves)
        yield f"{decision.cost:5.1f} {translate(worst)}"
        yield from _indented(decision.reason)


def _rating_lines(reviewed: Group) -> Iterator[str]:
    found = ratings(reviewed)
    for seat, rating in found:
        name = f"{seat.player or translate(_who(seat))}: " if len(found) > 1 else ""
        yield name + translate(rating.sentence)
    if found:
        yield phrase("A rating comes from the cost of decisions. It has been checked on programs only.")


def _name(move: Move) -> str:
    return str(move) if move.cards else phrase_in("a move", "pass")


def _turn(move: Move, top: Play | None) -> str:
    if top is None:
        return phrase("lead {move}", move=str(move))
    return phrase("{move} on {top}", move=_name(move), top=str(top.move))


def _plan(plan: Sequence[Move]) -> str:
    return " | ".join(map(str, plan))


def _others(cards_left: tuple[int, ...], seat: int) -> str:
    return listed(
        map(str, cards_left[seat + 1 :] + cards_left[:seat]),
        phrase_in("the last of some numbers", "{first} and {second}"),
    )


def _padded(text: str, width: int) -> str:
    return translate(text) + " " * (width - columns(translate(text)))


def _indented(text: str | None) -> list[str]:
    width = min(shutil.get_terminal_size().columns, _MAX_WIDTH) - len(_INDENT)
    return [_INDENT + line for line in wrap(translate(text), width)] if text else []
