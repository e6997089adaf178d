"""The window's life: it opens at once, shows a title while the game loads, then runs the session."""

import contextlib
import gc
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from big2.language import phrase, translate

from .drawing import card_art
from .drawing.bars import draw_progress
from .drawing.canvas import Canvas
from .drawing.emblem import draw_emblem
from .model.home import Home, default_folder
from .model.preferences import SettingsFile, apply_language
from .processes.process import AgentProcess
from .processes.warming import Warming
from .window import open_window

if TYPE_CHECKING:  # the engine takes a while to import, so the window does not wait for it
    from .modes.session import Session
    from .screen import Screen

_TITLE = phrase("Big 2")
_FRAMES_PER_SECOND = 60
_TITLE_FRAMES_PER_SECOND = 12  # leaves the cores to the loading


def run(begin: Callable[["Session"], object], games_folder: Path | None = None) -> None:
    """`begin` may open a mode over the start screen. It runs in a thread; its errors are raised here."""
    home = Home(default_folder())
    preferences = SettingsFile(home).preferences
    apply_language(preferences, _system_locales())
    window = open_window(translate(_TITLE), preferences.window)
    card_art.use_colours(preferences.four_colours)
    players, coach = AgentProcess(), AgentProcess()
    warming = Warming(players, coach)
    pygame.key.set_repeat(350, 70)
    # The first frame paints its pictures, which takes far longer beside a thread that is importing.
    _draw_title(Canvas(window.get_surface()), 0, 0)
    window.flip()
    with _signals_close_the_window(), ThreadPoolExecutor(1) as thread:
        try:
            starting = thread.submit(_start, begin, home, games_folder, players, coach, warming)
            if _show_title(window, starting, warming):
                gc.freeze()  # or each full collection would go through all of Numba, and drop frames
                _run_screen(window, starting.result())
        finally:
            gc.unfreeze()
            window.destroy()
            players.close()
            coach.close()


@contextlib.contextmanager
def _signals_close_the_window() -> Iterator[None]:
    """Between two frames, so that no move is half made and all is saved. A second Ctrl-C acts at once."""
    heard: list[int] = []

    def hear(number: int, _: object) -> None:
        if number == signal.SIGINT and number in heard:
            raise KeyboardInterrupt
        heard.append(number)
        pygame.event.post(pygame.Event(pygame.QUIT))

    in_main = threading.current_thread() is threading.main_thread()  # no other may handle signals
    names = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if in_main else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {n: signal.signal(n, hear) for n in numbers if signal.getsignal(n) not in (signal.SIG_IGN, None)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if signal.SIGINT in heard:
        raise KeyboardInterrupt


def _start(
    begin: Callable[["Session"], object],
    home: Home,
    games_folder: Path | None,
    players: AgentProcess,
    coach: AgentProcess,
    warming: Warming | None = None,
) -> "Screen":
    from .modes.session import Session
    from .modes.start import Start
    from .screen import Screen

    session = Session(home, players, coach, games_folder, warming)
    apply_language(session.preferences, _system_locales())
    if any(home.unfinished.glob("*.json")):  # the start screen replays these
        session.await_engine()
    session.open(Start(session))
    begin(session)
    return Screen(session, pygame.Surface((1, 1)))


def _system_locales() -> list[str]:
    return [f"{one['language']}_{one['country']}" for one in pygame.system.get_pref_locales()]


def _closes(event: pygame.Event) -> bool:
    return event.type in (pygame.QUIT, pygame.WINDOWCLOSE)


def _show_title(window: pygame.Window, starting: Future["Screen"], warming: Warming) -> bool:
    """Until the session is ready, or with False until the user closes the window."""
    clock, began = pygame.Clock(), time.monotonic()
    while not any(map(_closes, pygame.event.get())):
        if starting.done():
            return True
        _draw_title(Canvas(window.get_surface()), time.monotonic() - began, warming.share)
        window.flip()
        clock.tick(_TITLE_FRAMES_PER_SECOND)
    return False


def _draw_title(canvas: Canvas, seconds: float, share: float) -> None:
    x, y = canvas.area.center
    canvas.felt(canvas.area)
    draw_emblem(canvas, (x, y - 20), seconds)
    draw_progress(canvas, (x, y + 140), phrase("Setting the table…"), seconds, share)


def _run_screen(window: pygame.Window, screen: "Screen") -> None:
    clock, resized = pygame.Clock(), True
    try:
        while not any(map(_closes, events := pygame.event.get())):
            # Resizing frees the old surface, so the new one is fetched before anything can draw.
            surface = window.get_surface()
            if resized or any(
                event.type in (pygame.WINDOWSIZECHANGED, pygame.WINDOWEXPOSED) for event in events
            ):
                screen.resize(surface, surface.width / window.size[0])
                screen.session.preferences.window, resized = window.size, False
            for event in events:
                screen.handle(event)
            if screen.frame(time.monotonic()):
                window.flip()
                if window.title != (title := translate(_TITLE)):  # another language has been chosen
                    window.title = title
            clock.tick(_FRAMES_PER_SECOND)
    finally:
        screen.session.close()
