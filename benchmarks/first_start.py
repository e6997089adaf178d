"""A first start of the table, from an empty cache, beside another release: its waits and its memory.

    python benchmarks/first_start.py OTHER/.venv/bin/python

A scripted player sits down against the champion at once, and asks for a hint at its first turn. The times are
wall time from the launch, so run this on a quiet machine. Your own cache and settings are not touched.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = ["play", "--against", "champion", "--rules", "standard", "--seed", "7"]


def play():
    """Runs under either release, so it uses only what both have."""
    import psutil
    import pygame
    from big2.gui import app

    from big2.__main__ import main

    def script(window, screen):
        def seconds_until(condition):
            while not condition():
                screen.frame(time.monotonic())
                pace.tick(60)
            return time.time() - float(os.environ["BIG2_LAUNCHED"])

        session, pace, figures = screen.session, pygame.Clock(), {}
        screen.resize(window.get_surface())
        seconds_until(lambda: hasattr(session.mode, "position"))
        table = session.mode
        hand = getattr(table, "handling", table)  # 0.2 has no such part
        assert not hand.on_turn, "the champion must open this deal"
        table.speed = 1000  # its pause for the player's eye is no wait for big2
        figures["first move, s"] = seconds_until(lambda: table.position.plays)
        seconds_until(lambda: hand.on_turn)
        table.press("h")
        figures["first advice, s"] = seconds_until(lambda: table.scene().hint)
        processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
        figures["CPU time, s"] = sum(sum(process.cpu_times()[:2]) for process in processes)
        figures["resident, MB"] = sum(process.memory_info().rss for process in processes) / 1e6
        figures["not shared, MB"] = sum(process.memory_full_info().uss for process in processes) / 1e6
        print(json.dumps(figures))

    app._run_screen = script
    return main(COMMAND)


def start_twice(python):
    """The figures of a first start, and of the next one."""
    with tempfile.TemporaryDirectory() as folder:
        for start in ("first start", "later start"):
            settings = {
                "NUMBA_CACHE_DIR": str(Path(folder, "cache")),
                "BIG2_HOME": str(Path(folder, start)),
                "BIG2_LAUNCHED": str(time.time()),
                "SDL_VIDEODRIVER": "dummy",
                "SDL_AUDIODRIVER": "dummy",
            }
            command, variables = [python, Path(__file__).resolve(), "--play"], os.environ | settings
            output = subprocess.run(command, cwd=folder, env=variables, stdout=subprocess.PIPE, check=True)
            for name, figure in json.loads(output.stdout.splitlines()[-1]).items():
                yield f"{start}: {name}", figure


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("other", type=Path, metavar="PYTHON", help="the Python that has the other release")
    parser.add_argument("--turns", type=int, default=3, help="the medians of so many are reported")
    options = parser.parse_args()
    pythons = options.other.absolute(), sys.executable
    turns = [[dict(start_twice(python)) for python in pythons] for _ in range(options.turns)]
    print(f"{'':32}{'other':>8}{'this':>8}{'ratio':>8}")
    for name in turns[0][0]:
        other, this = (statistics.median(turn[side][name] for turn in turns) for side in (0, 1))
        print(f"{name:32}{other:8.1f}{this:8.1f}{this / other:8.2f}")


if __name__ == "__main__":
    raise SystemExit(play() if sys.argv[1:] == ["--play"] else main())
