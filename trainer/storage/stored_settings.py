"""Settings as checkpoints, incident reports and config files store them.

A file stores every setting, so a changed default never reaches it. A setting that is added later is
missing from older files: the upgrade step gives it the value that behaves as those files' runs did.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from big2.agents.networks.version_1 import ARCHITECTURE_OF_VERSION_1

_Step: TypeAlias = Callable[[dict[str, Any]], dict[str, Any]]
# For each setting that version 2 added, apart from the architecture's, the value that version 1 implies.
# A setting whose default is None, meaning "off", needs no entry.
SETTINGS_OF_VERSION_1: dict[str, Any] = {"random_rules": 0.0, "learn_share": 1.0, "adam_share": 0.1}


def settings_to_version_2(settings: dict[str, Any]) -> dict[str, Any]:
    settings = ARCHITECTURE_OF_VERSION_1 | SETTINGS_OF_VERSION_1 | settings
    if isinstance(typed := settings.get("opponents"), list):  # version 1 knew `self` only as a folder
        settings["opponents"] = [f"./{name}" if re.match(r"self\b", str(name)) else name for name in typed]
    return settings


def settings_to_version_3(settings: dict[str, Any]) -> dict[str, Any]:
    return {"decay_share": 1.0, "grow_batch_after": 0} | settings


def _in_state(step: _Step, state: dict[str, Any]) -> dict[str, Any]:
    return state | {"settings": step(state["settings"])}


# A further step here is a new version of all three files.
SETTINGS_UPGRADES: list[_Step] = [settings_to_version_2, settings_to_version_3]
# For the `state.json` of a checkpoint or an incident report.
STATE_UPGRADES: list[_Step] = [partial(_in_state, step) for step in SETTINGS_UPGRADES]
