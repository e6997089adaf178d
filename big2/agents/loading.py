"""Loading agents from their names."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from big2.agents.adapter_2018 import Agent2018
from big2.agents.base import Agent, AgentLike, BatchAgent
from big2.agents.baselines import GreedyAgent, RandomAgent
from big2.agents.bots import load_bot
from big2.agents.heuristic import HeuristicAgent
from big2.agents.levels import load_level
from big2.agents.lineup import Lineup, Pool
from big2.agents.names import SELF, Kind, ambiguity_notice, name_given, parse_name
from big2.agents.population import agent_files, is_self, members_of
from big2.agents.programs.agent import ProcessAgent
from big2.agents.search.agent import load_search
from big2.agents.trained import load_trained
from big2.errors import AgentError, Big2Error
from big2.plumbing.files import user_path
from big2.plumbing.notices import tell_once
from big2.rules import Rules, RulesLike, load_rules

AgentsLike: TypeAlias = AgentLike | Sequence[AgentLike]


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
    name = name_given(agent)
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
    sample = sample or parsed.sample
    if notice := ambiguity_notice(name):
        tell_once(notice)
    match parsed.kind:  # with no default, so that mypy finds a kind that has no case
        case Kind.BASELINE:
            return {"random": RandomAgent(seed), "greedy": GreedyAgent(), "heuristic": HeuristicAgent()}[name]
        case Kind.CHAMPION | Kind.FILE | Kind.OWN_NETWORK:
            return load_trained(name, sample, seed, network)
        case Kind.NETWORK_2018:
            return Agent2018(name, user_path(parsed.path), sample=sample, seed=seed)
        case Kind.BOT:
            return load_bot(name)
        case Kind.PROCESS:
            return ProcessAgent(name)
        case Kind.SEARCH:
            return load_search(name, seed)
        case Kind.LEVEL:
            return load_level(name, seed)


def load_lineup(
    agents: AgentsLike,
    seats: int,
    rules: Rules,
    seed: int | None = None,
    *,
    sample: bool = False,
    apart: bool = False,
) -> Lineup:
    """From one agent for all `seats` seats, or a list with one for each.

    What a list repeats is one agent, unless its seats are kept `apart`.
    """
    is_list = isinstance(agents, Sequence) and not isinstance(agents, str | Agent)
    given: Sequence[AgentLike] = agents if is_list else [agents] * seats  # type: ignore[assignment, list-item]
    if len(given) != seats:
        what = "the agents" if seats == rules.players else "the opponents"
        raise Big2Error(
            f"at a table of {rules.players}, {what} are one agent or a list of {seats}, not of {len(given)}"
        )
    keys = range(seats) if apart and is_list else [one if isinstance(one, str) else id(one) for one in given]
    distinct = dict(zip(keys, given, strict=True))
    loaded, names = [], []
    for place, one in enumerate(distinct.values()):
        agent = load_agent(one, rules=rules, sample=sample, seed=None if seed is None else seed + place)
        loaded.append(agent.under(rules) if isinstance(agent, BatchAgent) else agent)
        names.append(None if agent is one else str(one))
    return Lineup(loaded, np.array([list(distinct).index(key) for key in keys]), names)


def load_pool(
    weights: Mapping[Any, float], rules: Rules, seed: int, *, sample: bool = False, by_table: bool = False
) -> Pool:
    """From the weights of a population. A folder with no agent file in it is refused, as a name would be."""
    members = members_of(weights, lambda name: agent_files(name) or None)
    if not members:
        raise Big2Error("no agent in this population has a weight above 0")
    others = {member: weight for member, weight in members.items() if not is_self(member)}
    lineup = load_lineup(list(others), len(others), rules, seed, sample=sample)
    return Pool.of(lineup, list(others.values()), members.get(SELF, 0.0), by_table)
