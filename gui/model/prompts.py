"""The line above a person's hand."""

from collections.abc import Collection, Sequence

from big2.analysis.advice import Advice
from big2.analysis.reviews import Decision, Review
from big2.errors import Big2Error
from big2.game import View
from big2.language import cause, counted, listed, phrase
from big2.match import Match
from big2.moves import Move
from big2.rules.wording import KIND_NAMES

from .scene import Status, with_score
from .words import (
    VERDICT_TITLES,
    YOU,
    dotted,
    for_the_table,
    lines,
    move_text,
    sentence,
    with_signs,
)


def for_turn(view: View, plays: int, selected: Collection[str], stepping: bool) -> Status:
    """What the selection is or why it cannot be played, or else what there is to do. `plays` counts them."""
    if selected:
        try:
            move = view.move(" ".join(selected))
        except Big2Error as error:
            return Status(for_the_table(cause(error)), "bad")
        if plays == 1:
            advice = phrase("your only play")
        else:
            advice = (
                phrase("Tab shows your next possible play")
                if stepping
                else phrase("Enter or a double click plays it")
            )
        chosen = phrase("{kind}: {cards}", kind=KIND_NAMES[move.kind], cards=move_text(move))
        return Status(dotted(sentence(chosen), advice), "good")
    if view.to_beat:
        return Status(
            phrase("Your turn: beat it or pass")
            if plays
            else phrase("Your turn: you cannot beat it, so pass"),
            "prompt",
        )
    if view.plays or min(view.cards_left) < view.rules.hand_size:  # a remembered position has no moves
        return Status(phrase("Nobody beat your play: lead anything"), "prompt")
    if all(view.hand[0] in move.cards for move in view.legal_moves()):
        return Status(
            phrase("You open: make any play with the {card}", card=with_signs(view.hand[0])), "prompt"
        )
    return Status(phrase("You won the last deal, so you lead: make any play"), "prompt")


def for_decision(played: str, decision: Decision) -> Status:
    """`played` says who made which move."""
    if decision.played == decision.best:
        return Status(lines(played, phrase("The coach agrees")), "good")
    move = move_text(decision.best)
    if decision.verdict == "fine":
        return Status(lines(played, phrase("Fine, though the coach leans to {move}", move=move)))
    verdict = VERDICT_TITLES[decision.verdict]
    return Status(
        lines(
            played,
            phrase(
                "{verdict}: {move} is {cost:.1f} points better",
                verdict=verdict,
                move=move,
                cost=decision.cost,
            ),
        ),
        "bad",
    )


def for_advice(advice: Advice, is_best: bool) -> Status:
    move = sentence(move_text(advice.move))
    if is_best:
        return Status(phrase("{move}: the coach's choice", move=move), "good")
    if advice.verdict == "fine":
        return Status(phrase("{move}: a fine move", move=move), "good")
    return Status(phrase("{move}: it gives away {cost:.1f} points", move=move, cost=advice.cost), "bad")


def for_move(name: str, move: Move) -> str:
    if not move.cards:
        return phrase("You pass") if name is YOU else phrase("{name} passes", name=name)
    cards = move_text(move)
    return (
        phrase("You play {cards}", cards=cards)
        if name is YOU
        else phrase("{name} plays {cards}", name=name, cards=cards)
    )


def for_preference(network: str, move: Move) -> str:
    """What a network would have done in place of the move that was made."""
    if not move.cards:
        return (
            phrase("The champion would pass") if network == "champion" else phrase("The network would pass")
        )
    cards = move_text(move)
    return (
        phrase("The champion would play {cards}", cards=cards)
        if network == "champion"
        else phrase("The network would play {cards}", cards=cards)
    )


def last_card_warning(view: View, names: Sequence[str]) -> str:
    players, rules = len(names), view.rules
    following = [(view.seat + step) % players for step in range(1, players)]
    short = [seat for seat in following if view.cards_left[seat] == 1]
    if not short:
        return ""
    who = _together([names[seat] for seat in short])
    warning = counted("{names} has one card left", "{names} have one card left", len(short), names=who)
    next_up = next((seat for seat in following if not (rules.pass_locks and view.passed[seat])), None)
    duties = {
        "highest": phrase("{warning}: a single must be your highest", warning=warning),
        "pays": phrase("{warning}: let it out, and you may pay for all", warning=warning),
    }
    return duties.get(rules.last_card, warning) if view.to_move == view.seat and next_up in short else warning


def match_result(match: Match, names: Sequence[str]) -> Status:
    winners = [names[seat] for seat in match.winners]
    if len(winners) > 1:
        text = phrase("{names} share the match", names=_together(winners))
    else:
        text = (
            phrase("You win the match")
            if winners[0] is YOU
            else phrase("{name} wins the match", name=winners[0])
        )
    return Status(with_score(text, max(match.totals)), "result")


def coach_summary(review: Review | None) -> str:
    if review is None:
        return ""
    mistakes = sum(decision.verdict != "fine" for decision in review.decisions)
    if not mistakes:
        return phrase("The coach found no clear mistake in your play")
    return counted(
        "The coach found {count} mistake, costing {points:.1f} points: Review shows where",
        "The coach found {count} mistakes, costing {points:.1f} points: Review shows where",
        mistakes,
        points=abs(review.mistakes),
    )


def _together(names: Sequence[str]) -> str:
    return listed(names, phrase("{first} and {second}"))
