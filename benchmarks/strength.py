"""The strength of the shipped agents: against the 2018 agent, each other and release 1's champions.

Release 1's agent files are read from this repository's history, so this needs a git clone.
"""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import torch
from big2.trainer.learning.random_rules import random_rules
from runs import BIG2

import big2
from big2.rules import PRESETS, Rules, nearest_preset

SEED = 2018  # no run was trained, tuned or chosen on these deals
RELEASE_1 = "fb12b3e"
PRESETS_OF_RELEASE_1 = ("classic", "standard", "taiwan", "pusoy-dos")
RULE_SETS = 20


def network(name: str | Path, rules: Rules, options: argparse.Namespace) -> big2.Agent:
    agent = big2.load_agent(name).under(rules)
    agent.network.to(options.device)
    return agent


def choice_of_release_1(rules: Rules, options: argparse.Namespace) -> big2.Agent:
    """Release 1's champion for the nearest of its presets."""
    name = f"{nearest_preset(rules, PRESETS_OF_RELEASE_1)}.safetensors"
    if options.release_1:
        return network(options.release_1 / name, rules, options)
    with tempfile.TemporaryDirectory() as scratch:
        git = ["git", "-C", str(Path(__file__).parent), "show", f"{RELEASE_1}:checkpoints/{name}"]
        (Path(scratch) / name).write_bytes(subprocess.run(git, check=True, capture_output=True).stdout)
        return network(Path(scratch) / name, rules, options)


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


def house_rules(options: argparse.Namespace) -> None:
    random, scores = np.random.default_rng(SEED), {}
    while len(scores) < RULE_SETS:
        rules = random_rules(random, big2.LAYOUTS["extended"])
        if rules in scores or rules in PRESETS.values():
            continue
        champion = network("champion", rules, options)
        scores[rules] = [
            big2.evaluate(champion, opponent, deals=1000, seed=SEED + len(scores), rules=rules)
            for opponent in ("heuristic", choice_of_release_1(rules, options))
        ]
        print(rules, "\n  against heuristic: {}\n  against release 1: {}".format(*scores[rules]), flush=True)
    for title, results in zip(("heuristic", "release 1"), zip(*scores.values(), strict=True), strict=True):
        mean, ci95 = (
            statistics.fmean(one.score for one in results),
            np.hypot.reduce([r.ci95 for r in results]),
        )
        ahead = sum(result.score > result.ci95 for result in results)
        print(f"against {title}: {mean:+.2f} ± {ci95 / RULE_SETS:.2f} on average, clearly ahead in {ahead}")


def small_tables(options: argparse.Namespace) -> None:
    for players in (3, 2):
        rules = Rules(players=players)
        champion = network("champion", rules, options)
        result = big2.evaluate(champion, "heuristic", deals=4000, seed=SEED, rules=rules)
        print(f"{rules}, against heuristic: {result}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (headline, table, presets, house_rules, small_tables)}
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
