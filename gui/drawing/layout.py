"""The whole window: the bars, and between them the panels of whichever mode is in front."""

from collections.abc import Callable
from typing import TypeAlias

from pygame import FRect

from big2.language import phrase

from ..modes.editing_rules import EditingRules
from ..modes.entering import Entering
from ..modes.live import Live
from ..modes.my_games import MyGames
from ..modes.playing import Playing
from ..modes.preferring import Preferring
from ..modes.reviewing import Reviewing
from ..modes.session import Mode, Session
from ..modes.setting_up import SettingUp
from ..modes.start import Start
from ..modes.table import Table
from . import bars, graph, inspector, menus, notes, theme, verdict
from .canvas import NOWHERE, Canvas
from .dialogs import draw_dialog
from .entering import draw_entering
from .motion import Motion
from .my_games import draw_my_games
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
    if not isinstance(mode, Start):
        bars.draw_bottom_bar(canvas, _cut_bottom(rest, bars.BOTTOM_HEIGHT), controls)
    if isinstance(mode, Reviewing):
        graph.draw_graph(canvas, _cut_bottom(rest, graph.HEIGHT), mode)
    draw_felt = _felt_painter(rest, mode, motion) if isinstance(mode, Table) else None
    if draw_felt:
        draw_felt(canvas)
    else:
        _draw_page(canvas, rest, mode)
    canvas.mouse = mouse
    if mode.dialog:
        draw_dialog(canvas, mode)
    return None if mode.dialog else draw_felt


def _felt_painter(area: FRect, table: Table, motion: Motion) -> Painter:
    scene, handling = table.scene(), table.handling if isinstance(table, Playing) else None
    studying = table.inspector.open or isinstance(table, Reviewing)  # then the side panel has no history
    history, on_plate = (table.history, table.choose_seat) if studying else (None, None)

    def draw(canvas: Canvas) -> None:
        with canvas.clipped(area):
            draw_table(canvas, area, scene, history, motion, handling, on_plate)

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
    _cut_top(rest, notes.draw_totals(canvas, rest, scene, series.title, series.totals) - rest.top)
    if isinstance(table, Playing) and table.session.preferences.tracker:
        _cut_top(rest, notes.draw_tracker(canvas, rest, table.unseen(), rules) - rest.top)
    if isinstance(table, Playing):
        notes.draw_speed(canvas, _cut_bottom(rest, 26), table.speed, table.change_speed)
        rest.height -= 6
    canvas.heading(phrase("Moves"), (rest.left, _cut_top(rest, 22).top + 8))
    rest.width += 6
    notes.draw_history(canvas, rest, scene, table.history)


def _cut_top(area: FRect, height: float) -> FRect:
    area.top, area.height = area.top + height, area.height - height
    return FRect(area.left, area.top - height, area.width, height)


def _cut_bottom(area: FRect, height: float) -> FRect:
    area.height -= height
    return FRect(area.left, area.bottom, area.width, height)


def _cut_right(area: FRect, width: float) -> FRect:
    area.width -= width
    return FRect(area.right, area.top, width, area.height)
