"""How often a list of `max_moves` rows is too short, and how often it then lacks an agent's own move."""

import argparse

import numpy as np
from many_games import decisions_in

import big2
from big2.observations.move_lists import list_moves

LENGTHS = (8, 16, 32, 64)


def measure(agent: str, rules: big2.Rules, num_games: int) -> None:
    """Over the agent's games against itself. A forced move does not count as a decision."""
    views, cards = decisions_in(big2.play_games(agent, num_games, seed=1, rules=rules))
    print(f"{rules}: {len(cards):,} decisions in {num_games:,} games")
    for length in LENGTHS:
        moves = list_moves(views, views.choices(), length)
        lacking = 1 - np.count_nonzero(moves.cards == cards[moves.owners]) / len(cards)
        too_short = np.mean(moves.dropped > 0)
        print(f"  {length:>2} rows: too short at {too_short:.2%}, lacks its move at {lacking:.3%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="champion:release-1", help="default: %(default)s")
    parser.add_argument("--games", type=int, default=10_000, help="default: %(default)s")
    parser.add_argument("--rules", default="classic", help="default: %(default)s")
    options = parser.parse_args()
    measure(options.agent, big2.load_rules(options.rules), options.games)


if __name__ == "__main__":
    main()
