"""How often an agent misses the known answer in positions from its own games, and what a challenger wins."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from many_games import decisions_in
from runs import train

import big2
from big2.engine.counts import count_cards
from big2.engine.views import ViewBatch
from big2.observations import COMPACT, MOVES, encode, move_features


def questions(views: ViewBatch, cards: np.ndarray) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """For each kind of position: which views are of that kind, and in which the move made was right."""
    choices = views.choices()
    features, seen = MOVES.named(move_features(views, choices)), COMPACT.named(encode(COMPACT, views))
    made = choices.cards == cards[choices.owners]

    def any_move(moves: np.ndarray) -> np.ndarray:
        return np.logical_or.reduceat(moves, choices.starts[:-1])

    goes_out, wins = features["rest"]["cards_left"] == 0, features["move"]["sure_win"] == 1
    yield "goes out when it can", any_move(goes_out), goes_out[made]
    yield "takes a win that cannot be stopped", any_move(wins) & ~any_move(goes_out), wins[made]
    # Safe from the next seat's last card: several cards, or a single that nothing beats.
    safe = (count_cards(choices.cards) > 1) | (features["move"]["unbeatable"] == 1)
    threatened = (seen["table"]["lead"] == 1) & (seen["opponents"]["cards_left"][:, 0].sum(axis=1) == 1)
    is_low = choices.cards < 1 << 32  # a 10 or below
    asked = threatened & any_move(safe) & any_move(~safe & is_low)
    yield "leads no low single to a next seat with one card", asked, (safe | ~is_low)[made]


def check_positions(name: str, count: int) -> None:
    views, cards = decisions_in(big2.play_games(name, count, seed=2018))
    for question, applies, right in questions(views, cards):
        print(f"{question}: missed {(applies & ~right).sum():,} of {applies.sum():,}")


def challenge(name: str, games: int, device: str) -> None:
    """Start from the agent itself, and learn to beat three frozen copies of it."""
    flags = "--learning-rate 0.002 --entropy-start 0.05 --entropy-end 0.02 --seed 0"
    flags += " --games-per-update 4096 --minibatch-size 4096 --learn-share 1"
    with tempfile.TemporaryDirectory() as scratch:
        train(Path(scratch), f"--init {name} --opponents {name} --games {games} --device {device} {flags}")
        print(f"a challenger, after {games:,} games:", big2.evaluate(scratch, name, deals=10_000, seed=2018))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="champion")
    parser.add_argument(
        "--games", type=int, default=10_000, help="to draw positions from (default: %(default)s)"
    )
    parser.add_argument(
        "--challenger-games", type=int, default=500_000, help="0 for none (default: %(default)s)"
    )
    parser.add_argument("--device", default="cpu", help="that trains the challenger")
    options = parser.parse_args()
    check_positions(options.agent, options.games)
    if options.challenger_games:
        challenge(options.agent, options.challenger_games, options.device)


if __name__ == "__main__":
    main()
