"""A population as users give it: agents and folders of agents, with weights. It loads no agent."""

import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any, TypeVar

from big2.agents.names import RUN_AGENT, SELF, absolute_name, name_given, name_of_path, path_in, with_path
from big2.errors import Big2Error
from big2.plumbing.files import user_path

Member = TypeVar("Member")


def add_up(weighted: Iterable[tuple[Member, Any]]) -> dict[Member, float]:
    """The weights, checked. A member that comes twice has the sum of both."""
    weights: dict[Member, float] = {}
    for member, weight in weighted:
        if isinstance(weight, bool) or not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
            raise Big2Error(f"the weight of {member!s:.200} must be a number from 0 up, not {weight!r:.80}")
        weights[member] = weights.get(member, 0.0) + float(weight)
    if not 0 < sum(weights.values()) < math.inf:
        raise Big2Error("the opponents' weights must add up to a number above 0")
    return weights


def weights_of(population: Mapping[Member, Any] | Iterable[Member]) -> dict[Member, float]:
    """In a list, each has the weight 1."""
    return add_up(population.items() if isinstance(population, Mapping) else ((one, 1) for one in population))


def is_self(member: object) -> bool:
    return isinstance(member, str) and member == SELF


def agent_files(name: str) -> list[Path] | None:
    """The agent files in the folder that `name` points to. None for a run, and for all that is no folder."""
    if (
        not (text := path_in(name))
        or not (folder := user_path(text)).is_dir()
        or (folder / RUN_AGENT).exists()
    ):
        return None
    return sorted(folder.glob("[!.]*.safetensors"))


def as_population(against: object) -> dict[Any, float] | None:
    """The weights, if `against` is a dict of them or a folder of agent files."""
    if isinstance(against, Mapping) and not hasattr(against, "choose"):
        return weights_of(against)
    return {against: 1.0} if (name := name_given(against)) and agent_files(name) else None


def members_of(
    weights: Mapping[Any, float], files_of: Callable[[str], list[Path] | None] = agent_files
) -> dict[Any, float]:
    """Each agent's weight, if above 0. A folder's is shared by its files that have none of their own."""
    names = {member: None if is_self(member) else name_given(member) for member in weights}
    named = {absolute_name(name) for name in names.values() if name}
    members: dict[Any, float] = {}
    for member, weight in weights.items():
        sharing = [member]
        if (name := names[member]) and (files := files_of(name)) is not None:
            in_folder = (with_path(name, name_of_path(file)) for file in files)
            sharing = [one for one in in_folder if absolute_name(one) not in named]
        for one in sharing if weight else ():
            members[one] = members.get(one, 0.0) + weight / len(sharing)
    return members
