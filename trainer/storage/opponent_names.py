"""Opponents are named relative to the current folder, but a run must resume from any."""

import functools
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from big2.agents.names import AgentName, Kind, absolute_name, parse_name

from ..reporting.console import tell


def rename_opponents(values: Mapping[str, Any], rename: Callable[[str], str]) -> dict[str, Any]:
    renamed = dict(values)
    if "opponents" in values:
        renamed["opponents"] = [rename(name) for name in values["opponents"]]
    if "eval_opponent" in values:
        renamed["eval_opponent"] = rename(values["eval_opponent"])
    return renamed


def finder(run: Path, typed_in: Sequence[str]) -> Callable[[str], str]:
    """A function from a name that `run` has stored to that opponent's absolute name today.

    A whole project may have moved since, and version 1 stored paths as they were typed. So a path that
    leads nowhere is tried in its relative form, from the current folder and from those above the run.
    """

    @functools.cache
    def find(name: str) -> str:
        text = _innermost(name).path
        if not text or (path := Path(text).expanduser()).exists():
            return absolute_name(name)
        forms = [path, *(path.relative_to(folder) for folder in typed_in if path.is_relative_to(folder))]
        places = (base / form for base in (Path.cwd(), *run.resolve().parents) for form in forms)
        if found := next(filter(Path.exists, places), None):
            tell(f"The opponent {path} is now taken from {found}")
            return str(found).join(name.rsplit(text, 1))
        return name

    return find


def depends_on_folder(name: str) -> bool:
    """Whether an opponent is a file or a user's code, and not built in."""
    parsed = _innermost(name)
    return bool(parsed.path or parsed.code)


def find_bots_in(folders: Sequence[str]) -> None:
    """Let `python:MODULE:NAME` find modules in these folders too, after the current one."""
    if folders:
        sys.path.extend(folder for folder in (str(Path.cwd()), *folders) if folder not in sys.path)


def _innermost(name: str) -> AgentName:
    parsed = parse_name(name)
    return parse_name(parsed.argument) if parsed.kind is Kind.SEARCH else parsed
