"""The whole window: the bars, and between them the panels of whichever mode is in front."""

from big2.gui.drawing import bars, graph, inspector, menus, notes, theme, verdict
from big2.gui.drawing.canvas import NOWHERE, Canvas
from big2.gui.drawing.dialogs import draw_dialog
from big2.gui.drawing.entering import draw_entering
from big2.gui.drawing.motion import Motion
from big2.gui.drawing.my_games import draw_my_games
from big2.gui.drawing.table import draw_table
from big2.gui.modes.editing_rules import EditingRules
from big2.gui.modes.entering import Entering
from big2.gui.modes.live import Live
from big2.gui.modes.my_games import MyGames
from big2.gui.modes.playing import Playing
from big2.gui.modes.reviewing import Review
from big2.gui.modes.session import Session
from big2.gui.modes.setting_up import SettingUp
from big2.gui.modes.start import Start
from big2.gui.modes.table import Table
from pygame import FRect

from big2.cards import DECK_SIZE, HAND_SIZE


def draw_window(canvas: Canvas, session: Session, motion: Motion) -> None:
    mode, mouse = session.mode, canvas.mouse
    if mode.dialog:
        canvas.mouse = NOWHERE
    rest, controls = canvas.area.copy(), mode.controls()
    bars.draw_top_bar(canvas, _cut_top(rest, bars.TOP_HEIGHT), mode.title, mode.detail, controls)
    _cut_top(rest, bars.draw_notice(canvas, rest, session.notice, session.dismiss_notice))
    if isinstance(mode, Table):
        _draw_side_panel(canvas, rest, mode)
    if not isinstance(mode, Start):
        bars.draw_bottom_bar(canvas, _cut_bottom(rest, bars.BOTTOM_HEIGHT), controls)
    if isinstance(mode, Review):
        graph.draw_graph(canvas, _cut_bottom(rest, graph.HEIGHT), mode)
    with canvas.clipped(rest):
        match mode:
            case Table():
                in_corner = mode.inspector.open or isinstance(mode, Review)
                on_plate = mode.choose_seat if in_corner else None
                handling = mode if isinstance(mode, Playing) else None
                draw_table(
                    canvas,
                    rest,
                    mode.scene(),
                    mode.history if in_corner else None,
                    motion,
                    handling,
                    on_plate,
                )
            case Start():
                menus.draw_start(canvas, rest, mode)
            case SettingUp():
                menus.draw_setup(canvas, rest, mode)
            case EditingRules():
                menus.draw_rules_editor(canvas, rest, mode)
            case MyGames():
                draw_my_games(canvas, rest, mode)
            case Entering():
                draw_entering(canvas, rest, mode)
    canvas.mouse = mouse
    if mode.dialog:
        draw_dialog(canvas, mode)


def _draw_side_panel(canvas: Canvas, rest: FRect, table: Table) -> None:
    """Takes its room from `rest`."""
    if table.inspector.open:
        inspector.draw_inspector(canvas, _cut_right(rest, inspector.width_in(rest)), table)
    elif isinstance(table, Review):
        verdict.draw_verdict(canvas, _cut_right(rest, verdict.WIDTH), table)
    elif isinstance(table, Live):
        _draw_notes(canvas, _cut_right(rest, notes.WIDTH), table)


def _draw_notes(canvas: Canvas, panel: FRect, table: Live) -> None:
    canvas.fill(panel, theme.PANEL)
    rest, scene, rules = panel.inflate(-20, -20), table.scene(), table.rules
    _cut_top(rest, notes.draw_totals(canvas, rest, scene, table.series.title, table.series.totals) - rest.top)
    if isinstance(table, Playing) and table.session.preferences.tracker:
        undealt = DECK_SIZE - HAND_SIZE * rules.players
        _cut_top(rest, notes.draw_tracker(canvas, rest, table.unseen(), rules.suits, undealt) - rest.top)
    if isinstance(table, Playing):
        notes.draw_speed(canvas, _cut_bottom(rest, 26), table.speed, table.change_speed)
        rest.height -= 6
    canvas.heading("Moves", (rest.left, _cut_top(rest, 22).top + 8))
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
