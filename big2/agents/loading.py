"""Loading an agent from its name."""

import os
import pkgutil
from pathlib import Path
from typing import Any, TypeAlias

from big2.agents.adapter_2018 import Agent2018
from big2.agents.base import Agent, BatchAgent
from big2.agents.baselines import GreedyAgent, RandomAgent
from big2.agents.bots import import_named, load_bot
from big2.agents.heuristic import HeuristicAgent
from big2.agents.names import Kind, agent_file, ambiguity_notice, name_of_path, parse_name
from big2.errors import AgentError
from big2.plumbing.files import user_path
from big2.plumbing.notices import tell_once
from big2.rules import RulesLike, load_rules

AgentLike: TypeAlias = Agent | str | os.PathLike[str]
# These agents are built on the ones here, so their loaders are looked up when they are named, not imported.
_LOADERS_ABOVE = {
    Kind.SEARCH: "big2.analysis.search:load_search",
    Kind.LEVEL: "big2.analysis.levels:load_level",
}


def load_agent(
    agent: AgentLike,
    *,
    rules: RulesLike | None = None,
    sample: bool = False,
    seed: int | None = None,
    network: type[Any] | None = None,
) -> Agent:
    """An agent from its name, such as `heuristic`, `champion` or a run folder. docs/agents.md lists them all.

    An object that is already an agent is returned as it is. A network plays its likeliest move, or with
    `sample` draws one from its policy; `seed` makes an agent's draws repeatable. With `rules`, an agent that
    cannot play them is refused now rather than at its first move. `network` is your own class, for a run or
    a file that was trained with it.
    """
    if isinstance(agent, os.PathLike) and os.path.exists(agent):  # noqa: PTH110 (never raises)
        agent = name_of_path(Path(agent))  # Path("./champion") has lost its "./"
    name = os.fspath(agent) if isinstance(agent, str | os.PathLike) else None
    if network is not None and (name is None or parse_name(name).kind is not Kind.FILE):
        raise AgentError(f"network= goes with the path of a run or an agent file, not with {agent!r:.200}")
    if name is not None:
        agent = _load_by_name(name, sample, seed, network)
    elif isinstance(agent, type) or not isinstance(agent, Agent):
        raise AgentError(f"{agent!r:.200} is neither an agent's name nor an object with choose(view)")
    if rules is not None and isinstance(agent, BatchAgent):
        agent.check_rules(load_rules(rules))
    return agent


def _load_by_name(name: str, sample: bool, seed: int | None, network: type[Any] | None) -> Agent:
    parsed = parse_name(name)
    if notice := ambiguity_notice(name):
        tell_once(notice)
    if parsed.kind is Kind.BASELINE:
        return {"random": RandomAgent(seed), "greedy": GreedyAgent(), "heuristic": HeuristicAgent()}[name]
    if parsed.kind is Kind.NETWORK_2018:
        return Agent2018(name, user_path(parsed.path), sample=sample, seed=seed)
    if parsed.kind is Kind.BOT:
        return load_bot(name)
    # Only the agents below need torch, which takes seconds to import.
    if parsed.kind in _LOADERS_ABOVE:
        loaded: Agent = pkgutil.resolve_name(_LOADERS_ABOVE[parsed.kind])(name, seed)
        return loaded
    if parsed.kind is Kind.CHAMPION:
        from big2.agents.champion import Champion, fixed_champion

        if parsed.argument:
            return fixed_champion(parsed.argument, sample=sample, seed=seed)
        return Champion(sample=sample, seed=seed)
    path = agent_file(parsed.path)
    from big2.agents.networks.agent import NetworkAgent

    network = import_named(parsed.code) if parsed.code else network
    return NetworkAgent.from_file(name, path, sample=sample, seed=seed, network=network)
