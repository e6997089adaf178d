"""The panel beside one position: the question, or every move with its price and its reason."""

from functools import partial

from pygame import FRect

from big2.analysis.advice import Advice
from big2.language import counted, phrase, phrase_in
from big2.moves import Move

from ..model.words import VERDICT_TITLES, for_the_table, signed
from ..modes.advising import Advising
from ..modes.practising import Practising
from ..processes.consultation import Consultation
from . import notes, theme
from .canvas import Canvas
from .cards import draw_tiles, tiles_height, write_cards

WIDTH = 340
NO_REASON = phrase("No single reason stands out, but the better move scored more when the coach tried both.")
_ROW, _MOST_ROWS, _PADDING = 26, 7, 12
_BEST, _FINE = phrase_in("verdict", "Best"), phrase_in("verdict", "Fine")


def draw_candidates(canvas: Canvas, panel: FRect, mode: Advising) -> None:
    canvas.fill(panel, theme.PANEL)
    area, heading = panel.inflate(-24, -16), mode.heading()

    def below(top: float) -> FRect:
        return FRect(area.left, top, area.width, area.bottom - top)

    canvas.text(
        heading.text,
        (area.left, area.top + 16),
        19,
        theme.TONES[heading.tone],
        style="serif",
        room=area.width,
    )
    top = canvas.paragraph(heading.detail, (area.left, area.top + 35), area.width, 13, theme.TEXT).bottom + 10
    if isinstance(mode, Practising) and mode.drill.answers:
        area.height -= 24
        draw_tally(canvas, FRect(area.left, area.bottom + 6, area.width, 18), mode.drill.answers)
    if isinstance(mode, Practising) and not mode.shows_prices:
        unseen = mode.position.unseen_by(mode.position.seat)
        top = notes.draw_tracker(canvas, below(top + 4), unseen, mode.rules)
        canvas.heading(phrase_in("those made so far", "Moves"), (area.left, top + 10))
        notes.draw_history(canvas, below(top + 24), mode.scene(), mode.history)
    elif mode.chosen and mode.consultation.candidates():
        top = _draw_list(canvas, below(top), mode)
        _draw_explanations(canvas, below(top + 8), mode, mode.chosen)


