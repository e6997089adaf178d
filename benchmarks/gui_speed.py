"""How fast the table draws, what it costs when idle, and whether the window answers while agents load.

    python benchmarks/gui_speed.py

The window figures need a display (`xvfb-run` will do); without one they use SDL's dummy driver, and say so.
"""

import argparse
import itertools
import multiprocessing
import os
import statistics
import tempfile
import time
from pathlib import Path

SIZES = ((1280, 720), (1920, 1080), (3840, 2160))


def time_frames(size, folder, moves):
    """Seconds for each frame of a watched game, with the inspector open and the cards in flight."""
    import pygame
    from big2.gui.modes.watching import Watching
    from big2.gui.processes.process import AgentProcess
    from big2.gui.screen import Screen

    from big2.rules import Rules

    process = AgentProcess()
    try:
        session = Watching(process, ("champion",) * 4, Rules(), 1, folder)
        session.inspector.open, session.speed = True, 2
        screen, seconds = Screen(session, pygame.Surface(size, depth=32)), []
        for frame in itertools.count():
            began = time.perf_counter()
            if screen.frame(frame / 60):
                seconds.append(time.perf_counter() - began)
            time.sleep(0.002)  # the agents answer between frames, as they do in a window
            if session.index >= moves or session.ended:
                return seconds
    finally:
        process.close()


def time_window(launched, folder, idle_seconds):
    """Runs `big2 play` in this fresh process, and notes each time that the window looks for events."""
    import psutil
    from big2.gui import app
    from big2.gui.commands import play
    from big2.gui.window import NoDisplayError

    pygame = app.pygame
    get_events, run_screen = pygame.event.get, app._run_screen
    polls, ready, idle = [], [], []

    def cpu_seconds():
        processes = [psutil.Process(), *psutil.Process().children()]
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    def note_poll():
        polls.append(now := time.time())
        if ready and not idle and now > ready[0] + 4:  # by then it is the person's turn
            idle.extend((now, cpu_seconds()))
        if idle and now > idle[0] + idle_seconds:
            idle.append((cpu_seconds() - idle[1]) / (now - idle[0]))
            return [pygame.Event(pygame.QUIT)]
        return get_events()

    def note_ready(*arguments):
        ready.append(time.time())
        print(f"video driver: {pygame.display.get_driver()}")
        run_screen(*arguments)

    pygame.event.get, app._run_screen = note_poll, note_ready
    arguments = ["--inspector", "--seed", "1", "--save-games", str(folder)]
    try:
        play(arguments)
    except NoDisplayError:
        os.environ["SDL_VIDEODRIVER"] = "dummy"
        play(arguments)
    longest = max(later - earlier for earlier, later in itertools.pairwise(polls))
    print(f"window open after {polls[0] - launched:.2f} s; cards dealt after {ready[0] - launched:.1f} s")
    print(f"longest wait for the window to answer: {longest * 1000:.0f} ms")
    print(f"idle, inspector open: {idle[2]:.1%} of a core, with the agents' process", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--moves", type=int, default=24, help="moves to watch at each size")
    parser.add_argument("--idle-seconds", type=float, default=5)
    options = parser.parse_args()
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        for width, height in SIZES:
            frames = [1000 * one for one in time_frames((width, height), Path(folder), options.moves)]
            print(
                f"frame at {width}×{height}, inspector open: median {statistics.median(frames):.1f} ms, "
                f"95th percentile {statistics.quantiles(frames, n=20)[-1]:.1f} ms, of {len(frames)} frames",
                flush=True,
            )
        window = multiprocessing.get_context("spawn").Process(
            target=time_window, args=(time.time(), folder, options.idle_seconds)
        )
        window.start()
        window.join()
    return window.exitcode


if __name__ == "__main__":
    raise SystemExit(main())
