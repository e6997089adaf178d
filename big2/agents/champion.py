"""The shipped agents: `champion`, for whichever rules are in force, and each network by its own name."""

import copy
import dataclasses
import functools
import importlib.resources
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from big2.agents.base import BatchAgent
from big2.agents.networks.agent import NetworkAgent
from big2.engine.jit import Ints
from big2.engine.rulebook import rulebook
from big2.engine.views import ViewBatch
from big2.errors import AgentError, unknown
from big2.game import View, batch_of_views
from big2.plumbing.notices import tell_once
from big2.rules import PRESETS, Rules

_GENERAL = "general"  # reads the switches, and was trained over random rules
_RELEASED = {"release-1": "classic"}  # these never change; each with the rules that it was trained for
_NAMES = (*PRESETS, _GENERAL, *_RELEASED)


def shipped_file(name: str) -> Path:
    if name not in _NAMES:
        raise AgentError(unknown("champion", name, _NAMES))
    return Path(str(importlib.resources.files("big2.checkpoints") / f"{name}.safetensors"))


def champion_file(rules: Rules) -> Path:
    return shipped_file(_network_for(rules))


@functools.cache
def _network_for(rules: Rules) -> str:
    """A preset's own network where a deal plays just as under that preset, and otherwise the general one."""
    book = rulebook(dataclasses.replace(rules, dragon=False)).tobytes()  # it has no suits and no next lead
    for name, preset in PRESETS.items():
        if book == rulebook(preset).tobytes():
            return name
    return _GENERAL


class _FixedChampion(NetworkAgent):
    def check_rules(self, rules: Rules) -> None:
        name = self.name.removeprefix("champion:")
        if name != _GENERAL and (trained := _RELEASED.get(name, name)) != _network_for(rules):
            tell_once(
                f"{self.name} was trained for the rules '{trained}', and plays '{rules}' less well. "
                "`champion` picks the network that suits the rules"
            )


def fixed_champion(name: str, *, sample: bool = False, seed: int | None = None) -> NetworkAgent:
    """`champion:NAME`: one shipped network, whatever the rules."""
    return _FixedChampion.from_file(f"champion:{name}", shipped_file(name), sample=sample, seed=seed)


class Champion(BatchAgent):
    """Loads each network when its rules first come up."""

    name = "champion"

    def __init__(self, *, sample: bool = False, seed: int | None = None) -> None:
        self._sample, self._seed = sample, seed
        self._generator: np.random.Generator | None = None
        self._fast = False
        self._agents: dict[Rules, NetworkAgent] = {}

    @property
    def deterministic(self) -> bool:
        return not self._sample

    def under(self, rules: Rules) -> NetworkAgent:
        if rules not in self._agents:
            path = champion_file(rules)
            self._agents[rules] = NetworkAgent.from_file(
                self.name, path, sample=self._sample, seed=self._seed
            )
            if self._generator:
                self._agents[rules].reseed(self._generator)
        return self._agents[rules].for_rollouts() if self._fast else self._agents[rules]

    def check_rules(self, rules: Rules) -> None:
        self.under(rules)

    def for_rollouts(self) -> "Champion":
        champion = copy.copy(self)
        champion._fast = True
        return champion

    def reseed(self, generator: np.random.Generator) -> None:
        self._generator = generator
        for agent in self._agents.values():
            agent.reseed(generator)

    def choose_batch(self, views: ViewBatch) -> Ints:
        return self.under(views.rules).choose_batch(views)

    def inspect(self, view: View | Iterable[View]) -> Any:
        """As `NetworkAgent.inspect`: an `Inspection` for a view, and a list of them for a list."""
        if isinstance(view, View):
            return self.under(view.rules).inspect(view)
        views = list(view) if isinstance(view, Iterable) else [view]
        return self.under(batch_of_views(views[:1]).rules).inspect(views) if views else []
