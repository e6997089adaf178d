"""The public interface of the installed big2, as one line for each name, command and flag.

`python tests/support/public_names.py` prints it.
"""

import ast
import contextlib
import importlib
import inspect
import re
import textwrap
from pathlib import Path
from unittest import mock

import big2
import big2.observations
from big2.__main__ import COMMANDS
from big2.commands.parser import Parser

_DATASET = Path(__file__).parents[1] / "formats" / "release-2" / "3eda3dc" / "dataset.npz"
# Classes that users get from a function or a table, and never name.
UNNAMED = {
    "big2.env()": lambda: big2.env(),
    "big2.parallel_env()": lambda: big2.parallel_env(),
    "big2.LAYOUTS['full']": lambda: big2.LAYOUTS["full"],
}
# Of these, only the members that the manual or an example uses are public.
PARTLY_PUBLIC = {
    "big2.observations": (lambda: big2.observations, "COMPACT HISTORY MOVES get_layout"),
    "big2.play_games()": (lambda: big2.play_games("greedy", 1), "rules scores"),
    "big2.load_beliefs()": (lambda: big2.load_beliefs(), "chances sample_games"),
    "big2.load_dataset()": (lambda: big2.load_dataset(_DATASET), "batches observation rules"),
    "big2.load_dataset().batches()": (
        lambda: next(big2.load_dataset(_DATASET).batches(1)),
        "inputs made returns",
    ),
    "big2.load_agent()": (lambda: big2.load_agent("champion"), "choose inspect name"),
    "big2.load_agent().inspect()": (
        lambda: big2.load_agent("champion").inspect(big2.Game(0).view()),
        "layout move_features move_layout move_values moves observation probabilities value",
    ),
}
# Users are given these, and never call the class.
MADE_BY_US = {"Minibatch", "Run", "View"}
# Our own modules call these on each other. The manual describes none of them, so they may change.
INTERNAL = {"check_rules", "choose_batch", "deterministic", "for_rollouts", "reseed", "shows_rules", "under"}
_VALUES = {0: "", None: " VALUE", "?": " [VALUE]", "+": " VALUE...", "*": " [VALUE...]"}
_WIDER = {
    "": {" [VALUE]", " [VALUE...]"},
    " VALUE": {" [VALUE]", " VALUE...", " [VALUE...]"},
    " [VALUE]": {" [VALUE...]"},
    " VALUE...": {" [VALUE...]"},
}


def interface():
    lines = []
    for name in big2.__all__:
        value = getattr(big2, name)
        lines.append(f"big2.{name}{'' if name in MADE_BY_US else _signature(value)}")
        if inspect.isclass(value):
            lines += _members(f"big2.{name}", value)
    for name, make in UNNAMED.items():
        lines += _members(name, type(make()))
    for owner, (make, names) in PARTLY_PUBLIC.items():
        made = make()
        lines += [f"{owner}.{name}{_signature(getattr(made, name))}" for name in names.split()]
    for command in COMMANDS:
        lines += _flags(command)
    return lines


def split(line):
    """A line's name, and what it says of the arguments."""
    pattern = r"(big2 [\w-]+(?: -[\w-]+)?)(.*)" if line.startswith("big2 ") else r"((?:[^(]|\(\)\.)+)(.*)"
    return re.fullmatch(pattern, line).groups()


def accepts(now, before):
    """Whether every call that suited the arguments `before` still works, and means the same."""
    if not (now.startswith("(") and before.startswith("(")):
        return now == before or now in _WIDER.get(before, ())
    new, old = _parameters(now), _parameters(before)
    for place, was in enumerate(old.values()):
        found = new.get(was.name)
        if found is None or found.kind not in (was.kind, was.POSITIONAL_OR_KEYWORD):
            return False
        if was.kind is was.POSITIONAL_OR_KEYWORD and list(new).index(was.name) != place:
            return False
        if was.default is not was.empty and found.default != was.default:
            return False
    added = (parameter for name, parameter in new.items() if name not in old)
    return all(p.default is not p.empty or p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in added)


def _parameters(arguments):
    return inspect.signature(eval(f"lambda {arguments[1:-1]}: None")).parameters


def _signature(value):
    """Without types, which no running program depends on."""
    is_special = inspect.isclass(value) and (issubclass(value, Exception) or vars(value).get("_is_protocol"))
    if is_special or not callable(value):
        return ""
    parameters = [
        parameter.replace(annotation=parameter.empty, default=_literal(parameter.default))
        for parameter in inspect.signature(value).parameters.values()
        if parameter.name != "self"
    ]
    return str(inspect.Signature(parameters)).replace("Ellipsis", "...")


def _literal(default):
    plain = default is inspect.Parameter.empty or type(default) in (type(None), bool, int, float, str, tuple)
    return default if plain else ...


def _members(owner, cls):
    """All that our own classes declare or assign to `self`, leaving out what comes from other libraries."""
    names = set()
    for base in cls.__mro__:
        if base.__module__.startswith("big2"):
            names |= {*vars(base), *inspect.get_annotations(base), *_assigned(base)}
    return [
        f"{owner}.{name}{_signature(member) if inspect.isroutine(member) else ''}"
        for name in sorted(names - INTERNAL)
        for member in [getattr(cls, name, None)]
        if not name.startswith("_")
    ]


def _assigned(cls):
    return {
        node.attr
        for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(cls))))
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and ast.unparse(node.value) == "self"
    }


class _ParserBuiltError(Exception):
    pass


def _flags(command):
    module, function = COMMANDS[command][0].split(":")
    with (
        mock.patch.object(Parser, "parse", autospec=True, side_effect=_ParserBuiltError) as parse,
        contextlib.suppress(_ParserBuiltError),
    ):
        getattr(importlib.import_module(module), function)(["--help"])
    actions = parse.call_args.args[0]._actions
    flags = [(flag, action) for action in actions for flag in action.option_strings if action.dest != "help"]
    positional = "".join(_VALUES[action.nargs] for action in actions if not action.option_strings)
    required = "".join(f" (needs {flag})" for flag, action in flags if action.required)
    return [
        f"big2 {command}{positional}{required}",
        *(f"big2 {command} {flag}{_VALUES[action.nargs]}" for flag, action in flags),
    ]


if __name__ == "__main__":
    print(*interface(), sep="\n")
