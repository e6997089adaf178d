"""Strength against core-hours: each agent plays release 2's champion, and its history gives its cost."""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter
from strength import RELEASE_2, SEED

import big2
from big2.agents.names import agent_file
from big2.agents.networks.agent_file import read_agent


def measure(agent: Path, deals: int) -> tuple[float, float, float]:
    hours = sum(stage.core_hours for stage in read_agent(agent_file(agent))[1].history)
    result = big2.evaluate(agent, RELEASE_2, deals=deals, seed=SEED)
    print(f"{agent}, {hours:.2f} core-hours: {result}", flush=True)
    return hours, result.score, result.ci95


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the picture")
    parser.add_argument("--finished", nargs="+", type=Path, default=[], help="agents whose rate has fallen")
    parser.add_argument("--snapshots", nargs="+", type=Path, default=[], help="those of one long run")
    parser.add_argument("--deals", type=int, default=25_000, help="for each agent (default: %(default)s)")
    options = parser.parse_args()
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for label, agents, style in (
        ("snapshots of the champion's run", options.snapshots, ".-"),
        ("finished agents", options.finished, "o"),
    ):
        if agents:
            points = sorted(measure(agent, options.deals) for agent in agents)
            axes.errorbar(*np.array(points).T, fmt=style, label=label)
    axes.set(xscale="log", xlabel="core-hours of training", ylabel=f"points a game against {RELEASE_2}")
    axes.xaxis.set_major_formatter(FormatStrFormatter("%g"))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(options.output, dpi=100)


if __name__ == "__main__":
    main()
