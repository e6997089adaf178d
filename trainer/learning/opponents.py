"""The population that a run trains against, if any. It may change from one update to the next."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from big2.agents.base import Agent, BatchAgent
from big2.agents.names import SELF, innermost, name_of_path, path_in, relative_name, starts_program, with_path
from big2.agents.networks.building import NetworkClass
from big2.agents.networks.conventions import points_per_reward
from big2.agents.population import agent_files, members_of, weights_of
from big2.errors import AgentError

from ..ranks.group import Ranks
from ..reporting.console import warn
from ..settings import Settings
from ..storage.checkpoint import Progress
from ..storage.opponent_names import is_own_snapshot, real_name, rename, snapshots_of, stored_name
from ..storage.paths import SNAPSHOT, SNAPSHOTS
from .cast import Cast, draw_some, scores_against
from .watched import load_watched

_MOST_KEPT = 128  # agents in memory, besides those that the settings name


class Opponents:
    """`network` is the user's class, which the run's own snapshots need."""

    def __init__(self, settings: Settings, device: torch.device, network: NetworkClass | None = None) -> None:
        self.run = Path()  # the run folder, which a new run gets only when all its input has proved good
        self._settings, self._device, self._network = settings, device, network
        self._kept = functools.lru_cache(_MOST_KEPT)(self._load)
        self._unusable: set[str] = set()
        self._named: dict[str, Agent] = {}  # loaded once, so one that is still training does not change
        for name in settings.opponents:
            if name != SELF and not is_own_snapshot(name) and not self._check_folder(name):
                self._named[name] = self._kept(name)

    def for_warm_up(self, random: np.random.Generator) -> Cast | None:
        return self._cast(dict.fromkeys(self._named, 1.0), random) if self._named else None

    def for_update(self, progress: Progress, ranks: Ranks, random: np.random.Generator) -> Cast | None:
        if not self._settings.opponents:
            return None
        # As the leader finds the folders, so that no rank looks while a snapshot is being written.
        members = ranks.share(self._members(progress) if ranks.leader else {})
        return self._cast(draw_some(members, random), random)

    def scores(self, cast: Cast, ranks: Ranks) -> dict[str, dict[str, Any]]:
        scores = scores_against(ranks.gather(cast.totals), points_per_reward(self._settings.game_rules))
        return {relative_name(name): figures for name, figures in scores.items()}

    def shown(self, progress: Progress) -> dict[str, float]:
        """The weights in force, under the names that the metrics use."""
        return {relative_name(name): weight for name, weight in self._weights(progress).items()}

    def stored(self, given: Any, progress: Progress) -> dict[str, float]:
        """What `on_update` gave, as a checkpoint holds it. A new name that cannot be loaded is refused."""
        weights: dict[str, float] = rename(weights_of(given), lambda name: stored_name(name, self.run))
        known = {SELF, *self._weights(progress)}
        for name in (real_name(name, self.run) for name in weights):
            if name not in known and not self._is_own_folder(name) and not self._check_folder(name):
                self._agent(name)
        return weights

    def _weights(self, progress: Progress) -> dict[str, float]:
        weights = progress.opponents or weights_of(self._settings.opponents)
        return {real_name(name, self.run): weight for name, weight in weights.items()}

    def _members(self, progress: Progress) -> dict[str, float]:
        def files_of(name: str) -> list[Path] | None:
            if not self._is_own_folder(name):
                return agent_files(name)
            snapshots = SNAPSHOT.files_in(snapshots_of(self.run))  # a crash can leave those of lost updates
            return [file for update, file in snapshots.items() if update <= progress.update]

        return members_of(self._weights(progress), files_of)

    def _cast(self, weights: Mapping[str, float], random: np.random.Generator) -> Cast:
        agents = {}
        for name in filter(SELF.__ne__, weights):
            try:
                agents[name] = self._agent(name), weights[name]
            except AgentError as error:  # a file that is deleted, or half copied, must not end a long run
                if name not in self._unusable:
                    warn(f"{error}. That opponent is left out until it can be loaded")
                self._unusable.add(name)
        own = weights.get(SELF, 0.0) if agents else 1.0
        cast = Cast(agents, own, by_table=self._settings.draw_by == "table")
        cast.pool.members.draw_from(random)  # so that no random state need outlast a resume
        return cast

    def _agent(self, name: str) -> Agent:
        return self._named[name] if name in self._named else self._kept(name)

    def _load(self, name: str) -> Agent:
        if _code_of(name) not in {
            "",
            *map(_code_of, self._settings.opponents),
        }:  # a checkpoint must start none
            raise AgentError(
                f"{name} runs code, so the setting opponents must name it, if only with the weight 0"
            )
        is_own = Path(path_in(name)).parent == snapshots_of(self.run)
        agent = load_watched(name, self._settings.game_rules, self._device, self._network if is_own else None)
        if isinstance(agent, BatchAgent) and self._settings.precision != "float32":
            return agent.for_rollouts()  # as the learner plays
        return agent

    def _is_own_folder(self, name: str) -> bool:
        return Path(path_in(name)) == snapshots_of(self.run)

    def _check_folder(self, name: str) -> bool:
        """Whether `name` is a folder of agents. Its first is tried now, and the rest when drawn."""
        if (files := agent_files(name)) is None:
            return False
        folder = Path(path_in(name))
        if files:
            self._kept(with_path(name, name_of_path(files[0])))
        elif folder.name == SNAPSHOTS or not any(folder.iterdir()):
            warn(f"{folder} holds no agent file yet, so the other opponents share its weight")
        else:
            raise AgentError(f"the folder {folder} is not a run, and holds no agent files")
        return True


def _code_of(name: str) -> str:
    return name if starts_program(name) else innermost(name).code
