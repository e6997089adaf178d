"""A stored file may name a user's network, loss or program, but only the user can have it run."""

from collections.abc import Mapping
from typing import Any

from big2.agents.names import starts_program
from big2.errors import Big2Error
from big2.plumbing.shell import command_line

from ..settings import flag_of, words_for

_CODE_SETTINGS = ("network", "loss")


def code_flags(settings: Mapping[str, Any]) -> list[str]:
    """The flags that name the user's code in these settings."""
    return [word for name in _CODE_SETTINGS if settings.get(name) for word in (flag_of(name), settings[name])]


def program_flags(settings: Mapping[str, Any]) -> list[str]:
    """The flags that give those of these settings which name a program."""
    flags = []
    for setting, names in (
        ("opponents", list(settings.get("opponents") or ())),
        ("eval_opponent", [settings.get("eval_opponent", "")]),
    ):
        if any(map(starts_program, names)):
            flags += words_for(setting, settings[setting])
    return flags


def require_named_programs(stored: Mapping[str, Any], given: Mapping[str, Any], owner: str) -> None:
    """Refuse to go on unless `given` replaces each setting in which `stored` names a program."""
    if flags := program_flags({name: value for name, value in stored.items() if name not in given}):
        raise Big2Error(
            f"{owner} has a program among its opponents, and big2 starts no program that only a file names. "
            f"If you trust it, add {command_line(*flags)}, or in Python pass the same as keywords"
        )


def is_importable(code: str | None) -> bool:
    """A class from a script or a notebook cell has a name that no other process can import."""
    return code is None or not (code.startswith("python:__main__:") or "<" in code)


def require_named_code(stored: Mapping[str, Any], given: Mapping[str, Any], owner: str) -> None:
    """Refuse to go on unless `given` supplies each piece of code that `stored` names."""
    missing = {name: stored[name] for name in _CODE_SETTINGS if stored.get(name) and not given.get(name)}
    if missing:
        raise Big2Error(
            f"{owner} uses a {' and a '.join(missing)} of your own, and big2 imports no code that only a "
            f"file names. Add {command_line(*code_flags(missing))}, or in Python pass "
            + " and ".join(f"{name}=" for name in missing)
        )
