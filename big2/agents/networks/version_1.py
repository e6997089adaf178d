"""What files of version 1 mean but do not say. These values are fixed, whatever today's defaults are."""

import shlex
from typing import Any

from big2.rules import load_rules

# For each field that `Architecture` has gained since, the value that version 1's networks have.
ARCHITECTURE_OF_VERSION_1: dict[str, Any] = {"observation": "compact"}


def describe_checkpoint(state: dict[str, Any]) -> dict[str, Any]:
    """The description of the agent in a checkpoint of version 1, which stores only settings and progress."""
    settings, progress = state["settings"], state["progress"]
    rules = settings["rules"] if isinstance(settings["rules"], dict) else {"base": settings["rules"]}
    words = ["big2", "train"]
    for name, value in (settings | {"rules": rules["base"] if len(rules) == 1 else "run-rules.toml"}).items():
        if values := value if isinstance(value, list) else [value]:
            words += ["--" + name.replace("_", "-"), *map(str, values)]
    hours = progress["core_seconds"] / 3600
    stage = {"command": shlex.join(words), "games": progress["games"], "core_hours": hours}
    shape = ("state_width", "state_layers", "move_width", "move_layers", "activation")
    return {
        "version": 1,
        "rules": rules,
        "architecture": {name: settings[name] for name in shape},
        "points_per_reward": {"cards": 10.0, "tiered": 15.0, "taiwan": 18.0}[load_rules(rules).scoring],
        "history": [*progress["earlier_stages"], stage],
    }
