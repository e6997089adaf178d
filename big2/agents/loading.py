"""Agents by name."""

import functools
import os
import sys
from pathlib import Path
from typing import TypeAlias

from big2.agents.adapter_2018 import Agent2018
from big2.agents.base import Agent, BatchAgent
from big2.agents.baselines import GreedyAgent, RandomAgent
from big2.agents.bots import load_bot
from big2.agents.heuristic import HeuristicAgent
from big2.agents.names import RUN_AGENT as RUN_AGENT
from big2.agents.names import WORDS, Kind, ambiguity_notice, name_of_path, parse_name
from big2.agents.names import agent_file as agent_file
from big2.errors import AgentError
from big2.files import user_path
from big2.rules import RulesLike, load_rules

AgentLike: TypeAlias = Agent | str | os.PathLike[str]
NAMES = WORDS


def load_agent(
    agent: AgentLike, *, rules: RulesLike | None = None, sample: bool = False, seed: int | None = None
) -> Agent:
    """An agent from its name; an agent itself is returned as it is.

    The names are `random`, `greedy`, `heuristic`, `champion`, a run folder, a `.safetensors` file,
    `2018:PATH` and `python:module:name`. A network plays its likeliest move unless `sample` is set.
    With `rules`, an agent that cannot play them is refused now rather than at its first move.
    """
    if isinstance(agent, os.PathLike) and os.path.exists(agent):  # noqa: PTH110 (never raises)
        agent = name_of_path(Path(agent))  # Path("./champion") has lost its "./"
    if isinstance(agent, str | os.PathLike):
        agent = _load_by_name(os.fspath(agent), sample, seed)
    elif isinstance(agent, type) or not isinstance(agent, Agent):
        raise AgentError(f"{agent!r:.200} is neither an agent's name nor an object with choose(view)")
    if rules is not None and isinstance(agent, BatchAgent):
        agent.check_rules(load_rules(rules))
    return agent


def _load_by_name(name: str, sample: bool, seed: int | None) -> Agent:
    parsed = parse_name(name)
    if notice := ambiguity_notice(name):
        _tell_once(notice)
    if parsed.kind is Kind.BASELINE:
        return {"random": RandomAgent(seed), "greedy": GreedyAgent(), "heuristic": HeuristicAgent()}[name]
    if parsed.kind is Kind.NETWORK_2018:
        return Agent2018(name, user_path(parsed.path), sample=sample, seed=seed)
    if parsed.kind is Kind.BOT:
        return load_bot(name)
    # Only the agents below need torch, which takes seconds to import.
    if name == "champion":
        from big2.agents.champion import Champion

        return Champion(sample=sample, seed=seed)
    path = agent_file(name)
    from big2.agents.networks.agent import NetworkAgent

    return NetworkAgent.from_file(name, path, sample=sample, seed=seed)


@functools.cache
def _tell_once(notice: str) -> None:
    print(f"big2: {notice}", file=sys.stderr)