def draw_tally(canvas: Canvas, row: FRect, answers: list[bool]) -> None:
    """A dot for each of the latest answers, and how many of all were right."""
    text = phrase("{right} of {all} right", right=sum(answers), all=len(answers))
    room = canvas.text(text, row.midright, 12, theme.MUTED, "midright").left - row.left - 8
    for place, right in enumerate(answers[-max(int(room // 11), 1) :]):
        canvas.dot(
            (row.left + 4 + 11 * place, row.centery),
            4,
            theme.GOOD if right else theme.ALARM,
            0 if right else 1.5,
        )


def _draw_list(canvas: Canvas, area: FRect, mode: Advising) -> float:
    """Returns where it ends."""
    candidates = mode.consultation.candidates()
    canvas.heading(
        counted("{count} legal move", "{count} legal moves", len(candidates)), (area.left, area.top + 8)
    )
    column = canvas.text(
        phrase_in("column", "points lost"), (area.right - 8, area.top + 8), 11, theme.FAINT, "midright"
    )
    canvas.explain(column, phrase("What a move gives away on average, beside the best one."))
    rows = (
        len(candidates) if len(candidates) <= _MOST_ROWS + 1 else _MOST_ROWS + 0.5
    )  # a half invites scrolling
    window = FRect(area.left, area.top + 20, area.width + 8, rows * _ROW)
    place = next(place for place, advice in enumerate(candidates) if advice.move == mode.chosen)
    mode.list_scrolling.fit(len(candidates) * _ROW, window.height)
    mode.list_scrolling.follow(place * _ROW, (place + 1) * _ROW)
    with canvas.scrolled("candidates", window, mode.list_scrolling, len(candidates) * _ROW) as top:
        first = int(mode.list_scrolling.offset // _ROW)
        for index, advice in enumerate(candidates[first : first + _MOST_ROWS + 2], first):
            row = FRect(area.left, top + index * _ROW, area.width, _ROW - 2)
            _draw_row(canvas, row, mode, advice, advice.cost / max(candidates[-1].cost, 5))
    return window.bottom


def _draw_row(canvas: Canvas, row: FRect, mode: Advising, advice: Advice, share: float) -> None:
    move, colour = advice.move, theme.VERDICT_COLOURS[advice.verdict]
    hovered = canvas.hot(f"candidate {move}", row, partial(mode.choose, move))
    canvas.box(row, theme.HOVERED if hovered else theme.RAISED, 5)
    if move == mode.chosen:
        canvas.box(row, colour, 5, outline=1.5)
    end = write_cards(canvas, move.cards, (row.left + 8, row.centery), 13)
    if move == mode.played:
        canvas.text(
            phrase_in("tag on a move", "played"), (end + 4, row.centery), 11, theme.GOLD, style="bold"
        )
    is_best = advice is mode.consultation.candidates()[0]
    canvas.text(
        _BEST if is_best else f"{advice.cost:.1f}",
        (row.right - 8, row.centery),
        13,
        colour,
        "midright",
        "bold",
    )
    if (length := 44 * share) >= 1:
        canvas.fill(FRect(row.right - 48 - length, row.centery - 3, length, 6), colour)


def _draw_explanations(canvas: Canvas, area: FRect, mode: Advising, chosen: Move) -> None:
    """Of the chosen move, and of the best. A faulted move's reason already sets it against the best."""
    consultation, window = mode.consultation, FRect(area.topleft, (area.width + 8, area.height))
    priced = consultation.price_of(chosen)
    moves = {chosen: True}  # each with whether its reason is given
    moves.setdefault(consultation.candidates()[0].move, bool(priced and priced.verdict == "fine"))
    heights = [advice_height(canvas, area.width, consultation, move, moves[move]) for move in moves]
    with canvas.scrolled("explanations", window, mode.scrolling, sum(heights) + 6 * (len(moves) - 1)) as y:
        for move, height in zip(moves, heights, strict=True):
            draw_advice(canvas, FRect(area.left, y, area.width, height), consultation, move, moves[move])
            y += height + 6


def _reason(consultation: Consultation, move: Move) -> str:
    if (advice := consultation.explained(move)) is None:
        error = consultation.error
        return (
            phrase("The coach has stopped: {error}", error=error)
            if error
            else phrase("The coach is thinking…")
        )
    return for_the_table(advice.reason or ("" if advice.verdict == "fine" else NO_REASON))


def advice_height(
    canvas: Canvas, width: float, consultation: Consultation, move: Move, explained: bool = True
) -> float:
    advice, width = consultation.price_of(move), width - 2 * _PADDING
    reason = _reason(consultation, move) if explained else ""
    text = canvas.paragraph_height(reason, width, 13) + 6 if reason else 0
    return 58 + text + plan_height(advice.plan if advice else (), width)


def draw_advice(
    canvas: Canvas, box: FRect, consultation: Consultation, move: Move, explained: bool = True
) -> None:
    """A card with the move's verdict, price, reason and plan, as far as they have come."""
    canvas.box(box, theme.RAISED, 8)
    left, width, advice = box.left + _PADDING, box.width - 2 * _PADDING, consultation.price_of(move)
    draw_tiles(canvas, [move.cards], (left, box.top + 41))
    if explained:
        canvas.paragraph(_reason(consultation, move), (left, box.top + 57), width, 13, theme.TEXT)
    if advice is None:
        return
    title, colour = VERDICT_TITLES.get(advice.verdict, _FINE), theme.VERDICT_COLOURS[advice.verdict]
    price: str = f"{signed(-advice.cost, 1)} ± {advice.cost_ci95:.1f}"
    meaning = phrase(
        "What this move costs on average, give or take {margin:.1f} points.", margin=advice.cost_ci95
    )
    if advice is consultation.candidates()[0]:
        title, price = _BEST, phrase("expect {points} points", points=signed(advice.points, 1))
        meaning = phrase("Your average score for this game, if you make this move and play well afterwards.")
    canvas.text(title, (left, box.top + 16), 14, colour, style="bold")
    canvas.explain(canvas.text(price, (left + width, box.top + 16), 13, colour, "midright"), meaning)
    draw_plan(canvas, FRect(left, box.bottom - 4 - plan_height(advice.plan, width), width, 0), advice.plan)


def plan_height(plan: tuple[Move, ...], width: float) -> float:
    return 18 + tiles_height([move.cards for move in plan], width) if plan else 0


def draw_plan(canvas: Canvas, area: FRect, plan: tuple[Move, ...], better: bool = False) -> None:
    """With `better`, it says that it follows the better of two moves."""
    if plan:
        title = counted("The rest goes in {count} play", "The rest goes in {count} plays", len(plan))
        if better:
            title = counted(
                "After the better move, {count} play is left",
                "After the better move, {count} plays are left",
                len(plan),
            )
        canvas.text(title, (area.left, area.top + 7), 11, theme.MUTED)
        draw_tiles(canvas, [move.cards for move in plan], (area.left, area.top + 27), area.right)
