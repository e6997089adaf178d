"""How fast the table draws while search runs, how soon it opens, what it costs idle, and a long My games.

    python benchmarks/gui_speed.py

It needs a display of at least 1920×1080, such as `xvfb-run -s "-screen 0 1920x1080x24"`. Without one it
uses SDL's dummy driver, and says so. Your own settings and games are not touched.
"""

import argparse
import itertools
import multiprocessing
import os
import statistics
import tempfile
import time
from pathlib import Path

FULL_HD = (1920, 1080)


def report(what, seconds):
    times = [1000 * one for one in seconds]
    print(
        f"{what}: median {statistics.median(times):.1f} ms, "
        f"99th percentile {statistics.quantiles(times, n=100, method='inclusive')[-1]:.1f} ms, "
        f"longest {max(times):.1f} ms; {sum(one > 16 for one in times)} of {len(times)} frames over 16 ms",
        flush=True,
    )


def run_command(arguments, script):
    """Run `big2 ARGUMENTS`, with `script(window, screen)` in place of the user."""
    from big2.gui import app, window

    from big2.__main__ import main

    try:
        window.open_window("").destroy()
    except window.NoDisplayError:
        os.environ["SDL_VIDEODRIVER"] = "dummy"
    app.open_window, app._run_screen = lambda title, *_: window.open_window(title, FULL_HD), script
    main(arguments.split())


def frames_until(window, screen, done, clock):
    """The seconds of each frame that was drawn, from reading the events to showing the picture."""
    import pygame

    seconds, pace = [], pygame.Clock()
    screen.resize(window.get_surface())
    screen.draw()  # a screen's first frame also paints its pictures, once
    while not done():
        began = clock()
        for event in pygame.event.get():
            screen.handle(event)
        if screen.frame(time.monotonic()):
            window.flip()
            seconds.append(clock() - began)
        pace.tick(60)
    return seconds


def time_search(options):
    def script(window, screen):
        import pygame
        from big2.gui.modes.reviewing import Reviewing

        from big2 import Record, play_games

        session, table = screen.session, screen.session.mode
        print(f"video driver {pygame.display.get_driver()}, window {window.size[0]}×{window.size[1]}")
        table.speed = 8  # so that the next search starts as soon as a card has been played

        def watch(what):
            end = time.monotonic() + options.seconds
            report(what, frames_until(window, screen, lambda: time.monotonic() > end, options.clock))

        watch("four searching agents")
        table.inspector.toggle()
        watch("the same, with the inspector open")
        table.inspector.toggle()
        session.open(Reviewing(session, Record.from_game(play_games("greedy", games=1, seed=1)[0]), 0))
        steps, end = itertools.count(), time.monotonic() + options.seconds

        def reviewed():
            if next(steps) % 20 == 0:
                pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_RIGHT, mod=0, unicode=""))
            return time.monotonic() > end

        report(
            "stepping through a review as it is worked out",
            frames_until(window, screen, reviewed, options.clock),
        )

    run_command("watch search:champion --seed 1", script)


def time_inspector(options):
    """On a clock of its own, so that a busy machine draws the same frames as a quiet one."""

    def script(window, screen):
        session, seconds = screen.session, []
        session.mode.speed = 8
        screen.resize(window.get_surface())
        screen.draw()
        for frame in range(420):
            for process in (session.opponents.process, session.coach.process):
                process.submit(time.time).result()  # every answer has come
            began = options.clock()
            if screen.frame(frame / 60):
                window.flip()
                seconds.append(options.clock() - began)
        report("the champion, with the inspector open", seconds)

    run_command("watch champion --seed 1 --inspector", script)


def time_start_and_idle(options):
    import psutil

    def cpu_seconds():
        processes = [psutil.Process(), *psutil.Process().children()]
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    def script(window, screen):
        def on_turn():
            return hasattr(screen.session.mode, "handling") and screen.session.mode.handling.on_turn

        print(f"start screen ready after {time.time() - options.launched:.1f} s")
        screen.session.mode.press("p")
        screen.session.mode.press("return")
        frames_until(window, screen, on_turn, options.clock)
        screen.session.coach.process.submit(time.time).result()  # the coach has finished loading
        began, used = time.monotonic(), cpu_seconds()
        frames_until(window, screen, lambda: time.monotonic() > began + 5, options.clock)
        print(f"idle at the table: {(cpu_seconds() - used) / 5:.1%} of a core, all processes together")

    run_command("play", script)


def time_my_games(options):
    def script(window, screen):
        from big2.gui.model.library import Entry

        from big2 import Record, play_games

        session, record = screen.session, Record.from_game(play_games("greedy", games=1, seed=1)[0])
        session.home.games.mkdir(exist_ok=True)
        text, first = str(record), Entry(file="", when="")
        first.describe(record, 0)
        for number in range(options.games):
            entry = first.model_copy(update={"file": f"{number}.txt", "when": f"2026-01-01-{number:06}"})
            session.library.path_of(entry).write_text(text)
            session.library.note(entry)
            entry.lost = number % 7
            session.library.note(entry)  # as the coach does for every game
        screen.resize(window.get_surface())
        began = options.clock()
        session.mode.press("g")
        screen.draw()
        print(f"My games opens {len(session.mode.entries):,} games in {options.clock() - began:.2f} s")
        pages = itertools.count()

        def paged():
            session.mode.press("page down")
            screen.resize(window.get_surface())
            return next(pages) == 200

        report("paging through them", frames_until(window, screen, paged, options.clock))

    run_command("play", script)


PARTS = {
    "search": time_search,
    "inspector": time_inspector,
    "idle": time_start_and_idle,
    "games": time_my_games,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=15, help="to time each scene for")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--games", type=int, default=10_000, help="in My games")
    parser.add_argument("--cpu-time", action="store_true", help="time frames by CPU time, on a busy machine")
    options = parser.parse_args()
    options.clock = time.thread_time if options.cpu_time else time.perf_counter
    for part in (PARTS[name] for name in options.parts):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["BIG2_HOME"], options.launched = str(Path(folder)), time.time()
            os.environ["SDL_AUDIODRIVER"] = "dummy"
            window = multiprocessing.get_context("spawn").Process(target=part, args=(options,))
            window.start()
            window.join()
        if window.exitcode:
            return window.exitcode
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
