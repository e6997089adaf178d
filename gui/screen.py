"""Joins a session to a surface: draws it when it has changed, and acts on mouse and key events."""

import pygame

from big2.language import current_language

from .drawing import bars, card_art, shapes
from .drawing.canvas import NOWHERE, Canvas, Hotspot, Point
from .drawing.layout import Painter, draw_window
from .drawing.motion import Motion
from .drawing.widgets import Widgets
from .modes.advising import Advising
from .modes.session import Session
from .modes.table import Table
from .sounds import Speaker

# Never a key that makes a move.
_REPEATING = ("left", "right", "up", "down", "tab", "shift+tab", "backspace", "page up", "page down")
_WITH_SHIFT = ("tab", "left", "right")
_SAME_AS = {"enter": "return"}  # the keypad's
# What a US keyboard has at each place, by scancode.
_US_KEYS = dict(enumerate("abcdefghijklmnopqrstuvwxyz1234567890", pygame.KSCAN_A))
_US_KEYS |= {pygame.KSCAN_LEFTBRACKET: "[", pygame.KSCAN_RIGHTBRACKET: "]"}
_US_KEYS |= {pygame.KSCAN_MINUS: "-", pygame.KSCAN_EQUALS: "="}
_TIP_SECONDS = 0.35  # that the mouse must rest before a tooltip opens
_WAITING_SECONDS = 0.3  # a shorter wait goes unmentioned
_BLINK_SECONDS = 0.1  # between two frames of a form, whose widgets have a life of their own


def _in_latin(event: pygame.Event) -> pygame.Event:
    """A key of another script counts as the one that a US keyboard has there. What it types stays."""
    # A Hebrew keyboard has an apostrophe in the place of W, and a dead key may have no code.
    if 0 < event.key < 128 and event.key != pygame.K_QUOTE:
        return event
    latin = _US_KEYS.get(event.dict.get("scancode", 0))
    return pygame.Event(event.type, {**event.dict, "key": ord(latin)}) if latin else event


class Screen:
    """Draws only when something has changed, so that an idle table costs next to nothing."""

    def __init__(self, session: Session, surface: pygame.Surface) -> None:
        self.session = session
        self.canvas = Canvas(surface)
        self.widgets = Widgets()
        self.speaker = Speaker()
        self._language = current_language()
        self._motion = Motion()
        self._mouse: Point = NOWHERE
        self._dragged: Hotspot | None = None
        self._held: set[int] = set()
        self._draw_felt: Painter | None = None
        self._deal: object = None
        self._now = self._mouse_moved = self._not_waiting = 0.0
        self._tip_open = False
        self._next_frame = 0.0  # when to draw even if nothing has changed

    def resize(self, surface: pygame.Surface, density: float = 1) -> None:
        """`density` is the pixels to each of the points in which a Mac measures the mouse."""
        if surface.size != self.canvas.size:
            shapes.rounded.cache_clear()  # or dragging the window's edge would pile up large pictures
        self.canvas, self.widgets.density, self._next_frame = Canvas(surface), density, 0

    def frame(self, now: float) -> bool:
        """Let time pass, and draw if there is need. Returns whether it drew."""
        self._now = now
        if not self.session.waiting:
            self._not_waiting = now
        changed = self.session.update(now) or now >= self._next_frame
        while self.session.cues:
            self.speaker.play(self.session.cues.pop(0))
        if not changed and not self._motion.moving:
            return False
        if changed or self._draw_felt is None or self._tip_open or self.session.waiting:
            self.draw()
        else:
            self._motion.begin_frame(now)
            self._draw_felt(Canvas(self.canvas.surface, self._mouse))
        return True

    def handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self._mouse = (event.pos[0] * self.widgets.density, event.pos[1] * self.widgets.density)
            self._mouse_moved = self._now
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN, pygame.TEXTINPUT) and not self._next_frame:
            self.draw()  # an earlier event of this frame may have changed what lies there, or has the keys
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            event = _in_latin(event)
        if not self.widgets.handle(event):
            self._act_on(event)
        if event.type == pygame.KEYDOWN:  # or the Esc that closed a list would go on to close the form
            self._held.add(event.key)
        self._next_frame = 0

    def draw(self) -> None:
        mode = self.session.mode
        card_art.use_colours(self.session.preferences.four_colours)
        if self._language != current_language():  # the same characters may now take another font
            self._language = current_language()
            shapes.lettering.cache_clear()
            shapes.width_of.cache_clear()
        self.canvas = canvas = Canvas(self.canvas.surface, self._mouse)
        deal = mode.positions[0] if isinstance(mode, Table) else mode if isinstance(mode, Advising) else None
        if deal is not self._deal:
            self._deal = deal
            self._motion.forget()
        self._motion.begin_frame(self._now)
        self._draw_felt = draw_window(canvas, self.session, self._motion)
        self.widgets.draw(canvas, self._now)
        alive = self.widgets.showing or self.session.waiting
        self._next_frame = self._now + _BLINK_SECONDS if alive else float("inf")
        if self.session.waiting and (waited := self._now - self._not_waiting) > _WAITING_SECONDS:
            bars.draw_waiting(canvas, self.session.waiting, waited, self.session.readiness)
        self._draw_tooltip(canvas)

    def _draw_tooltip(self, canvas: Canvas) -> None:
        """Once one is open, the next follows the mouse at once."""
        spot = next(canvas.under(canvas.mouse), None)
        if spot is None or spot.tip is None or self._dragged:
            self._tip_open = False
        elif self._tip_open or self._now >= self._mouse_moved + _TIP_SECONDS:
            self._tip_open = True
            bars.draw_tooltip(canvas, spot.tip())
        else:
            self._next_frame = min(self._next_frame, self._mouse_moved + _TIP_SECONDS)

    def _act_on(self, event: pygame.Event) -> None:
        mouse = self.canvas.to_units(self._mouse)
        if event.type == pygame.KEYDOWN:
            self._press(event)
        elif event.type == pygame.KEYUP:
            self._held.discard(event.key)
        elif event.type == pygame.WINDOWLEAVE:
            self._mouse = NOWHERE
        elif event.type == pygame.MOUSEMOTION and self._dragged and self._dragged.drag:
            self._dragged.drag(mouse)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._dragged = next((spot for spot in self.canvas.under(mouse) if spot.click), None)
            if self._dragged and self._dragged.click:
                self._dragged.click()
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            spot, self._dragged, self._mouse_moved = (
                self._dragged,
                None,
                float("inf"),
            )  # no tip until it moves
            if spot and spot.release:
                spot.release()
        elif event.type == pygame.MOUSEWHEEL:
            scroll = next((spot.scroll for spot in self.canvas.under(mouse) if spot.scroll), None)
            if scroll and event.y:
                scroll(-event.y)

    def _press(self, event: pygame.Event) -> None:
        name = pygame.key.name(event.key)
        name = _SAME_AS.get(name, name)
        # The character comes first, as keyboards differ in where they keep "+", "[" and the digits.
        names = [event.unicode.lower(), name]
        if name in _WITH_SHIFT and event.mod & pygame.KMOD_SHIFT:
            names = [f"shift+{name}", name]
        repeated = event.key in self._held and name not in _REPEATING
        # Ctrl+V or Alt+V must not reveal the hands, yet some keyboards need these keys to type a "[".
        if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_ALT):
            names = [] if event.unicode.isalnum() else [event.unicode]
        if not repeated and not event.mod & pygame.KMOD_GUI:
            self.session.mode.press(*filter(None, names))
