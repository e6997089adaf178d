"""Users' own code, named `python:MODULE:NAME`."""

import importlib
import sys
from pathlib import Path
from typing import Any

from big2.agents.base import Agent, BatchAgent
from big2.agents.forks import safe_in_a_fork
from big2.agents.names import Kind, parse_name
from big2.errors import AgentError
from big2.game import View
from big2.moves import MoveLike


class _NamedBot:
    """Carries the name that the user typed, for errors and tables."""

    def __init__(self, name: str, bot: Agent) -> None:
        self.name = name
        self._bot = bot

    def choose(self, view: View) -> MoveLike:
        return self._bot.choose(view)


def import_named(code: str) -> Any:
    """The object that `python:MODULE:NAME` names. The module is installed, or in the current folder."""
    if parse_name(code).kind is not Kind.BOT:
        raise AgentError(f"{code!r:.200} should read {Kind.BOT.value}")
    _, module, attribute = code.split(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))  # `python -m big2` has it already, and the `big2` script does not
    try:
        with safe_in_a_fork():
            return getattr(importlib.import_module(module), attribute)
    except (Exception, SystemExit) as error:
        raise _cannot_load(code, error) from error


def load_bot(name: str) -> Agent:
    """The agent of that name. If it names a class, that is called with no arguments."""
    bot = import_named(name)
    if isinstance(bot, type):
        try:
            with safe_in_a_fork():
                bot = bot()
        except (Exception, SystemExit) as error:
            raise _cannot_load(name, error) from error
    if not isinstance(bot, Agent):
        hint = f" For a network, add the path of its weights: {name}@PATH" if hasattr(bot, "forward") else ""
        raise AgentError(f"{name} is not an agent: it has no choose(view) method.{hint}")
    if isinstance(bot, BatchAgent):
        bot.name = name
        return bot
    return _NamedBot(name, bot)


def _cannot_load(name: str, error: BaseException) -> AgentError:
    return AgentError(f"cannot load {name}: {type(error).__name__}: {error}")
