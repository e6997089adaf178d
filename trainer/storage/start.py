"""The checkpoint that training starts from: a run's newest, or a new run's first."""

from collections.abc import Mapping
from typing import Any

import torch

from big2.agents.champion import champion_file
from big2.agents.loading import NAMES, agent_file
from big2.agents.networks.agent_file import load_network
from big2.agents.networks.architecture import Architecture
from big2.engine.deals import check_seed
from big2.errors import Big2Error
from big2.rules import load_rules

from ..learning.learner import Learner
from ..settings import DEFAULT_MINUTES, Settings, merge
from .checkpoint import Checkpoint, Progress
from .folder import RunFolder

_FIXED = ("rules", "seed", "init", *Architecture.model_fields)
# The usual first steps would undo much of what an agent already knows.
_WARM_START: dict[str, Any] = {"learning_rate": 0.003, "entropy_start": 0.1}


def starting_point(folder: RunFolder, given: Mapping[str, Any], workers: int) -> Checkpoint:
    """`given` are the settings from the command line, which win over those in the folder."""
    saved = folder.newest_checkpoint()
    base = saved.settings.model_dump(exclude_none=True) if saved else {"minutes": DEFAULT_MINUTES}
    values = merge(base, folder.stored_settings(), given, {"workers": workers})
    return _resume(saved, Settings(**values)) if saved else _new_run(values)


def _resume(saved: Checkpoint, settings: Settings) -> Checkpoint:
    for name in _FIXED:
        attribute = "game_rules" if name == "rules" else name
        was, now = getattr(saved.settings, attribute), getattr(settings, attribute)
        if was != now:
            raise Big2Error(
                f"this run cannot be resumed with {name} = {now}: its checkpoint has {name} = {was}. "
                "A new run can start from its agent, with --init"
            )
    progress = saved.progress
    if (settings.eval_opponent, settings.eval_deals) != (
        saved.settings.eval_opponent,
        saved.settings.eval_deals,
    ):
        progress = progress.model_copy(update={"best_score": None})  # it was measured on another scale
    return Checkpoint(settings, progress, saved.tensors)


def _new_run(values: dict[str, Any]) -> Checkpoint:
    values["seed"] = check_seed(values.get("seed"))
    if "init" not in values:
        settings = Settings(**values)
        return Checkpoint(settings, Progress(), Learner(settings, torch.device("cpu")).snapshot())

    name = values["init"]
    if name != "champion" and (name in NAMES or name.startswith(("2018:", "python:"))):
        raise Big2Error(
            f"init must be champion, a run folder or a .safetensors file: {name} is not our network"
        )
    path = (
        champion_file(load_rules(values.get("rules", "classic"))) if name == "champion" else agent_file(name)
    )
    network, description = load_network(path)
    for setting, value in description.architecture:
        if values.setdefault(setting, value) != value:
            raise Big2Error(
                f"{setting} is {values[setting]}, but the agent to start from has {setting} = {value}"
            )
    values.setdefault("rules", description.rules)
    settings = Settings(**(_WARM_START | values))
    learner = Learner(settings, torch.device("cpu"))
    learner.network.load_state_dict(network.state_dict())
    return Checkpoint(settings, Progress(earlier_stages=description.history), learner.snapshot())
