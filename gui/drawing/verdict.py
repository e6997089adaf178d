"""The coach's panel: where the score came from, the costliest moves, and who held the high cards."""

from functools import partial

from pygame import FRect

from big2.language import counted, phrase, phrase_in
from big2.rules.switches import deals_every_card

from ..model.words import YOU, signed
from ..modes.reviewing import Reviewing
from . import theme
from .canvas import Canvas
from .cards import TILE, draw_tile
from .mistakes import MistakeCard, draw_mistake_cards

WIDTH = 340
_ROW, _BELIEF_ROW = 24, 21
PARTS = {
    phrase("The deal"): phrase(
        "What these cards are worth: their average score if champions played every seat."
    ),
    phrase("Mistakes"): phrase(
        "The points that the moves below gave away, judged by what could be known at the time."
    ),
    phrase("The rest"): phrase(
        "How the hidden cards lay, how the others played, and costs too small to be sure of."
    ),
}


def draw_verdict(canvas: Canvas, panel: FRect, review: Reviewing) -> None:
    canvas.fill(panel, theme.PANEL)
    area = panel.inflate(-24, -16)
    top = _draw_split(canvas, area, review)
    rows = review.rules.players - deals_every_card(review.rules)  # the opponents, and any undealt cards
    beliefs = FRect(area.left, 0, area.width, 54 + rows * _BELIEF_ROW)
    beliefs.bottom = area.bottom
    _draw_mistakes(canvas, FRect(area.left, top, area.width, beliefs.top - top - 6), review)
    _draw_beliefs(canvas, beliefs, review)


def _draw_split(canvas: Canvas, area: FRect, review: Reviewing) -> float:
    """Returns where it ends."""
    job, verdict, y = review.job, review.job.review, area.top + 16
    scores, name = review.positions[-1].scores, review.names[job.seat]
    canvas.text(
        phrase("Your score") if name is YOU else phrase("{name}’s score", name=name),
        (area.left, y),
        19,
        theme.GOLD,
        style="serif",
    )
    if scores and (score := scores[job.seat]) is not None:
        canvas.text(signed(score), (area.right, y), 24, theme.score_colour(score), "midright", "bold")
    else:
        unknown = phrase("not in the record") if review.positions[-1].over else phrase("unfinished")
        canvas.text(unknown, (area.right, y), 13, theme.MUTED, "midright")
    values = (verdict.deal, verdict.mistakes, verdict.rest if job.done else None) if verdict else (None,) * 3
    scale, middle = 70 / max(5, *(abs(value or 0) for value in values)), area.left + 176
    y += 8
    for (part, meaning), value in zip(PARTS.items(), values, strict=True):
        y += _ROW
        canvas.text(part, (area.left, y), 14)
        canvas.explain(FRect(area.left, y - _ROW / 2, area.width, _ROW), meaning)
        colour = theme.score_colour(round(value or 0, 1))
        if value:
            canvas.fill(FRect(middle + min(value, 0) * scale, y - 6, abs(value) * scale, 12), colour)
        canvas.fill(FRect(middle, y - _ROW / 2, 1, _ROW), theme.FAINT)
        canvas.text(
            "…" if value is None else signed(value, 1), (area.right, y), 14, colour, "midright", "bold"
        )
    return y + 22


def _draw_mistakes(canvas: Canvas, area: FRect, review: Reviewing) -> None:
    job = review.job
    canvas.fill(FRect(area.topleft, (area.width, 1)), theme.RULE)
    canvas.heading(phrase("Costliest moves"), (area.left, area.top + 16))
    if not job.done and not job.error:
        share = len(job.decisions) / max(len(job.turns), 1)
        canvas.fill(FRect(area.left, area.top - 1, area.width * share, 3), theme.GOLD)
        progress = phrase(
            "checking {number} of {all}…",
            number=min(len(job.decisions) + 1, len(job.turns)),
            all=len(job.turns),
        )
        canvas.text(progress, (area.right, area.top + 16), 12, theme.GOLD, "midright")
    costly = job.review.worst(len(job.turns)) if job.review else []
    window = FRect(area.left, area.top + 32, area.width + 8, area.height - 32)
    if job.error or (job.done and not costly):
        praise = counted(
            "The coach checked {count} decision and found no clear mistake.",
            "The coach checked {count} decisions and found no clear mistake.",
            len(job.turns),
        )
        text, colour = (
            (phrase("The coach has stopped: {error}", error=job.error), theme.BAD)
            if job.error
            else (praise, theme.GOOD)
        )
        canvas.paragraph(text, (area.left, window.top + 4), area.width, 14, colour)
        return
    cards = [
        MistakeCard(
            f"mistake {decision.turn + 1}",
            phrase("Move {number}", number=decision.turn + 1),
            decision,
            partial(review.go_to, review.index_of(decision.turn)),
            decision is review.decision,
        )
        for decision in costly
    ]
    draw_mistake_cards(canvas, window, cards, review.mistakes_scrolling)


def _draw_beliefs(canvas: Canvas, area: FRect, review: Reviewing) -> None:
    seat, players, beliefs = review.job.seat, review.rules.players, review.beliefs()
    canvas.fill(FRect(area.topleft, (area.width, 1)), theme.RULE)
    title = canvas.heading(phrase("Who held the high cards?"), (area.left, area.top + 16))
    name = review.names[seat]
    own = phrase("The coach's chances in percent at this move, from what you could know then.")
    other = phrase(
        "The coach's chances in percent at this move, from what {name} could know then.", name=name
    )
    canvas.explain(title, own if name is YOU else other)
    known = len(review.shown) == players
    if known:
        key = canvas.text(
            phrase_in("who really held the card", "really"),
            (area.right, title.centery),
            11,
            theme.MUTED,
            "midright",
        )
        canvas.box(FRect(key.left - 20, key.centery - 6, 15, 12), theme.GOLD, 3, outline=2)
    holders: list[int | None] = [(seat + step) % players for step in range(1, players)]
    holders += [None] * (not deals_every_card(review.rules))
    left, pitch = area.left + 60, (area.width - 60) / 8
    for column, belief in enumerate(beliefs):
        draw_tile(canvas, belief.card, FRect((left + column * pitch + 1, area.top + 31), TILE))
    for row, holder in enumerate(holders if beliefs else ()):
        y = area.top + 54 + row * _BELIEF_ROW
        name, colour = (
            (phrase("Undealt"), theme.MUTED)
            if holder is None
            else (review.names[holder], theme.SEAT_COLOURS[holder])
        )
        canvas.text(name, (area.left, y + _BELIEF_ROW / 2), 12, colour)
        for column, belief in enumerate(beliefs):
            chance = max(1 - sum(belief.chances), 0) if holder is None else belief.chances[holder]
            cell = FRect(left + column * pitch, y, pitch - 2, _BELIEF_ROW - 2)
            canvas.fill(cell, theme.mix(theme.BAR, theme.LIT, round(0.08 + 0.6 * chance, 2)))
            canvas.text(f"{100 * chance:.0f}", cell.center, 11, theme.TEXT, "center")
            if known and belief.holder == holder:
                canvas.box(cell, theme.GOLD, 3, outline=2)
