"""Config files: a run's settings as TOML."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomli_w

from big2.errors import Big2Error, unknown
from big2.plumbing.files import read_toml
from big2.plumbing.formats import Format

from ..reporting.console import warn
from ..settings import Settings, check, merge
from .paths import CONFIG
from .stored_settings import SETTINGS_UPGRADES
from .user_code import require_named_programs

FORMAT = Format("config file", SETTINGS_UPGRADES)


def config_text(settings: Settings, without: Iterable[str] = ()) -> str:
    values = settings.model_dump(exclude_none=True, exclude=set(without))
    return tomli_w.dumps(
        {"version": FORMAT.version, **values, "rules": preset_or_table(settings.rules_table)}
    )


def preset_or_table(rules: dict[str, Any]) -> Any:
    return rules["base"] if len(rules) == 1 else rules


def read_config(path: Path) -> dict[str, Any]:
    """The settings that a TOML file names. One without a version is read as today's."""
    table = read_toml(path, "config file")
    if not table:
        warn(f"the config file {path} sets nothing")
    try:
        values = _by_setting_name(table)
        version = values.pop("version", FORMAT.version)
        values = FORMAT.upgrade(values, version)  # first: a newer file has settings that we do not know
        for name, value in values.items():
            if name not in Settings.model_fields:
                raise Big2Error(unknown("setting", name, Settings.model_fields, listed=False))
            # Pydantic would take true for 1.
            if isinstance(value, bool) and Settings.model_fields[name].annotation is not bool:
                raise Big2Error(f"{name} cannot be {str(value).lower()}")
            if value == "":
                raise Big2Error(f"{name} is empty: give it a value, or leave its line out")
        if isinstance(rules := values.get("rules"), str) and (path.parent / rules).is_file():
            values["rules"] = str(path.parent / rules)
        return check(values)
    except Big2Error as error:
        raise Big2Error(f"{path}: {error}") from None


def over_config(named: dict[str, Any], path: Path | None) -> dict[str, Any]:
    """The settings that the user names, and the rest from a config file if there is one."""
    config = read_config(path) if path else {}
    require_named_programs(config, named, f"the config file {path}")
    return merge(config, named)


def _by_setting_name(table: dict[str, Any]) -> dict[str, Any]:
    """A name may be written as its flag is, with hyphens, and in either case."""
    values: dict[str, Any] = {}
    for key, value in table.items():
        name = key.strip().lower().replace("-", "_")
        if name in values:
            raise Big2Error(f"{name} is set twice")
        values[name] = value
    return values


def stored_config(run: Path | None) -> dict[str, Any]:
    """The settings in a run folder, if there is one yet."""
    return read_config(run / CONFIG) if run and (run / CONFIG).is_file() else {}
