"""The part of `big2 eval` that sums up runs which differ only in their seed."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from big2.agents.names import RUN_AGENT, file_of, with_path
from big2.arena.comparisons import Estimate, difference_of_means, mean_of
from big2.commands.experiments import group_seeds
from big2.commands.matches import Side
from big2.errors import Big2Error
from big2.plumbing.files import read_toml


class Seeds(NamedTuple):
    """The agents of one experiment, by the seed of their runs."""

    label: str
    agents: dict[object, Side]

    def mean(self, scores: Mapping[Side, float]) -> tuple[float, float | None]:
        """A single seed gives no interval."""
        found = np.array([scores[agent] for agent in self.agents.values()])
        return float(found.mean()), mean_of(found).ci95 if len(found) > 1 else None

    def minus(self, other: "Seeds", scores: Mapping[Side, float]) -> Estimate | None:
        """Seed by seed if both have the same seeds, since those gave them the same first weights."""
        if min(len(self.agents), len(other.agents)) < 2:
            return None
        if self.agents.keys() == other.agents.keys():
            return mean_of(
                np.array([scores[one] - scores[other.agents[seed]] for seed, one in self.agents.items()])
            )
        first, second = (np.array([scores[one] for one in side.agents.values()]) for side in (self, other))
        return difference_of_means(first, second)


def experiments_among(agents: Iterable[Side]) -> list[Seeds]:
    """Of the agents that come from runs; none unless some experiment has several seeds."""
    runs = {agent: settings for agent in agents if (settings := _settings_of(agent.names[0]))}
    groups = group_seeds(runs)
    if len(groups) == len(runs):
        return []
    return [Seeds(label, {runs[one].get("seed"): one for one in group}) for label, group in groups.items()]


def _settings_of(name: str) -> dict[str, Any]:
    """Those of the agent's run, if it has one. `agent` says which of its files this is, and how it plays."""
    file = file_of(name)
    for run in file.parents[:2] if file else ():
        if file and (run / RUN_AGENT).exists():
            try:
                settings = read_toml(run / "config.toml", "config file")
            except Big2Error:
                return {}
            within = Path("RUN", file.relative_to(run)).as_posix().removesuffix(f"/{RUN_AGENT}")
            return settings | {
                "agent": with_path(name.replace(settings.get("network", "@") + "@", ""), within)
            }
    return {}
