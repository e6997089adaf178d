"""The table as the environments render it: every hand open, and no controls."""

import numpy as np
import pygame
from numpy.typing import NDArray

from big2.errors import Big2Error, unknown
from big2.game import Game

from .drawing.canvas import Canvas
from .drawing.table import draw_table
from .model.position import Position
from .model.scene import scene_of
from .model.scrolling import Scrolling
from .window import open_window

MODES = ("human", "rgb_array")
SIZE = (1120, 640)
FRAMES_PER_SECOND = 2  # in a window, where each frame is a move that a person wants to follow


class Renderer:
    """Draws games to a window (`human`), or to arrays (`rgb_array`), which needs no display."""

    def __init__(self, mode: str) -> None:
        if mode not in MODES:
            raise Big2Error(unknown("render mode", mode, MODES))
        self.mode = mode
        self._window: pygame.Window | None = None
        self._dismissed = False
        self._clock = pygame.Clock()

    def render(self, game: Game) -> NDArray[np.uint8] | None:
        """Height × width × 3 for `rgb_array`. Once the user has closed the window, `human` does nothing."""
        if self.mode == "rgb_array":
            surface = pygame.Surface(SIZE, depth=32)
            _draw(surface, game)
            return np.ascontiguousarray(pygame.surfarray.pixels3d(surface).swapaxes(0, 1))
        if not self._dismissed:
            self._show(game)
        return None

    def close(self) -> None:
        if self._window:
            self._window.destroy()
            self._window = None

    def _show(self, game: Game) -> None:
        window = self._open_window()
        if any(event.type in (pygame.QUIT, pygame.WINDOWCLOSE) for event in pygame.event.get()):
            self._dismissed = True
            self.close()
            return
        _draw(window.get_surface(), game)
        window.flip()
        self._clock.tick(FRAMES_PER_SECOND)

    def _open_window(self) -> pygame.Window:
        """Another environment's `close()` may have quit pygame, which destroys every window."""
        if self._window:
            try:
                self._window.get_surface()
            except pygame.error:
                self.close()
        if self._window is None:
            self._window = open_window("Big 2", SIZE)
            pygame.register_quit(self.close)
        return self._window


def _draw(surface: pygame.Surface, game: Game) -> None:
    canvas = Canvas(surface, least=SIZE)
    seats = range(game.rules.players)
    scene = scene_of(Position.of(game), [f"seat {seat}" for seat in seats], 0, seats)
    draw_table(canvas, canvas.area, scene, Scrolling(follows_end=True))
