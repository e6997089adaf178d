"""Strength against core-hours: each agent plays release 2's champion, and its history gives its cost.

The results are added to curve.csv, since a long run outlasts its snapshots. The picture has all of them.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from strength import RELEASE_2

import big2
from big2.agents.names import agent_file
from big2.agents.networks.agent_file import read_agent

RESULTS = Path(__file__).with_suffix(".csv")
SEED = 501  # a run may be steered by these deals, so they are not those of strength.py
KINDS = {
    "snapshot": ("snapshots of the champion's run", ".-"),
    "finished": ("agents whose learning rate has fallen", "o"),
}


def measure(agent: Path, kind: str, deals: int) -> None:
    weights, description = read_agent(agent_file(agent))
    result = big2.evaluate(agent, RELEASE_2, deals=deals, seed=SEED)
    print(f"{agent}: {result}", flush=True)
    row = {
        "kind": kind,
        "weights": sum(weight.numel() for weight in weights.values()),
        "games_trained": sum(stage.games for stage in description.history),
        "core_hours": round(sum(stage.core_hours for stage in description.history), 2),
        "games_measured": result.games,
        "score": round(result.score, 3),
        "ci95": round(result.ci95, 3),
    }
    with RESULTS.open("a", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, row, lineterminator="\n")
        if not file.tell():
            writer.writeheader()
        writer.writerow(row)


def draw(picture: Path) -> None:
    rows = np.genfromtxt(RESULTS, dtype=None, delimiter=",", names=True, encoding="utf-8", ndmin=1)
    rows.sort(order="core_hours")
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for kind, (label, style) in KINDS.items():
        points = rows[rows["kind"] == kind]
        axes.errorbar(points["core_hours"], points["score"], points["ci95"], fmt=style, label=label)
    axes.set(xlabel="core-hours of training", ylabel=f"points a game against {RELEASE_2}")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(picture, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", type=Path, help="run folders or agent files to add")
    parser.add_argument("--kind", choices=KINDS, default="snapshot", help="default: %(default)s")
    parser.add_argument("--deals", type=int, default=25_000, help="for each agent (default: %(default)s)")
    parser.add_argument("--picture", type=Path, help="draw all the results to this file")
    options = parser.parse_args()
    for agent in options.agents:
        measure(agent, options.kind, options.deals)
    if options.picture:
        draw(options.picture)


if __name__ == "__main__":
    main()
