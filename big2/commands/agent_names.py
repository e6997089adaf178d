"""What the commands need to know of an agent from its name alone."""

from pathlib import Path

from big2.agents.loading import NAMES, agent_file
from big2.rules import Rules


def file_of(name: str) -> Path | None:
    """The file of a run or an agent file; None for any other agent."""
    return None if name in NAMES or name.startswith(("python:", "2018:")) else agent_file(name)


def trained_rules(name: str) -> Rules:
    """The rules that an agent file or a run was trained for; classic for any other agent."""
    if path := file_of(name):
        from big2.agents.networks.agent_file import load_network  # imports torch

        return load_network(path)[1].trained_rules
    return Rules()
