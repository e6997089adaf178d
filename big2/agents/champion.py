"""The shipped agents: `champion`, for whichever rules are in force, and each network by its own name."""

import copy
import dataclasses
import functools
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
from big2.plumbing.files import package_file
from big2.plumbing.notices import tell_once
from big2.rules import PRESETS, Rules

_GENERAL = "general"  # reads the switches, and was trained over random rules
# These never change. Release 1 stands for its classic network, and release 2 for all of its own.
RELEASE_1, RELEASE_2 = "release-1", "release-2"
_NAMES = (*PRESETS, _GENERAL, RELEASE_1, RELEASE_2)


def champion_file(rules: Rules, name: str = "") -> Path:
    """The network that `champion`, or `champion:NAME`, plays with under these rules."""
    if name and name not in _NAMES:
        raise AgentError(unknown("champion", name, _NAMES))
    stem = f"{name}-{_network_for(rules)}" if name == RELEASE_2 else name or _network_for(rules)
    return package_file("big2.checkpoints", f"{stem}.safetensors")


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
        trained = "classic" if name == RELEASE_1 else name
        if trained not in (_GENERAL, _network_for(rules)):
            tell_once(
                f"{self.name} was trained for the rules '{trained}', and plays '{rules}' less well. "
                "`champion` picks the network that suits the rules"
            )


class Champion(BatchAgent):
    """Loads each network when its rules first come up."""

    def __init__(self, release: str = "", *, sample: bool = False, seed: int | None = None) -> None:
        self.name = f"champion:{release}" if release else "champion"
        self._release, self._sample, self._seed = release, sample, seed
        self._generator: np.random.Generator | None = None
        self._fast = False
        self._agents: dict[Rules, NetworkAgent] = {}

    @property
    def deterministic(self) -> bool:
        return not self._sample

    def under(self, rules: Rules) -> NetworkAgent:
        if rules not in self._agents:
            path = champion_file(rules, self._release)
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


def load_champion(name: str, *, sample: bool = False, seed: int | None = None) -> NetworkAgent | Champion:
    """`champion`, or `champion:NAME`, which for most names is one network whatever the rules."""
    if name in ("", RELEASE_2):
        return Champion(name, sample=sample, seed=seed)
    return _FixedChampion.from_file(
        f"champion:{name}", champion_file(Rules(), name), sample=sample, seed=seed
    )
