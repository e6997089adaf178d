"""Agents by name."""

import os
from pathlib import Path
from typing import TypeAlias

from big2.agents.adapter_2018 import Agent2018
from big2.agents.base import Agent, BatchAgent
from big2.agents.baselines import GreedyAgent, RandomAgent
from big2.agents.bots import load_bot
from big2.agents.heuristic import HeuristicAgent
from big2.errors import AgentError, unknown
from big2.files import user_path
from big2.rules import RulesLike, load_rules

AgentLike: TypeAlias = Agent | str | os.PathLike[str]
NAMES = ("random", "greedy", "heuristic", "champion")
RUN_AGENT = "agent.safetensors"


def load_agent(
    agent: AgentLike, *, rules: RulesLike | None = None, sample: bool = False, seed: int | None = None
) -> Agent:
    """An agent from its name; an agent itself is returned as it is.

    The names are `random`, `greedy`, `heuristic`, `champion`, a run folder, a `.safetensors` file,
    `2018:PATH` and `python:module:name`. A network plays its likeliest move unless `sample` is set.
    With `rules`, an agent that cannot play them is refused now rather than at its first move.
    """
    if isinstance(agent, str | os.PathLike):
        agent = _load_by_name(os.fspath(agent), sample, seed)
    elif isinstance(agent, type) or not isinstance(agent, Agent):
        raise AgentError(f"{agent!r:.200} is neither an agent's name nor an object with choose(view)")
    if rules is not None and isinstance(agent, BatchAgent):
        agent.check_rules(load_rules(rules))
    return agent


def agent_file(name: str) -> Path:
    """The file of an agent that is named by a path."""
    if not name:
        raise AgentError("an agent's name cannot be empty")
    path = user_path(name)
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        if not (path / RUN_AGENT).exists():
            raise AgentError(f"the folder {path} is not a run: it has no {RUN_AGENT}")
        return path / RUN_AGENT
    if path.suffix == ".safetensors" or os.path.exists(path):  # noqa: PTH110 (never raises)
        return path
    others = "So are a run folder, a .safetensors file, 2018:PATH and python:MODULE:NAME."
    raise AgentError(f"{unknown('agent', name, NAMES)} {others}")


def _load_by_name(name: str, sample: bool, seed: int | None) -> Agent:
    if name == "random":
        return RandomAgent(seed)
    if name == "greedy":
        return GreedyAgent()
    if name == "heuristic":
        return HeuristicAgent()
    if name.startswith("2018:"):
        return Agent2018(name, user_path(name.removeprefix("2018:")), sample=sample, seed=seed)
    if name.startswith("python:"):
        return load_bot(name)
    # Only the agents below need torch, which takes seconds to import.
    if name == "champion":
        from big2.agents.champion import Champion

        return Champion(sample=sample, seed=seed)
    path = agent_file(name)
    from big2.agents.networks.agent import NetworkAgent

    return NetworkAgent.from_file(name, path, sample=sample, seed=seed)
