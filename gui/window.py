"""Opening a window, or saying why there can be none."""

import os
import sys

import pygame

from big2.errors import Big2Error

from .drawing import card_art
from .drawing.canvas import LEAST_SIZE

_SMALLEST = (854, 480)
_USUAL = (1244, LEAST_SIZE[1])


class NoDisplayError(Big2Error):
    """There is no screen to open a window on."""


def open_window(title: str, size: tuple[int, int] | None = None) -> pygame.Window:
    """A window that can be resized; by default it takes most of the desktop."""
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # or Windows stretches and blurs it
    try:
        _start_display()
        if pygame.display.get_driver() == "x11":
            # SDL would pass each finished picture through OpenGL, which is very slow without a GPU.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        window = pygame.Window(
            title, _on_desktop(size or _comfortable_size()), resizable=True, allow_high_dpi=True
        )
    except pygame.error as error:
        raise NoDisplayError(
            f"there is no display for a window ({error}); run this on a desktop, or connect with ssh -X"
        ) from None
    window.minimum_size = _SMALLEST
    window.set_icon(card_art.sprite("2S", 44, True))
    return window


def _start_display() -> None:
    """Not pygame.init(), which would also start the sound system."""
    if sys.platform != "linux" or os.environ.get("SDL_VIDEODRIVER"):
        pygame.display.init()
        return
    # Left to itself, SDL makes Wayland print a complaint, then settles for a driver that shows nothing.
    os.environ["SDL_VIDEODRIVER"] = "x11,wayland" if os.environ.get("WAYLAND_DISPLAY") else "x11"
    try:
        pygame.display.init()
    finally:
        del os.environ["SDL_VIDEODRIVER"]


def _on_desktop(size: tuple[int, int]) -> tuple[int, int]:
    """A size that was remembered on a larger screen must not put the window's edges out of reach."""
    if pygame.display.get_driver() == "dummy":  # its desktop is made up
        return size
    width, height = max(pygame.display.get_desktop_sizes())
    return min(size[0], width), min(size[1], height)


def _comfortable_size() -> tuple[int, int]:
    width, height = pygame.display.get_desktop_sizes()[0]
    largest = min(width / _USUAL[0], height / _USUAL[1])
    scale = max(0.85 * largest, 1)  # a small desktop then cuts down only the side that is too long
    return round(_USUAL[0] * scale), round(_USUAL[1] * scale)
