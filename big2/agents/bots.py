"""Users' own bots, named `python:module:name`."""

import importlib
import sys
from pathlib import Path

from big2.agents.base import Agent, BatchAgent
from big2.errors import AgentError
from big2.view import MoveLike, View


class _NamedBot:
    """Carries the name that the user typed, for errors and tables."""

    def __init__(self, name: str, bot: Agent) -> None:
        self.name = name
        self._bot = bot

    def choose(self, view: View) -> MoveLike:
        return self._bot.choose(view)


def load_bot(name: str) -> Agent:
    """An agent, or a class that makes one with no arguments, installed or in the current folder."""
    _, *parts = name.split(":")
    if len(parts) != 2 or not all(parts):
        raise AgentError(f"{name!r} should read python:MODULE:NAME, as in python:my_bot:Bot")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))  # `python -m big2` has it already, and the `big2` script does not
    try:
        bot = getattr(importlib.import_module(parts[0]), parts[1])
        if isinstance(bot, type):
            bot = bot()
    except (Exception, SystemExit) as error:
        raise AgentError(f"cannot load {name}: {type(error).__name__}: {error}") from error
    if not isinstance(bot, Agent):
        raise AgentError(f"{name} is not an agent: it has no choose(view) method")
    if isinstance(bot, BatchAgent):
        bot.name = name
        return bot
    return _NamedBot(name, bot)
