"""The errors that bad input raises. The command line prints any of them as one line."""

import difflib
from collections.abc import Iterable
from typing import Any


class Big2Error(ValueError):
    """Input that cannot be used; the message names the cause."""


class InvalidMoveError(Big2Error):
    """Text or a number that names no move at all."""


class IllegalMoveError(Big2Error):
    """A move that the rules do not allow in this position."""


class AgentError(Big2Error):
    """An agent that cannot be loaded, or that failed when asked for a move.

    If it stopped an evaluation, `so_far` is the `MatchResult` of the deals that were finished, or None.
    """

    so_far: Any = None


def unknown(what: str, name: object, choices: Iterable[str], *, listed: bool = True) -> str:
    """A message for a name that is not among `choices`, with the nearest one that is."""
    choices = list(choices)
    nearest = difflib.get_close_matches(str(name).lower()[:100], choices, n=1)
    guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
    listing = f" The choices are {', '.join(choices)}." if listed else ""
    return f"unknown {what} {name!r:.200}.{guess}{listing}"
