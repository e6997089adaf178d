"""The sheets that open over the table: rules and keys, scores, a new game, and messages."""

from collections.abc import Sequence
from functools import partial

from big2.gui.drawing import shapes, theme
from big2.gui.drawing.bars import draw_control
from big2.gui.drawing.canvas import Canvas
from big2.gui.model.dialogs import Help, Message, NewGame, ScoreSheet, Scrolling
from big2.gui.model.scene import seat_names
from big2.gui.model.words import sentence, signed, with_signs
from big2.gui.modes.session import Session
from pygame import FRect

from big2.rules.wording import PRESET_SUMMARIES, explain

_SCROLL_STEP = 40
_SCORE_ROW = 26.0
_FRAME = 138  # the height that a sheet's title and buttons take


def draw_dialog(canvas: Canvas, session: Session) -> None:
    dialog = session.dialog
    canvas.surface.blit(shapes.rounded(canvas.surface.size, 0, (4, 8, 12, 170)))
    canvas.hotspots.clear()  # nothing behind a dialog can be reached
    if isinstance(dialog, Scrolling):
        canvas.hot("dialog", canvas.area, scroll=dialog.scroll)
    if isinstance(dialog, Help):
        _draw_help(canvas, _sheet(canvas, session, f"Rules: {session.rules}", 1120, 510), session, dialog)
    elif isinstance(dialog, ScoreSheet):
        height = (min(max(len(dialog.rows), 3), 15) + 2) * _SCORE_ROW + 12
        _draw_scores(canvas, _sheet(canvas, session, "Score sheet", 760, height), session, dialog)
    elif isinstance(dialog, NewGame):
        _draw_new_game(
            canvas, _sheet(canvas, session, "New game", 700, 52 * len(dialog.choices) + 50), dialog
        )
    elif isinstance(dialog, Message):
        height = min(canvas.paragraph_height(dialog.text, 636, 14), 440.0)
        _draw_sections(
            canvas, _sheet(canvas, session, dialog.title, 700, height), [("", dialog.text)], dialog, 14
        )


def _sheet(canvas: Canvas, session: Session, title: str, width: float, height: float) -> FRect:
    """Draw a sheet with its title and buttons, and return the room inside, which is `height` high."""
    sheet = FRect(0, 0, width, height + _FRAME)
    sheet.center = canvas.area.center
    canvas.box(sheet, theme.PANEL, 14)
    canvas.box(sheet, theme.RULE, 14, outline=1)
    canvas.text(title, (sheet.left + 24, sheet.top + 34), 21, theme.GOLD, style="serif", room=width - 48)
    buttons = [control for control in session.dialog_controls() if control.place == "bottom"]
    for place, control in enumerate(reversed(buttons)):
        draw_control(canvas, FRect(sheet.right - 144 - place * 128, sheet.bottom - 58, 120, 40), control)
    return FRect(sheet.left + 24, sheet.top + 66, width - 48, height)


