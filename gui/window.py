"""Opening a window, or saying why there can be none."""

import os

import pygame

from big2.errors import Big2Error

from . import card_art
from .canvas import BASE_SIZE

_SMALLEST = (854, 480)


class NoDisplayError(Big2Error):
    """There is no screen to open a window on."""


def open_window(title: str, size: tuple[int, int] | None = None) -> pygame.Window:
    """A window that can be resized; by default it takes most of the desktop."""
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # or Windows stretches and blurs it
    advice = "run this on a desktop, or connect with ssh -X"
    try:
        pygame.display.init()  # not pygame.init(), which would also start the sound system
        # Where it finds no screen, SDL settles for a driver that shows nothing.
        if pygame.display.get_driver() in ("offscreen", "dummy") and not os.environ.get("SDL_VIDEODRIVER"):
            raise NoDisplayError(f"there is no display to open a window on; {advice}")
        window = pygame.Window(title, size or _comfortable_size(), resizable=True, allow_high_dpi=True)
    except pygame.error as error:
        raise NoDisplayError(f"cannot open a window on the display ({error}); {advice}") from None
    window.minimum_size = _SMALLEST
    window.set_icon(card_art.sprite("2S", 44, True))
    return window


def _comfortable_size() -> tuple[int, int]:
    width, height = pygame.display.get_desktop_sizes()[0]
    largest = min(width / BASE_SIZE[0], height / BASE_SIZE[1])
    scale = max(0.85 * largest, min(largest, 1))
    return round(BASE_SIZE[0] * scale), round(BASE_SIZE[1] * scale)
