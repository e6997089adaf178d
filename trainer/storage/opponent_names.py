"""Opponents are named relative to the current folder, but a run must resume from any."""

import functools
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from big2.agents.names import SELF, absolute_name, innermost, path_in, with_path
from big2.agents.population import add_up

from ..reporting.console import tell
from .paths import SNAPSHOTS

# A run stores its own snapshots under this name, so that a copy of it or of its config meets its own.
OWN_SNAPSHOTS = f"{SELF}/{SNAPSHOTS}"
_WITHIN_OWN = re.compile(rf"{SELF}[/\\]{SNAPSHOTS}(?:[/\\]|$)")


def is_own_snapshot(name: str) -> bool:
    """Whether a stored name is that of the run's own snapshots, or of one of them."""
    return bool(_WITHIN_OWN.match(path_in(name)))


def rename_opponents(
    values: Mapping[str, Any], locate: Callable[[str], str], run: Path | None
) -> dict[str, Any]:
    """The settings with these names as `run` stores them. `locate` gives a name's absolute form."""
    renamed = dict(values)
    if values.get("opponents"):
        renamed["opponents"] = rename(values["opponents"], lambda name: stored_name(name, run, locate))
    if "eval_opponent" in values:
        renamed["eval_opponent"] = locate(values["eval_opponent"])
    return renamed


def rename(population: Any, new_name: Callable[[str], str]) -> Any:
    """Of a list of names, or of a dict of their weights."""
    if isinstance(population, Mapping):
        return add_up((new_name(name), weight) for name, weight in population.items())
    return [new_name(name) for name in population]


def stored_name(name: str, run: Path | None, locate: Callable[[str], str] = absolute_name) -> str:
    if name in (SELF, f"sample:{SELF}"):  # the learner always samples
        return SELF
    if is_own_snapshot(name):
        return name
    name = locate(name)
    if run and (text := path_in(name)) and (path := Path(text).resolve()).is_relative_to(snapshots_of(run)):
        return with_path(name, Path(OWN_SNAPSHOTS, path.relative_to(snapshots_of(run))).as_posix())
    return name


def real_name(stored: str, run: Path) -> str:
    """The name by which a stored opponent can be loaded."""
    if not is_own_snapshot(stored):
        return stored
    return with_path(stored, str(snapshots_of(run) / _WITHIN_OWN.sub("", path_in(stored), count=1)))


def snapshots_of(run: Path) -> Path:
    return run.resolve() / SNAPSHOTS


def finder(run: Path, typed_in: Sequence[str]) -> Callable[[str], str]:
    """A function from a name that `run` has stored to that opponent's absolute name today.

    A whole project may have moved since, and version 1 stored paths as they were typed. So a path that
    leads nowhere is tried in its relative form, from the current folder and from those above the run.
    """

    @functools.cache
    def find(name: str) -> str:
        text = path_in(name)
        if not text or (path := Path(text).expanduser()).exists():
            return absolute_name(name)
        forms = [path, *(path.relative_to(folder) for folder in typed_in if path.is_relative_to(folder))]
        places = (base / form for base in (Path.cwd(), *run.resolve().parents) for form in forms)
        if found := next(filter(Path.exists, places), None):
            tell(f"The opponent {path} is now taken from {found}")
            return with_path(name, str(found))
        return name

    return find


def depends_on_folder(name: str) -> bool:
    """Whether an opponent is a file or a user's code, and not built in."""
    parsed = innermost(name)
    return bool(parsed.path or parsed.code) and name != SELF and not is_own_snapshot(name)


def find_bots_in(folders: Sequence[str]) -> None:
    """Let `python:MODULE:NAME` find modules in these folders too, after the current one."""
    if folders:
        sys.path.extend(folder for folder in (str(Path.cwd()), *folders) if folder not in sys.path)
