"""What the commands need to know of an agent from its name alone."""

from big2.agents.names import file_of as file_of
from big2.rules import Rules


def trained_rules(name: str) -> Rules:
    """The rules that an agent file or a run was trained for; classic for any other agent."""
    if path := file_of(name):
        from big2.agents.networks.agent_file import load_network  # imports torch

        return load_network(path)[1].trained_rules
    return Rules()
