"""The rules that an agent was trained for, which commands take as a default or warn about."""

import sys
from collections.abc import Iterable

from big2.agents.names import file_of
from big2.agents.networks.agent_file import read_agent
from big2.rules import Rules


def trained_rules(name: str) -> Rules:
    """The rules that an agent file or a run was trained for; classic for any other agent."""
    if path := file_of(name):
        return read_agent(path)[1].trained_rules
    return Rules()


def point_out_other_rules(names: Iterable[str]) -> None:
    """A network plays any rules, so a forgotten --rules would otherwise pass for a weak agent."""
    for name in dict.fromkeys(names):
        if (rules := trained_rules(name)) != Rules():
            print(
                f"big2: {name} was trained for the rules '{rules}', but plays classic here; "
                "--rules picks others",
                file=sys.stderr,
            )
