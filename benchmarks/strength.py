"""The strength of the shipped agents: against the 2018 agent, against each other, and under each preset."""

import argparse
import subprocess
import time

from runs import BIG2

import big2
from big2.agents.champion import champion_file
from big2.rules import PRESETS

SEED = 2018  # no run was trained, tuned or chosen on these deals


def headline(agent_2018: str) -> None:
    print("champion against 2018:", big2.evaluate("champion", agent_2018, deals=25_000, seed=SEED))
    began = time.perf_counter()
    subprocess.run(
        [*BIG2, "eval", "champion", "--against", agent_2018, "--deals=10000"], check=True, capture_output=True
    )
    print(f"big2 eval of 10,000 deals, start-up included: {time.perf_counter() - began:.1f} s")


def table(agent_2018: str) -> None:
    agents = ["random", "greedy", "heuristic", agent_2018, "champion"]
    subprocess.run([*BIG2, "eval", *agents, "--deals=2000", f"--seed={SEED}"], check=True)


def presets(_agent_2018: str) -> None:
    opponents = {"heuristic": "heuristic", "the classic champion": champion_file(PRESETS["classic"])}
    for rules in [name for name in PRESETS if name != "classic"]:
        for name, opponent in opponents.items():
            print(
                f"{rules}, against {name}:",
                big2.evaluate("champion", opponent, deals=4000, seed=SEED, rules=rules),
            )


def main() -> None:
    parts = {part.__name__: part for part in (headline, table, presets)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", help="the path of the 2018 weights")
    parser.add_argument("--only", choices=parts, help="default: all three")
    options = parser.parse_args()
    for name in [options.only] if options.only else parts:
        parts[name](f"2018:{options.weights}")


if __name__ == "__main__":
    main()
