"""Takes docs/images/table.png again: the review of a game that `greedy` played against three experts."""

import argparse
import contextlib
import tempfile
import time
from pathlib import Path

import pygame
from big2.gui.model.home import Home
from big2.gui.modes.reviewing import Reviewing
from big2.gui.modes.session import Session
from big2.gui.processes.process import AgentProcess
from big2.gui.screen import Screen
from PIL import Image

import big2

SIZE = (1600, 900)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "images" / "table.png")
    options, names = parser.parse_args(), ["greedy", *["level:4"] * 3]
    game, agents = big2.Game(options.seed, "standard"), [big2.load_agent(name, seed=0) for name in names]
    while not game.over:
        game.play(agents[game.seat].choose(game.view()))
    process, surface = AgentProcess(), pygame.Surface(SIZE, depth=32)
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(process):
        session = Session(Home(Path(folder)), process, process)
        session.open(review := Reviewing(session, big2.Record.from_game(game, names), 0))
        screen = Screen(session, surface)
        while not (review.job.done or review.job.error):
            screen.frame(time.monotonic())
            time.sleep(0.05)
        for _ in range(30):  # until the cards are at rest, and the chances have come
            screen.frame(time.monotonic())
            time.sleep(0.1)
    picture = Image.frombytes("RGB", SIZE, pygame.image.tobytes(surface, "RGB"))
    picture.save(options.out, optimize=True)


if __name__ == "__main__":
    main()