def _draw_sections(
    canvas: Canvas, area: FRect, sections: Sequence[tuple[str, str]], dialog: Scrolling, size: float
) -> None:
    indent = 100 if sections[0][0] else 0
    width = area.width - indent - 16
    heights = [canvas.paragraph_height(text, width, size) + 10 for _, text in sections]
    excess = max(sum(heights) - 10 - area.height, 0)
    dialog.limit = int(-(-excess // _SCROLL_STEP))
    scrolled = min(dialog.offset * _SCROLL_STEP, excess)
    y = area.top - scrolled
    with canvas.clipped(area):
        for (heading, text), height in zip(sections, heights, strict=True):
            canvas.text(heading, (area.left, y), size, theme.LIT, "topleft", "bold")
            canvas.paragraph(text, (area.left + indent, y), width, size, theme.TEXT)
            y += height
    if excess:
        share = area.height / (area.height + excess)
        canvas.box(FRect(area.right - 5, area.top + scrolled * share, 5, area.height * share), theme.FAINT, 3)


def _draw_help(canvas: Canvas, area: FRect, session: Session, dialog: Help) -> None:
    _draw_sections(
        canvas, FRect(area.topleft, (area.width - 350, area.height)), explain(session.rules), dialog, 14
    )
    left = area.right - 330
    canvas.fill(FRect(left - 10, area.top, 1, area.height), theme.RULE)
    for row, control in enumerate(control for control in session.controls() if control.help):
        cap = FRect(left + 6, area.top + row * 27, 70, 21)
        canvas.box(cap, theme.RAISED, 5)
        canvas.text(control.key_label, cap.center, 11, theme.TEXT, "center")
        canvas.text(control.help, (cap.right + 12, cap.centery), 13, theme.MUTED)


def _draw_scores(canvas: Canvas, area: FRect, session: Session, sheet: ScoreSheet) -> None:
    names, fits = seat_names(session.players, session.bottom), int(area.height // _SCORE_ROW) - 2
    columns = [area.right - 12 - 80 * place for place in reversed(range(len(names)))]
    sheet.limit = max(len(sheet.rows) - fits, 0)

    def line(y: float, words: Sequence[str], scores: Sequence[int] = (), style: str = "plain") -> None:
        for text, left, room in zip(words, (10, 70, 250), (60, 170, 130), strict=False):
            canvas.text(text, (area.left + left, y), 13, theme.MUTED, style=style, room=room)
        for score, x in zip(scores, columns, strict=False):
            canvas.text(signed(score), (x, y), 14, theme.score_colour(score), "midright", style)

    y = area.top + _SCORE_ROW / 2
    line(y, ("Game", "Seed", "Rules"), style="bold")
    for name, x, colour in zip(names, columns, theme.SEAT_COLOURS, strict=True):
        canvas.text(name, (x, y), 13, colour, "midright", "bold")
    for number, row in list(enumerate(sheet.rows, 1))[sheet.limit - sheet.offset :][:fits]:
        y += _SCORE_ROW
        if number % 2:
            canvas.box(FRect(area.left, y - _SCORE_ROW / 2, area.width, _SCORE_ROW), theme.RAISED, 5)
        line(y, (str(number), str(row.seed), str(row.rules)), row.scores)
    if not sheet.rows:
        canvas.text("No game has ended yet.", area.center, 14, theme.MUTED, "center")
    canvas.fill(FRect(area.left, area.bottom - _SCORE_ROW - 4, area.width, 1), theme.FAINT)
    line(area.bottom - _SCORE_ROW / 2, ("Total",), session.scene().totals or (), "bold")


def _draw_new_game(canvas: Canvas, area: FRect, dialog: NewGame) -> None:
    for place, rules in enumerate(dialog.choices):
        row, name = FRect(area.left, area.top + 52 * place, area.width, 46), str(rules)
        summary = with_signs(sentence(PRESET_SUMMARIES[name])) if name in PRESET_SUMMARIES else name
        name = name if name in PRESET_SUMMARIES else "house rules"
        hovered = canvas.hot(name, row, partial(dialog.choose, rules))
        canvas.box(row, theme.HOVERED if hovered else theme.RAISED, 8)
        canvas.dot((row.left + 22, row.centery), 8, theme.MUTED, outline=1.5)
        if rules == dialog.rules:
            canvas.box(row, theme.GOLD, 8, outline=1.5)
            canvas.dot((row.left + 22, row.centery), 5, theme.GOLD)
        canvas.text(name, (row.left + 44, row.top + 14), 14, style="bold")
        canvas.text(summary, (row.left + 44, row.top + 33), 12, theme.MUTED, room=row.width - 56)
    entry = FRect(area.left + 52, area.bottom - 38, area.width - 52, 34)
    canvas.text("Seed", (area.left, entry.centery), 14, style="bold")
    canvas.box(entry, theme.BAR, 7)
    canvas.box(entry, theme.FAINT, 7, outline=1)
    typed = canvas.text(dialog.seed, (entry.left + 12, entry.centery), 15)
    canvas.fill(FRect(typed.right + 1, entry.top + 8, 1.5, 18), theme.GOLD)
    if not dialog.seed:
        canvas.text(
            "type a number, or leave it empty for a fresh deal",
            (entry.left + 20, entry.centery),
            13,
            theme.FAINT,
        )
