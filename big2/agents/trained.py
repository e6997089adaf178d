"""Loading the agents that are our kind of network, on which search and the coach build."""

import functools
from typing import Any

from big2.agents.base import AgentLike, name_of
from big2.agents.bots import import_named, load_bot
from big2.agents.champion import Champion, load_champion
from big2.agents.names import Kind, agent_file, name_given, parse_name
from big2.agents.networks.agent import NetworkAgent
from big2.errors import AgentError

_KINDS = (Kind.CHAMPION, Kind.FILE, Kind.OWN_NETWORK)


def load_trained(
    name: str, sample: bool = False, seed: int | None = None, network: type[Any] | None = None
) -> NetworkAgent | Champion:
    parsed = parse_name(name)
    if parsed.kind is Kind.CHAMPION:
        return load_champion(parsed.argument, sample=sample, seed=seed)
    path, network = agent_file(parsed.path), import_named(parsed.code) if parsed.code else network
    return NetworkAgent.from_file(name, path, sample=sample, seed=seed, network=network)


def load_network_agent(agent: AgentLike, purpose: str) -> NetworkAgent | Champion:
    """The agent, if it has the probabilities and values that `purpose` needs."""
    name = name_given(agent)
    if name == "champion":
        return _champion()
    if name is not None and parse_name(name).kind in _KINDS:
        return load_trained(name)
    if name is not None and parse_name(name).kind is Kind.BOT:
        agent = load_bot(name)
    if not isinstance(agent, NetworkAgent | Champion):
        name = name or name_of(agent)
        raise AgentError(
            f"{purpose} needs the champion or a network that big2 trained, and {name} is neither. "
            "Weights from elsewhere can be made one with big2.save_agent"
        )
    return agent


@functools.cache
def _champion() -> NetworkAgent | Champion:
    return load_trained("champion")
