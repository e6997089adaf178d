"""A seat's view in plain English, for a language model."""

from collections.abc import Sequence

from big2.cards import from_bits
from big2.engine.turns import NO_LEADER
from big2.engine.views import ViewBatch
from big2.moves import Move, Play
from big2.rules.wording import explain

_NOTATION = (
    "A card is written as its rank and then its suit: D for diamonds, C for clubs, H for hearts and S for "
    "spades. So 10H is the 10 of hearts."
)


def describe_view(views: ViewBatch, plays: Sequence[Play], moves: Sequence[Move]) -> str:
    """For a batch of one view. What changes least comes first, so that a service can cache the start."""
    rules, seat = views.rules, int(views.seats[0])
    names = [f"Seat {other}{' (you)' * (other == seat)}" for other in range(rules.players)]
    sections = {
        "You are playing the card game Big 2. The rules:": [
            *(f"{heading}: {text}" for heading, text in explain(rules).values()),
            f"Notation: {_NOTATION}",
        ],
        "The game so far:": _history(views, plays, names),
        "The position now:": _position(views, plays, names),
        "Your legal moves, one on each line:": [str(move) for move in moves],
    }
    return "\n\n".join("\n".join([heading, *lines]) for heading, lines in sections.items() if lines)


def _history(views: ViewBatch, plays: Sequence[Play], names: Sequence[str]) -> list[str]:
    leader = int(views.tables["leader"][0])
    lines = [] if leader == NO_LEADER else [f"{names[leader]} was given the first lead, with any play."]
    for spare in from_bits(views.tables["spare"][0], views.rules.suits):
        lines.insert(0, f"{names[views.tables['spare_seat'][0]]} was given the spare card, {spare}.")
    for (seat, move), leads in zip(plays, views.logs[0]["lead"], strict=True):
        action = f"{'led' if leads else 'played'} {move} ({move.kind})" if move.cards else "passed"
        lines.append(f"{names[seat]} {action}.")
    return lines or ["Nobody has played yet."]


def _position(views: ViewBatch, plays: Sequence[Play], names: Sequence[str]) -> list[str]:
    table, seats = views.tables[0], range(len(names))
    lines = [
        f"You are seat {views.seats[0]}. The seats take turns in rising order, and then start again.",
        f"Your hand, from low to high: {' '.join(from_bits(views.hands[0], views.rules.suits)) or 'empty'}",
        "Cards left: " + ", ".join(f"seat {seat} has {views.cards_left[0, seat]}" for seat in seats) + ".",
    ]
    mover = names[table["seat"]]
    if table["over"]:
        return [*lines, f"The game is over. {mover} won."]
    if not table["top_cards"]:
        return [*lines, f"{mover} has the lead."]
    top = next(play for play in reversed(plays) if play.move.cards)
    lines.append(f"The play to beat is {top.move} ({top.move.kind}), from seat {top.seat}.")
    lines += [f"{names[seat]} has passed." for seat in seats if table["passed"] >> seat & 1]
    return [*lines, f"{mover} is to move."]
