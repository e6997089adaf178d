"""How much better than a uniform deal the shipped beliefs are, their calibration, and their speed."""

import argparse
import time

import numpy as np

import big2
from big2.agents.search.beliefs import shipped_file
from big2.analysis.belief_examples import play_examples
from big2.analysis.belief_network import load_belief_network
from big2.analysis.belief_quality import assess
from big2.rules import PRESETS

TABLES = [
    *PRESETS.values(),
    *(big2.load_rules({"base": "standard", "players": players}) for players in (3, 2)),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="for each row (default: %(default)s)")
    games = parser.parse_args().games
    network, random = load_belief_network(shipped_file()), np.random.default_rng(2018)
    rows = [("champion", rules) for rules in TABLES] + [
        (name, TABLES[0]) for name in ("level:3", "heuristic")
    ]
    for name, rules in rows:
        quality = assess(network, play_examples([big2.load_agent(name, seed=0)], rules, games, random))
        print(f"{name}, {rules}: {quality}", flush=True)
        if (name, rules) == rows[0]:
            for title, shares in (("named", quality.named), ("found", quality.found)):
                print(f"  {title}", *(f"{share:.1%}" for share in shares))

    beliefs, view = big2.load_beliefs(), big2.Game(seed=0).view()
    beliefs.sample_games(view, 256)
    started = time.process_time()
    for seed in range(100):
        beliefs.sample_games(view, 256, seed=seed)
    print(f"256 games from one view: {10 * (time.process_time() - started):.1f} ms")


if __name__ == "__main__":
    main()
