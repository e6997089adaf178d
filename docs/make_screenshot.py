"""Takes docs/images/table.png again: the review of a game that `heuristic` played against three champions."""

import argparse
import time
from pathlib import Path

import pygame
from big2.gui.modes.reviewing import Reviewing
from big2.gui.processes.process import AgentProcess
from big2.gui.screen import Screen
from PIL import Image

import big2

SIZE = (1600, 900)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    game = big2.Game(parser.parse_args().seed)
    agents = [big2.load_agent("heuristic"), *[big2.load_agent("champion")] * 3]
    while not game.over:
        game.play(agents[game.seat].choose(game.view()))
    process, surface = AgentProcess(), pygame.Surface(SIZE, depth=32)
    try:
        review = Reviewing.of_record(
            process, big2.Record.from_game(game, ["you", *["champion"] * 3]), "champion"
        )
        screen = Screen(review, surface)

        def settle():
            for _ in range(30):
                screen.frame(time.monotonic())
                time.sleep(0.1)

        settle()
        # A disagreement once the game is under way, with as many moves to choose from as can be.
        marks = [mark for mark in review.marks() if mark > 4] or [0]
        review.go_to(max(marks, key=lambda mark: len(review.positions[mark].game.legal_moves())))
        screen.draw()
        settle()
    finally:
        process.close()
    picture = Image.frombytes("RGB", SIZE, pygame.image.tobytes(surface, "RGB"))
    picture.save(Path(__file__).parent / "images" / "table.png", optimize=True)


if __name__ == "__main__":
    main()
