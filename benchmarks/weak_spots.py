"""How often an agent misses the known answer in positions from its own games, and what attacks win."""

import argparse
import tempfile
import time
from collections.abc import Iterator
from types import SimpleNamespace
from unittest import mock

import numpy as np
from big2.trainer.exploit import attacks, campaign, command
from big2.trainer.ranks.stopwatch import AwakeClock
from many_games import decisions_in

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


def exploit(name: str, minutes: float) -> None:
    """`big2 exploit` with its budget counted in CPU time, so that a busy machine finds as much."""
    cpu = SimpleNamespace(monotonic=time.process_time)
    with (
        mock.patch.object(attacks, "time", cpu),
        mock.patch.object(campaign, "time", cpu),
        mock.patch.object(AwakeClock, "now", lambda _: time.process_time()),
        tempfile.TemporaryDirectory() as scratch,
    ):
        command.main([name, "--minutes", str(minutes), "--run-dir", scratch])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="champion")
    parser.add_argument(
        "--games", type=int, default=10_000, help="to draw positions from; 0 for none (default: %(default)s)"
    )
    parser.add_argument(
        "--minutes",
        type=float,
        default=5.0,
        help="of CPU time for the attacks; 0 for none (default: %(default)s)",
    )
    options = parser.parse_args()
    if options.games:
        check_positions(options.agent, options.games)
    if options.minutes:
        exploit(options.agent, options.minutes)


if __name__ == "__main__":
    main()
