"""Config files: a run's settings as TOML."""

from pathlib import Path
from typing import Any

import tomli_w

from big2.errors import Big2Error, unknown
from big2.files import read_toml

from ..settings import Settings, check
from .paths import CONFIG

VERSION = 1


def config_text(settings: Settings) -> str:
    return tomli_w.dumps({"version": VERSION, **settings.model_dump(exclude_none=True)})


def read_config(path: Path) -> dict[str, Any]:
    """The settings that a TOML file names. A name may be written as its flag is, with hyphens."""
    table = read_toml(path, "config file")
    try:
        values: dict[str, Any] = {}
        for key, value in table.items():
            name = key.strip().lower().replace("-", "_")
            if name != "version" and name not in Settings.model_fields:
                raise Big2Error(unknown("setting", key, Settings.model_fields, listed=False))
            if name in values:
                raise Big2Error(f"{name} is set twice")
            if isinstance(value, bool):  # it would pass for 0 or 1
                raise Big2Error(f"{name} cannot be {str(value).lower()}")
            values[name] = value
        if (version := values.pop("version", VERSION)) != VERSION:
            raise Big2Error(f"this big2 reads config files of version {VERSION}, not {version!r:.80}")
        if isinstance(rules := values.get("rules"), str) and (path.parent / rules).is_file():
            values["rules"] = str(path.parent / rules)
        return check(values)
    except Big2Error as error:
        raise Big2Error(f"{path}: {error}") from None


def stored_config(run: Path | None) -> dict[str, Any]:
    """The settings in a run folder, if there is one yet."""
    return read_config(run / CONFIG) if run and (run / CONFIG).is_file() else {}
