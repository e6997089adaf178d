"""The line above a person's hand."""

from collections.abc import Collection, Sequence

from big2.analysis.reviews import Decision, Review
from big2.errors import Big2Error
from big2.game import View
from big2.match import Match

from .scene import Status
from .words import counted, does, for_the_table, sentence, signed, with_signs


def for_turn(view: View, selected: Collection[str], names: Sequence[str], stepping: bool) -> Status:
    """What the selection is, or why it cannot be played, or else what there is to do."""
    plays = [move for move in view.legal_moves() if move.cards]
    if selected:
        try:
            move = view.move(" ".join(selected))
        except Big2Error as error:
            return Status(for_the_table(error, names), "bad")
        if len(plays) == 1:
            advice = "your only play"
        else:
            advice = "Tab shows your next possible play" if stepping else "Enter or a double click plays it"
        return Status(f"{sentence(move.kind)}: {with_signs(move)}  ·  {advice}", "good")
    if view.to_beat:
        return Status(f"Your turn: {'beat it or pass' if plays else 'you cannot beat it, so pass'}", "prompt")
    if view.plays:
        return Status("Nobody beat your play: lead anything", "prompt")
    if all(view.hand[0] in move.cards for move in plays):
        return Status(f"You open: make any play with the {with_signs(view.hand[0])}", "prompt")
    return Status("You won the last deal, so you lead: make any play", "prompt")


def for_decision(played: str, decision: Decision) -> Status:
    """`played` says who made which move."""
    if decision.played == decision.best:
        return Status(f"{played}\nThe coach agrees", "good")
    better = with_signs(decision.best)
    if decision.verdict == "fine":
        return Status(f"{played}\nFine, though the coach leans to {better}")
    return Status(
        f"{played}\n{sentence(decision.verdict)}: {better} is {decision.cost:.1f} points better", "bad"
    )


def last_card_warning(view: View, names: Sequence[str]) -> str:
    players, rules = len(names), view.rules
    following = [(view.seat + step) % players for step in range(1, players)]
    short = [seat for seat in following if view.cards_left[seat] == 1]
    if not short:
        return ""
    warning = (
        f"{' and '.join(names[seat] for seat in short)} {'has' if len(short) == 1 else 'have'} one card left"
    )
    next_up = next((seat for seat in following if not (rules.pass_locks and view.passed[seat])), None)
    duties = {"highest": ": a single must be your highest", "pays": ": let it out, and you may pay for all"}
    return warning + (
        duties.get(rules.last_card, "") if view.to_move == view.seat and next_up in short else ""
    )


def match_result(match: Match, names: Sequence[str]) -> Status:
    winners = [names[seat] for seat in match.winners]
    verb = does(winners[0], "win") if len(winners) == 1 else f"{' and '.join(winners)} share"
    return Status(f"{verb} the match: {signed(max(match.totals))}", "result")


def coach_summary(review: Review | None) -> str:
    if review is None:
        return ""
    mistakes = sum(decision.verdict != "fine" for decision in review.decisions)
    if not mistakes:
        return "The coach found no clear mistake in your play"
    found = f"{counted(mistakes, 'mistake')}, costing {abs(review.mistakes):.1f} points"
    return f"The coach found {found}: Review shows where"
