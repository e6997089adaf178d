"""The strength of the shipped agents: against the 2018 agent, each other and earlier releases.

Earlier agent files are read from this repository's history, so this needs a git clone.
"""

import argparse
import dataclasses
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from big2.trainer.learning.random_rules import random_rules, with_own_table
from runs import BIG2

import big2
from big2.agents.champion import champion_file
from big2.agents.networks.conventions import points_per_reward
from big2.observations import EXTENDED
from big2.rules import PRESETS, Rules, nearest_preset

SEED = 2018  # no run was trained, tuned or chosen on these deals
RELEASE_1, RELEASE_2 = "fb12b3e", "3eda3dc"
PRESETS_OF_RELEASE_1 = ("classic", "standard", "taiwan", "pusoy-dos")
RULE_SETS = 20
NAMED_TABLES = (
    "classic with players=3",
    "classic with players=2",
    "standard with players=3, hand_size=17",
    "standard with multipliers=11:2 13:3",
    "standard with multipliers=5:2 8:4, double_twos=true",
    "pusoy-dos with scoring=win",
)


def network(name: str | Path, rules: Rules, options: argparse.Namespace) -> big2.Agent:
    agent = big2.load_agent(name).under(rules)
    agent.network.to(options.device)
    return agent


def released(commit: str, name: str, rules: Rules, options: argparse.Namespace) -> big2.Agent:
    with tempfile.TemporaryDirectory() as scratch:
        git = ["git", "-C", str(Path(__file__).parent), "show", f"{commit}:checkpoints/{name}"]
        (Path(scratch) / name).write_bytes(subprocess.run(git, check=True, capture_output=True).stdout)
        return network(Path(scratch) / name, rules, options)


def choice_of_release_1(rules: Rules, options: argparse.Namespace) -> big2.Agent:
    """Release 1's champion for the nearest of its presets."""
    name = f"{nearest_preset(rules, PRESETS_OF_RELEASE_1)}.safetensors"
    if options.release_1:
        return network(options.release_1 / name, rules, options)
    return released(RELEASE_1, name, rules, options)


def general_of_release_2(rules: Rules, options: argparse.Namespace) -> big2.Agent:
    """Its layout shows it the nearest scoring that it knows."""
    return released(RELEASE_2, "general.safetensors", rules, options)


def same_network(one: big2.Agent, other: big2.Agent | str) -> bool:
    return not isinstance(other, str) and torch.equal(one.network.head.weight, other.network.head.weight)


def headline(options: argparse.Namespace) -> None:
    champion = network("champion", Rules(), options)
    print("champion against 2018:", big2.evaluate(champion, options.agent_2018, deals=25_000, seed=SEED))


def table(options: argparse.Namespace) -> None:
    agents = ["random", "greedy", "heuristic", options.agent_2018, "champion"]
    subprocess.run([*BIG2, "eval", *agents, "--deals=2000", f"--seed={SEED}"], check=True)


def presets(options: argparse.Namespace) -> None:
    for name in options.presets:
        rules = PRESETS[name]
        champion = network("champion", rules, options)
        matches = {
            "release 1's": (choice_of_release_1(rules, options), 25_000),
            "the general one": (network("champion:general", rules, options), 4000),
            "heuristic": ("heuristic", 4000),
        }
        for title, (opponent, deals) in matches.items():
            if same_network(champion, opponent):
                print(f"{name}: the champion is the same network as {title}")
                continue
            result = big2.evaluate(champion, opponent, deals=deals, seed=SEED, rules=rules)
            print(f"{name}, against {title}: {result}", flush=True)


def random_tables(draw: Callable[[np.random.Generator], Rules], options: argparse.Namespace) -> None:
    """The means are in rewards, since the points of different rules do not compare."""
    random, scores = np.random.default_rng(SEED), {}
    while len(scores) < RULE_SETS:
        rules = draw(random)
        if rules in scores or champion_file(rules).stem != "general":
            continue
        champion = network("champion", rules, options)
        scores[rules] = [
            big2.evaluate(champion, opponent, deals=1000, seed=SEED + len(scores), rules=rules)
            for opponent in ("heuristic", general_of_release_2(rules, options))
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
    random_tables(lambda random: random_rules(random, EXTENDED), options)


def own_tables(options: argparse.Namespace) -> None:
    def draw(random: np.random.Generator) -> Rules:
        rules = with_own_table(random_rules(random, EXTENDED), random)
        return dataclasses.replace(rules, dragon=rules.hand_size == 13 and random.random() < 0.5)

    random_tables(draw, options)


def named_tables(options: argparse.Namespace) -> None:
    for rules in map(big2.load_rules, NAMED_TABLES):
        champion = network("champion", rules, options)
        for title, opponent in (
            ("heuristic", "heuristic"),
            ("release 2", general_of_release_2(rules, options)),
        ):
            result = big2.evaluate(champion, opponent, deals=4000, seed=SEED, rules=rules)
            print(f"{rules}, against {title}: {result}", flush=True)


def main() -> None:
    parts = {
        part.__name__: part for part in (headline, table, presets, house_rules, own_tables, named_tables)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent_2018", metavar="WEIGHTS", type="2018:{}".format, help="the 2018 agent's file")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="default: all parts")
    parser.add_argument("--presets", nargs="+", choices=PRESETS, default=PRESETS, help="default: all")
    parser.add_argument("--device", default="cpu", help="of our networks, except in the cross table")
    parser.add_argument("--release-1", type=Path, help="its folder checkpoints/, in place of git")
    options = parser.parse_args()
    for name in options.only:
        parts[name](options)


if __name__ == "__main__":
    main()
