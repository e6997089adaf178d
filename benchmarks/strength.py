"""The strength of the shipped agents: against the 2018 agent, each other and release 2's."""

import argparse
import dataclasses
import subprocess
from collections.abc import Callable

import numpy as np
from big2.trainer.learning.random_rules import random_rules, with_own_table
from runs import BIG2

import big2
from big2.agents.champion import champion_file
from big2.agents.networks.conventions import points_per_reward
from big2.observations import EXTENDED
from big2.rules import PRESETS, Rules

SEED = 2018  # no run was trained, tuned or chosen on these deals
RELEASE_2 = "champion:release-2"
RULE_SETS = 20
NAMED_TABLES = (
    "classic with players=3",
    "classic with players=2",
    "standard with players=3, hand_size=17",
    "standard with multipliers=11:2 13:3",
    "standard with multipliers=5:2 8:4, double_twos=true",
    "pusoy-dos with scoring=win",
)


def headline(options: argparse.Namespace) -> None:
    print("champion against 2018:", big2.evaluate("champion", options.agent_2018, deals=25_000, seed=SEED))


def table(options: argparse.Namespace) -> None:
    agents = ["random", "greedy", "heuristic", options.agent_2018, "champion"]
    subprocess.run([*BIG2, "eval", *agents, "--deals=2000", f"--seed={SEED}"], check=True)


def presets(options: argparse.Namespace) -> None:
    for name in options.presets:
        rules = PRESETS[name]
        matches = {"champion:general": 4000, "heuristic": 4000}
        if champion_file(rules).read_bytes() != champion_file(rules, "release-2").read_bytes():
            matches[RELEASE_2] = 25_000
        for opponent, deals in matches.items():
            result = big2.evaluate("champion", opponent, deals=deals, seed=SEED, rules=rules)
            print(f"{name}, against {opponent}: {result}", flush=True)


def random_tables(draw: Callable[[np.random.Generator], Rules]) -> None:
    """The means are in rewards, since the points of different rules do not compare."""
    random, scores = np.random.default_rng(SEED), {}
    while len(scores) < RULE_SETS:
        rules = draw(random)
        if rules in scores or champion_file(rules).stem != "general":
            continue
        scores[rules] = [
            big2.evaluate("champion", opponent, deals=1000, seed=SEED + len(scores), rules=rules)
            for opponent in ("heuristic", RELEASE_2)
        ]
        print(rules, "\n  against heuristic: {}\n  against release 2: {}".format(*scores[rules]), flush=True)
    scales = np.array([points_per_reward(rules) for rules in scores])
    for title, results in zip(("heuristic", "release 2"), zip(*scores.values(), strict=True), strict=True):
        points, ci95 = np.array([(result.score, result.ci95) for result in results]).T
        mean, error = np.mean(points / scales), np.hypot.reduce(ci95 / scales) / RULE_SETS
        print(
            f"against {title}: {mean:+.3f} ± {error:.3f}"
            f" rewards on average, clearly ahead in {sum(points > ci95)} and behind in {sum(points < -ci95)}"
        )


def house_rules(options: argparse.Namespace) -> None:
    random_tables(lambda random: random_rules(random, EXTENDED))


def own_tables(options: argparse.Namespace) -> None:
    def draw(random: np.random.Generator) -> Rules:
        rules = with_own_table(random_rules(random, EXTENDED), random)
        return dataclasses.replace(rules, dragon=rules.hand_size == 13 and random.random() < 0.5)

    random_tables(draw)


def named_tables(options: argparse.Namespace) -> None:
    for rules in map(big2.load_rules, NAMED_TABLES):
        for opponent in ("heuristic", RELEASE_2):
            result = big2.evaluate("champion", opponent, deals=4000, seed=SEED, rules=rules)
            print(f"{rules}, against {opponent}: {result}", flush=True)


def main() -> None:
    parts = {
        part.__name__: part for part in (headline, table, presets, house_rules, own_tables, named_tables)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent_2018", metavar="WEIGHTS", type="2018:{}".format, help="the 2018 agent's file")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="default: all parts")
    parser.add_argument("--presets", nargs="+", choices=PRESETS, default=PRESETS, help="default: all")
    options = parser.parse_args()
    for name in options.only:
        parts[name](options)


if __name__ == "__main__":
    main()
