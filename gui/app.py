"""The window's life: it opens at once, shows a title while the agents load, then runs the session."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

import pygame
from big2.gui.drawing import shapes, theme
from big2.gui.drawing.canvas import Canvas
from big2.gui.drawing.cards import draw_card
from big2.gui.drawing.motion import Pose
from big2.gui.processes.process import AgentProcess, result_of
from big2.gui.window import open_window

if TYPE_CHECKING:  # the engine takes a while to import, so the window does not wait for it
    from big2.gui.modes.session import Session
    from big2.gui.screen import Screen

_FRAMES_PER_SECOND = 60
_TITLE_FRAMES_PER_SECOND = 20  # leaves the cores to the loading
_PATIENCE = 6  # seconds


def run(start: Callable[[AgentProcess], "Session"], inspector: bool) -> None:
    """`start` makes the session, in a thread, and may take its time. What it raises is raised here."""
    window, process = open_window("Big 2"), AgentProcess()
    pygame.key.set_repeat(350, 70)
    # The first frame paints its pictures, which takes far longer beside a thread that is importing.
    _draw_title(Canvas(window.get_surface()), 0)
    window.flip()
    with ThreadPoolExecutor(1) as thread:
        try:
            starting = thread.submit(_start, start, process, inspector)
            if _show_title(window, starting):
                _run_screen(window, starting.result())
        finally:
            window.destroy()
            process.close()


def _start(start: Callable[[AgentProcess], "Session"], process: AgentProcess, inspector: bool) -> "Screen":
    from big2.gui.processes.thinking import warm_up
    from big2.gui.screen import Screen

    result_of(process.submit(warm_up))  # if the kernels need compiling, that happens in the other process
    warm_up()
    session = start(process)
    session.inspector.open = inspector
    return Screen(session, pygame.Surface((1, 1)))


def _closes(event: pygame.Event) -> bool:
    return event.type in (pygame.QUIT, pygame.WINDOWCLOSE)


def _show_title(window: pygame.Window, starting: Future["Screen"]) -> bool:
    """Until the session is ready, or with False until the user closes the window."""
    clock, began = pygame.Clock(), time.monotonic()
    while not any(map(_closes, pygame.event.get())):
        if starting.done():
            return True
        _draw_title(Canvas(window.get_surface()), time.monotonic() - began)
        window.flip()
        clock.tick(_TITLE_FRAMES_PER_SECOND)
    return False


def _draw_title(canvas: Canvas, seconds: float) -> None:
    x, y = canvas.area.center
    canvas.surface.blit(shapes.felt(canvas.surface.size))
    for place, card in enumerate(("2D", "2C", "2H", "2S")):
        bob = 8 * math.sin(3 * seconds - place)
        draw_card(canvas, card, Pose(x + (place - 1.5) * 84, y - 80 + bob, 116), 116)
    canvas.text("Big 2", (x, y + 70), 56, theme.GOLD, "center", "serif")
    canvas.text("Seating the agents…", (x, y + 130), 16, theme.ON_FELT, "center")
    if seconds > _PATIENCE:
        canvas.text(
            "The first start also compiles the game; later ones are quicker.",
            (x, y + 158),
            13,
            theme.ON_FELT,
            "center",
        )


def _run_screen(window: pygame.Window, screen: "Screen") -> None:
    clock = pygame.Clock()
    screen.resize(window.get_surface())
    try:
        while not any(map(_closes, events := pygame.event.get())):
            # Resizing frees the old surface, so the new one is fetched before anything can draw.
            surface = window.get_surface()
            if any(event.type in (pygame.WINDOWSIZECHANGED, pygame.WINDOWEXPOSED) for event in events):
                screen.resize(surface)
            density = surface.width / window.size[0]  # a Mac counts the mouse in points, not pixels
            for event in events:
                if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
                    event.pos = (event.pos[0] * density, event.pos[1] * density)
                screen.handle(event)
            if screen.frame(time.monotonic()):
                window.flip()
            clock.tick(_FRAMES_PER_SECOND)
    finally:
        screen.session.close()
