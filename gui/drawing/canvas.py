"""One frame: drawing in units that scale with the window, and a list of what the mouse can reach.

Phrases are translated here, as they are drawn.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, TypeAlias

import pygame
from pygame import FRect

from big2.language import translate

from ..model.forms import Field, Focus
from ..model.scrolling import Scrolling
from . import shapes, theme
from .theme import Colour

LEAST_SIZE = (1024, 700)  # a window of this size has one pixel to a unit
_LEAST_SCALE = 0.5  # some window managers ignore a window's minimum size
Point: TypeAlias = tuple[float, float]
NOWHERE = (-1.0, -1.0)


class Hotspot(NamedTuple):
    name: str
    area: FRect
    click: Callable[[], object] | None
    scroll: Callable[[int], object] | None
    tip: Callable[[], str] | None
    drag: Callable[[Point], object] | None  # these two follow a click, wherever the mouse has gone since
    release: Callable[[], object] | None


class Slot(NamedTuple):
    """The place of a field that the widget library draws."""

    field: Field
    area: pygame.Rect
    focus: Focus


class Canvas:
    """At least `least` units fit, and more along one side if the surface has another shape.

    A surface that is too small for that shows the top left corner.
    """

    def __init__(self, surface: pygame.Surface, mouse: Point = NOWHERE, least: Point = LEAST_SIZE) -> None:
        self.surface, self.size = surface, surface.size
        self.scale = scale = max(min(surface.width / least[0], surface.height / least[1]), _LEAST_SCALE)
        self.area = FRect(0, 0, max(surface.width / scale, least[0]), max(surface.height / scale, least[1]))
        self.mouse = self.to_units(mouse)
        self.hotspots: list[Hotspot] = []
        self.slots: list[Slot] = []
        self._clip = self.area

    def to_units(self, point: Point) -> Point:
        return point[0] / self.scale, point[1] / self.scale

    def to_pixels(self, area: FRect) -> pygame.Rect:
        scale = self.scale
        left, top = round(area.left * scale), round(area.top * scale)
        return pygame.Rect(
            left, top, round(area.right * scale) - left or 1, round(area.bottom * scale) - top or 1
        )

    def hot(
        self,
        name: str,
        area: FRect,
        click: Callable[[], object] | None = None,
        *,
        scroll: Callable[[int], object] | None = None,
        tip: Callable[[], str] | None = None,
        drag: Callable[[Point], object] | None = None,
        release: Callable[[], object] | None = None,
    ) -> bool:
        """Let `area` answer to the mouse, above all earlier ones. Returns whether the mouse is in it."""
        area = area.clip(self._clip)
        if area:
            self.hotspots.append(Hotspot(name, area, click, scroll, tip, drag, release))
        return area.collidepoint(self.mouse)

    def explain(self, area: FRect, text: str) -> None:
        """Show `text` while the mouse is over `area`."""
        self.hot(text, area, tip=lambda: text)

    def under(self, point: Point) -> Iterator[Hotspot]:
        return (spot for spot in reversed(self.hotspots) if spot.area.collidepoint(point))

    def shows(self, area: FRect) -> bool:
        return self._clip.colliderect(area)

    def visible_heights(self) -> Point:
        return self._clip.top, self._clip.bottom

    @contextmanager
    def clipped(self, area: FRect) -> Iterator[None]:
        outer, self._clip = self._clip, area.clip(self._clip)
        self.surface.set_clip(self.to_pixels(self._clip))
        try:
            yield
        finally:
            self._clip = outer
            self.surface.set_clip(None if outer is self.area else self.to_pixels(outer))

    @contextmanager
    def scrolled(self, name: str, area: FRect, scrolling: Scrolling, content: float) -> Iterator[float]:
        """A window on something that is `content` high. Gives the height at which to draw its top."""
        scrolling.fit(content, area.height)
        self.hot(name, area, scroll=scrolling.scroll)
        with self.clipped(area):
            yield area.top - scrolling.offset
        if content > area.height:
            length = max(area.height**2 / content, 20)
            speed = (content - area.height) / (area.height - length)
            track = FRect(area.right - 10, area.top, 12, area.height)

            def drag(point: Point) -> None:
                scrolling.move_to((point[1] - area.top - length / 2) * speed)

            hovered = self.hot(f"{name} bar", track, partial(drag, self.mouse), drag=drag)
            handle = FRect(area.right - 5, area.top + scrolling.offset / speed, 5, length)
            self.box(handle, theme.TEXT if hovered else theme.FAINT, 3)

    def fill(self, area: FRect, colour: Colour) -> None:
        self.surface.fill(colour, self.to_pixels(area))

    def felt(self, area: FRect) -> None:
        pixels = self.to_pixels(area)
        self.surface.blit(shapes.felt(pixels.size), pixels)

    def box(
        self, area: FRect, colour: Colour, radius: float = 8, outline: float = 0, blur: float = 0
    ) -> None:
        pixels, scale = self.to_pixels(area), self.scale
        shape = shapes.rounded(pixels.size, radius * scale, colour, outline * scale, max(blur * scale, 1))
        self.surface.blit(shape, pixels)

    def dot(self, centre: Point, radius: float, colour: Colour, outline: float = 0) -> None:
        side = round(2 * radius * self.scale)
        self._put(shapes.rounded((side, side), side, colour, outline * self.scale), centre, "center")

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        pixels = [(x * self.scale, y * self.scale) for x, y in points]
        pygame.draw.polygon(self.surface, colour, pixels)
        pygame.draw.aalines(self.surface, colour, True, pixels)

    def line(self, points: Sequence[Point], colour: Colour) -> None:
        for shift in range(round(1.6 * self.scale) if len(points) > 1 else 0):  # smooth lines are thin
            offset = shift - 0.8 * self.scale
            pixels = [(x * self.scale, y * self.scale + offset) for x, y in points]
            pygame.draw.aalines(self.surface, colour, False, pixels)

    def text(
        self,
        text: str,
        at: Point,
        size: float = 14,
        colour: Colour = theme.TEXT,
        anchor: str = "midleft",
        style: str = "plain",
        room: float = 0,
    ) -> FRect:
        """One line, shortened to `room` if that is given. `anchor` names the point of it that lies `at`."""
        text, pixels = translate(text), self._font_pixels(size)
        if room:
            text = shapes.shortened(text, pixels, style, round(room * self.scale))
        return self._put(shapes.lettering(text, pixels, style, colour), at, anchor)

    def paragraph(
        self, text: str, at: Point, width: float, size: float, colour: Colour, centred: bool = False
    ) -> FRect:
        """Wrapped lines below `at`, which is the top left corner, or the top's middle if they are centred."""
        lines = self._wrapped(text, width, size, colour, centred)
        return self._put(lines, at, "midtop" if centred else "topleft")

    def heading(self, text: str, at: Point, colour: Colour = theme.LIT) -> FRect:
        return self.text(translate(text).upper(), at, 11, colour, style="bold")

    def measure(self, text: str, size: float, style: str = "plain") -> float:
        return (
            shapes.lettering(translate(text), self._font_pixels(size), style, theme.TEXT).width / self.scale
        )

    def paragraph_height(self, text: str, width: float, size: float) -> float:
        return self._wrapped(text, width, size, theme.TEXT, False).height / self.scale

    def _wrapped(self, text: str, width: float, size: float, colour: Colour, centred: bool) -> pygame.Surface:
        return shapes.lettering(
            translate(text), self._font_pixels(size), "plain", colour, round(width * self.scale), centred
        )

    def _font_pixels(self, size: float) -> int:
        """Rounded down, so that text is never wider than the room that was planned for it."""
        return int(size * self.scale)

    def _put(self, picture: pygame.Surface, at: Point, anchor: str) -> FRect:
        scale = self.scale
        place = picture.get_rect(**{anchor: (round(at[0] * scale), round(at[1] * scale))})
        self.surface.blit(picture, place)
        return FRect(place.x / scale, place.y / scale, place.w / scale, place.h / scale)
