"""Joins a session to a surface: lays the panels out, and turns mouse and key events into controls."""

import pygame
from big2.gui.drawing import bars as draw_bars
from big2.gui.drawing import graph as draw_graph
from big2.gui.drawing import inspector as draw_inspector
from big2.gui.drawing.canvas import Canvas, Point
from big2.gui.drawing.dialogs import draw_dialog
from big2.gui.drawing.motion import Motion
from big2.gui.drawing.table import draw_table
from big2.gui.modes.playing import Playing
from big2.gui.modes.reviewing import Review
from big2.gui.modes.session import Session
from pygame import FRect

_NOWHERE = (-1.0, -1.0)
_REPEATING = ("left", "right", "up", "down", "tab", "shift+tab", "backspace")  # never a key that moves
_SAME_AS = {"enter": "return"}  # the keypad's


class Screen:
    """Draws only when something has changed, so that an idle table costs next to nothing."""

    def __init__(self, session: Session, surface: pygame.Surface) -> None:
        self.session = session
        self.canvas = Canvas(surface)
        self._motion = Motion()
        self._mouse: Point = _NOWHERE
        self._held: set[int] = set()
        self._deal = session.positions[0]
        self._stale = True
        self._now = 0.0

    def resize(self, surface: pygame.Surface) -> None:
        self.canvas, self._stale = Canvas(surface), True

    def frame(self, now: float) -> bool:
        """Let time pass, and draw if there is need. Returns whether it drew."""
        self._now = now
        if self.session.update(now) or self._stale or self._motion.moving:
            self.draw()
            return True
        return False

    def handle(self, event: pygame.Event) -> None:
        """Mouse positions are in the surface's pixels."""
        if event.type == pygame.KEYDOWN:
            self._press(event)
        elif event.type == pygame.KEYUP:
            self._held.discard(event.key)
        elif event.type == pygame.MOUSEMOTION:
            self._mouse = event.pos
        elif event.type == pygame.WINDOWLEAVE:
            self._mouse = _NOWHERE
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._mouse = event.pos
            self.draw()  # an earlier event of this frame may have changed what lies there
            spot = next(self.canvas.under(self.canvas.mouse), None)
            if spot and spot.click:
                spot.click()
        elif event.type == pygame.MOUSEWHEEL and event.y:
            spots = self.canvas.under(self.canvas.to_units(self._mouse))
            if scroll := next((spot.scroll for spot in spots if spot.scroll), None):
                scroll(-event.y)
        else:
            return
        if successor := self.session.successor:
            self.session.successor, self.session = None, successor
        self._stale = True

    def draw(self) -> None:
        session, canvas = self.session, Canvas(self.canvas.surface, self._mouse)
        self.canvas, self._stale = canvas, False
        if session.positions[0] is not self._deal:
            self._deal = session.positions[0]
            self._motion.forget()
        self._motion.begin_frame(self._now)
        if session.dialog:
            canvas.mouse = _NOWHERE
        self._draw_panels(canvas, session)
        if session.dialog:
            canvas.mouse = canvas.to_units(self._mouse)
            draw_dialog(canvas, session)
        draw_bars.draw_tooltip(canvas)

    def _draw_panels(self, canvas: Canvas, session: Session) -> None:
        rest, controls = canvas.area.copy(), session.controls()
        rest.width -= draw_inspector.WIDTH * session.inspector.open
        side = FRect(rest.right, 0, draw_inspector.WIDTH, rest.height)
        draw_bars.draw_top_bar(canvas, _cut_top(rest, draw_bars.TOP_HEIGHT), session, controls)
        draw_bars.draw_bottom_bar(canvas, _cut_bottom(rest, draw_bars.BOTTOM_HEIGHT), controls)
        _cut_top(rest, draw_bars.draw_notice(canvas, rest, session))
        if isinstance(session, Review):
            draw_graph.draw_graph(canvas, _cut_bottom(rest, draw_graph.HEIGHT), session)
        with canvas.clipped(rest):
            on_card = session.toggle if isinstance(session, Playing) else None
            draw_table(canvas, rest, session.scene(), self._motion, on_card)
        if session.inspector.open:
            draw_inspector.draw_inspector(canvas, side, session)

    def _press(self, event: pygame.Event) -> None:
        name = pygame.key.name(event.key)
        name = "shift+tab" if name == "tab" and event.mod & pygame.KMOD_SHIFT else _SAME_AS.get(name, name)
        repeated = event.key in self._held and name not in _REPEATING
        self._held.add(event.key)
        # The character comes first, as keyboards differ in where they keep "+", "[" and the digits.
        names = [event.unicode.lower(), name]
        # Ctrl+V or Alt+V must not reveal the hands, yet some keyboards need these keys to type a "[".
        if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_ALT):
            names = [] if event.unicode.isalnum() else [event.unicode]
        if not repeated and not event.mod & pygame.KMOD_GUI:
            self.session.press(*names)


def _cut_top(area: FRect, height: float) -> FRect:
    area.top, area.height = area.top + height, area.height - height
    return FRect(area.left, area.top - height, area.width, height)


def _cut_bottom(area: FRect, height: float) -> FRect:
    area.height -= height
    return FRect(area.left, area.bottom, area.width, height)
