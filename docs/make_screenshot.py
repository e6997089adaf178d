"""Takes the table's pictures in docs/images again. Each shows the review of a game that `greedy` played."""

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
from big2.language import use_language

SIZE = (1600, 900)
PICTURES = {  # the language, the rules, and the keys to press
    "table": ("en", "standard", ""),
    "inspector": ("en", "standard", "i"),
    "chinese": ("zh_HK", "hong-kong with players=3, hand_size=17", ""),
}


def play(seed, rules):
    game = big2.Game(seed, rules)
    names = ["greedy", *["level:4"] * (game.rules.players - 1)]
    agents = [big2.load_agent(name, seed=0) for name in names]
    while not game.over:
        game.play(agents[game.seat].choose(game.view()))
    return big2.Record.from_game(game, names)


def photograph(record, keys, process):
    surface = pygame.Surface(SIZE, depth=32)
    with tempfile.TemporaryDirectory() as folder:
        session = Session(Home(Path(folder)), process, process)
        session.open(review := Reviewing(session, record, 0))
        screen = Screen(session, surface)
        while not (review.job.done or review.job.error):
            screen.frame(time.monotonic())
            time.sleep(0.05)
        for key in ["", *keys]:
            review.press(key)
            screen.draw()
            for _ in range(30):  # until the cards are at rest, and the chances have come
                screen.frame(time.monotonic())
                time.sleep(0.1)
    return Image.frombytes("RGB", SIZE, pygame.image.tobytes(surface, "RGB"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "images", help="a folder")
    options = parser.parse_args()
    with contextlib.closing(AgentProcess()) as process:
        for name, (language, rules, keys) in PICTURES.items():
            use_language(language)
            picture = photograph(play(options.seed, rules), keys, process)
            picture.save(options.out / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
