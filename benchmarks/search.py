"""What search gains over its own network, measured in the real deal.

The search plays one seat. Wherever its move differs from the network's, both moves are played out by the
network with the true cards. On average, a game's differences add up to the search's gain in a game.
"""

import argparse

from many_games import SEED, Columns, add_options, interval, load, measure
from threadpoolctl import threadpool_limits

import big2
from big2.arena.twins import gains_over


def play_chunk(options: argparse.Namespace, deals: range) -> Columns:
    network, opponent = (
        load(name, options.rules, options.device) for name in (options.agent, options.against)
    )
    search = big2.SearchAgent(network, worlds=options.worlds, seed=0)
    gains, changed = gains_over(search, network, opponent, options.rules, deals, options.twins, SEED)
    return {"gains": gains, "changed": changed}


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
    parser.add_argument("--against", default="champion", help="the opponents (default: %(default)s)")
    parser.add_argument("--worlds", type=int, help="default: that of search:AGENT")
    add_options(parser, games=50)
    options = parser.parse_args()
    with threadpool_limits(1):
        gain(options)


if __name__ == "__main__":
    main()
