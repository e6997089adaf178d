"""The whole window: the bars, and between them the panels of whichever mode is in front."""

from collections.abc import Callable
from typing import TypeAlias

from pygame import FRect

from big2.language import phrase, phrase_in

from ..modes.advising import Advising
from ..modes.editing_rules import EditingRules
from ..modes.entering import Entering
from ..modes.live import Live
from ..modes.match_review import MatchReview
from ..modes.my_games import MyGames
from ..modes.playing import Playing
from ..modes.practice_menu import PracticeMenu
from ..modes.preferring import Preferring
from ..modes.remembering import Remembering
from ..modes.reviewing import Reviewing
from ..modes.session import Mode, Session
from ..modes.setting_up import SettingUp
from ..modes.start import Start
from ..modes.table import Table
from . import bars, candidates, graph, inspector, menus, notes, theme, verdict
from .canvas import NOWHERE, Canvas
from .dialogs import draw_dialog
from .entering import draw_entering
from .match_review import draw_match_review
from .motion import Motion
from .my_games import draw_my_games
from .practice_menu import draw_practice_menu
from .remembering import draw_remembering
from .table import draw_table

Painter: TypeAlias = Callable[[Canvas], None]


def draw_window(canvas: Canvas, session: Session, motion: Motion) -> Painter | None:
    """Returns what redraws only the felt, which is all that changes while cards are in flight."""
    mode, mouse = session.mode, canvas.mouse
    if mode.dialog:
        canvas.mouse = NOWHERE
    rest, controls = canvas.area.copy(), mode.controls()
    bars.draw_top_bar(canvas, _cut_top(rest, bars.TOP_HEIGHT), mode.title, mode.detail, controls)
    if session.readiness < 1 and not session.waiting:
        bars.draw_readiness(canvas, _cut_top(rest, bars.READINESS_HEIGHT), session.readiness)
    _cut_top(rest, bars.draw_notice(canvas, rest, session.notice, session.dismiss_notice))
    if isinstance(mode, Table):
        _draw_side_panel(canvas, rest, mode)
    elif isinstance(mode, Advising):
        candidates.draw_candidates(canvas, _cut_right(rest, candidates.WIDTH), mode)
    if not isinstance(mode, Start):
        bars.draw_bottom_bar(canvas, _cut_bottom(rest, bars.BOTTOM_HEIGHT), controls)
    if isinstance(mode, Reviewing):
        graph.draw_graph(canvas, _cut_bottom(rest, graph.HEIGHT), mode)
    draw_felt = _felt_painter(rest, mode, motion) if isinstance(mode, Table | Advising) else None
    if draw_felt:
        draw_felt(canvas)
    else:
        _draw_page(canvas, rest, mode)
    canvas.mouse = mouse
    if mode.dialog:
        draw_dialog(canvas, mode)
    return None if mode.dialog else draw_felt


def _felt_painter(area: FRect, mode: Table | Advising, motion: Motion) -> Painter:
    scene, history, on_plate = mode.scene(), None, None
    picking = (
        mode.picking if isinstance(mode, Advising) else mode.handling if isinstance(mode, Playing) else None
    )
    if isinstance(mode, Table) and (mode.inspector.open or isinstance(mode, Reviewing)):
        history, on_plate = mode.history, mode.choose_seat  # since the side panel has no history

    def draw(canvas: Canvas) -> None:
        with canvas.clipped(area):
            draw_table(canvas, area, scene, history, motion, picking, on_plate)

    return draw


def _draw_page(canvas: Canvas, area: FRect, mode: Mode) -> None:
    match mode:
        case Start():
            menus.draw_start(canvas, area, mode)
        case SettingUp():
            menus.draw_setup(canvas, area, mode)
        case EditingRules():
            menus.draw_rules_editor(canvas, area, mode)
        case Preferring():
            menus.draw_preferences(canvas, area, mode)
        case MyGames():
            draw_my_games(canvas, area, mode)
        case MatchReview():
            draw_match_review(canvas, area, mode)
        case PracticeMenu():
            draw_practice_menu(canvas, area, mode)
        case Remembering():
            draw_remembering(canvas, area, mode)
        case Entering():
            draw_entering(canvas, area, mode)


def _draw_side_panel(canvas: Canvas, rest: FRect, table: Table) -> None:
    """Takes its room from `rest`."""
    if table.inspector.open:
        inspector.draw_inspector(canvas, _cut_right(rest, inspector.width_in(rest)), table)
    elif isinstance(table, Reviewing):
        verdict.draw_verdict(canvas, _cut_right(rest, verdict.WIDTH), table)
    elif isinstance(table, Live):
        _draw_notes(canvas, _cut_right(rest, notes.WIDTH), table)


def _draw_notes(canvas: Canvas, panel: FRect, table: Live) -> None:
    canvas.fill(panel, theme.PANEL)
    rest, scene, rules, series = panel.inflate(-20, -20), table.scene(), table.rules, table.game.series
    if isinstance(table, Playing) and table.game.is_retry:
        _draw_judgement(canvas, rest, table)
    else:
        _cut_top(rest, notes.draw_totals(canvas, rest, scene, series.title, series.totals) - rest.top)
    if isinstance(table, Playing) and table.session.preferences.tracker:
        _cut_top(rest, notes.draw_tracker(canvas, rest, table.unseen(), rules) - rest.top)
    if isinstance(table, Playing):
        notes.draw_speed(canvas, _cut_bottom(rest, 26), table.speed, table.change_speed)
        rest.height -= 6
    if isinstance(table, Playing) and not table.game.is_retry:
        bars.draw_button(canvas, _cut_bottom(rest, 26), table.handling.tutor.side_control())
        rest.height -= 6
    canvas.heading(phrase_in("those made so far", "Moves"), (rest.left, _cut_top(rest, 22).top + 8))
    rest.width += 6
    notes.draw_history(canvas, rest, scene, table.history)


def _draw_judgement(canvas: Canvas, rest: FRect, retry: Playing) -> None:
    """Takes its room from `rest`."""
    tutor = retry.handling.tutor
    canvas.heading(phrase("Your latest choice"), (rest.left, _cut_top(rest, 22).top + 8))
    if tutor.judged:
        height = candidates.advice_height(canvas, rest.width, *tutor.judged)
        candidates.draw_advice(canvas, _cut_top(rest, height), *tutor.judged)
        bars.draw_button(canvas, _cut_top(rest, 38).inflate(0, -12), tutor.side_control())
    else:
        text = phrase("Make a move, and the coach judges it here.")
        _cut_top(rest, canvas.paragraph(text, rest.topleft, rest.width, 13, theme.MUTED).height + 14)


def _cut_top(area: FRect, height: float) -> FRect:
    area.top, area.height = area.top + height, area.height - height
    return FRect(area.left, area.top - height, area.width, height)


def _cut_bottom(area: FRect, height: float) -> FRect:
    area.height -= height
    return FRect(area.left, area.bottom, area.width, height)


def _cut_right(area: FRect, width: float) -> FRect:
    area.width -= width
    return FRect(area.right, area.top, width, area.height)
