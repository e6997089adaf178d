"""How often a list of `max_moves` rows is too short, and how often it then lacks an agent's own move."""

import argparse

import numpy as np

import big2
from big2.agents.base import ask_all
from big2.engine.batch import GameBatch
from big2.engine.deals import seeded_deals
from big2.observations.move_lists import list_moves

LENGTHS = (8, 16, 32, 64)


def measure(agent: str, rules: big2.Rules, num_games: int) -> None:
    """Over the agent's games against itself. A forced move does not count as a decision."""
    player, games = big2.load_agent(agent), GameBatch(rules, seeded_deals(1, 0, num_games))
    decisions, too_short, lacking = 0, dict.fromkeys(LENGTHS, 0), dict.fromkeys(LENGTHS, 0)
    rows = np.arange(num_games)
    while len(rows := games.play_forced(rows)):
        views, chosen = games.views(rows), ask_all(player, games, rows)
        for length in LENGTHS:
            moves = list_moves(views, views.choices(), length)
            too_short[length] += np.count_nonzero(moves.dropped)
            lacking[length] += len(rows) - np.count_nonzero(moves.actions == chosen[moves.owners])
        decisions += len(rows)
        games.play(rows, chosen)
    print(f"{rules}: {decisions:,} decisions in {num_games:,} games")
    for length in LENGTHS:
        shares = too_short[length] / decisions, lacking[length] / decisions
        print(f"  {length:>2} rows: too short at {shares[0]:.2%}, lacks its move at {shares[1]:.3%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="champion:release-1", help="default: %(default)s")
    parser.add_argument("--games", type=int, default=10_000, help="default: %(default)s")
    parser.add_argument("--rules", default="classic", help="default: %(default)s")
    options = parser.parse_args()
    measure(options.agent, big2.load_rules(options.rules), options.games)


if __name__ == "__main__":
    main()
