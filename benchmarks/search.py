"""What search gains over its own network, measured in the real deal.

The search plays one seat. Wherever its move differs from the network's, both moves are played out by the
network with the true cards. On average, a game's differences add up to the search's gain in a game.
"""

import argparse

import numpy as np
from many_games import Columns, add_options, interval, load, measure
from real_deals import real_differences, turns_of
from threadpoolctl import threadpool_limits

import big2
from big2.agents.base import ask_all


def play_chunk(options: argparse.Namespace, deals: range) -> Columns:
    network, opponent = (
        load(name, options.rules, options.device) for name in (options.agent, options.against)
    )
    search = big2.SearchAgent(network, worlds=options.worlds, seed=0)
    rows, positions, searched = turns_of(search, opponent, options.rules, deals)
    reflex = ask_all(network, positions, np.arange(len(rows)))
    differ, gains = np.flatnonzero(searched != reflex), np.zeros((len(deals), 1 + options.twins), np.float32)
    if len(differ):
        moves = searched[differ], reflex[differ]
        differences = real_differences(network, opponent, positions.take(differ), *moves, options.twins)
        np.add.at(gains, rows[differ], differences)
    return {"gains": gains, "changed": np.bincount(rows[differ], minlength=len(deals))}


def gain(options: argparse.Namespace) -> None:
    for columns in measure(play_chunk, options):
        gains = columns["gains"]
        print(
            f"{len(gains):,} games: {interval(gains[:, 0])} points a game in the real deal, "
            f"{interval(gains.mean(axis=1))} with twins; {columns['changed'].mean():.2f} changes a game",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--agent", default="champion", help="the network that searches (default: %(default)s)"
    )
    parser.add_argument("--against", default="champion", help="a deterministic agent (default: %(default)s)")
    parser.add_argument("--worlds", type=int, help="default: that of search:AGENT")
    add_options(parser, games=50)
    options = parser.parse_args()
    with threadpool_limits(1):
        gain(options)


if __name__ == "__main__":
    main()
