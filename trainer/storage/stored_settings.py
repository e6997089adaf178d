"""Settings as checkpoints, incident reports and config files store them.

A file stores every setting, so a changed default never reaches it. A setting that is added later is
missing from older files: the upgrade step gives it the value that behaves as those files' runs did.
"""

import re
from typing import Any

from big2.agents.networks.version_1 import ARCHITECTURE_OF_VERSION_1

# For each setting added since version 1, apart from the architecture's, the value that version 1 implies.
# A setting whose default is None, meaning "off", needs no entry.
SETTINGS_OF_VERSION_1: dict[str, Any] = {"random_rules": 0.0, "learn_share": 1.0, "adam_share": 0.1}


def settings_to_version_2(settings: dict[str, Any]) -> dict[str, Any]:
    settings = ARCHITECTURE_OF_VERSION_1 | SETTINGS_OF_VERSION_1 | settings
    if isinstance(typed := settings.get("opponents"), list):  # version 1 knew `self` only as a folder
        settings["opponents"] = [f"./{name}" if re.match(r"self\b", str(name)) else name for name in typed]
    return settings


def state_to_version_2(state: dict[str, Any]) -> dict[str, Any]:
    """For the `state.json` of a checkpoint or an incident report."""
    return state | {"settings": settings_to_version_2(state["settings"])}
