"""How long the champion and the coach take with 17 cards, in CPU time, beside the same with 13."""

import argparse
import functools
import time
from collections.abc import Callable
from statistics import median

import big2
from big2.cards import RANKS, SUITS

DECK = [rank + suit for rank in RANKS for suit in SUITS]
DIAMONDS = DECK[::4]
# Of 18 cards each. They have the most plays, and the most ways to be split into plays.
RICH_HANDS = {
    "a whole suit and sets": [*DIAMONDS, "3C", "3H", "3S", "4C", "4H"],
    "a whole suit and runs": [*DIAMONDS, "4C", "4H", "5C", "5H", "6C"],
    "two long suits": DIAMONDS[:9] + DECK[1:36:4],
    "five ranks": DECK[:18],
}


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="to time the moves of (default: %(default)s)")
    parser.add_argument("--reviews", type=int, default=6, help="(default: %(default)s)")
    options, champion = parser.parse_args(), big2.load_agent("champion")
    for size in (13, 17):
        rules = f"standard with players=3, hand_size={size}"
        records = list(
            map(big2.Record.from_game, big2.play_games(champion, options.games, seed=0, rules=rules))
        )
        views = [view for record in records for view in record.views(0) if view.to_move == 0]
        big2.review(records[-1], 0, worlds=2)  # loads the kernels
        moves = [1000 * cpu_seconds(functools.partial(champion.choose, view)) for view in views]
        print(f"{rules}: a move takes {median(moves):.2f} ms, and at most {max(moves):.1f} of {len(moves):,}")
        reviews = [cpu_seconds(functools.partial(big2.review, one, 0)) for one in records[: options.reviews]]
        print(
            f"  a seat's review takes {median(reviews):.1f} s, and at most {max(reviews):.1f}",
            flush=True,
        )
    for name, hand in RICH_HANDS.items():
        rest = [card for card in DECK if card not in hand]
        game = big2.Game.from_deal([hand[:17], rest[::2], rest[1::2]], rules, leader=0)
        view = game.view()
        move = cpu_seconds(functools.partial(champion.choose, view))
        advice = cpu_seconds(functools.partial(big2.analyse, view))
        while not game.over:
            game.play(champion.choose(game.view()))
        review = cpu_seconds(functools.partial(big2.review, game, 0))
        print(
            f"{name}: {len(view.legal_moves()):,} moves; {1000 * move:.1f} ms a move, "
            f"{advice:.1f} s to analyse, and {review:.1f} s to review"
        )


if __name__ == "__main__":
    main()
