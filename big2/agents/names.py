"""Agents' names, and the one place that takes them apart. It loads no agent, so it is quick to import."""

import enum
import os
import re
from pathlib import Path
from typing import NamedTuple

from big2.errors import AgentError, unknown
from big2.language import phrase
from big2.plumbing.files import user_path

BASELINES = ("random", "greedy", "heuristic")
WORDS = (*BASELINES, "champion")
SEARCH_OPTIONS = ("worlds", "seconds", "beliefs")
PROCESS_OPTIONS = ("timeout", "startup", "faults")
_SAMPLE = "sample:"
SELF = "self"  # in a population: the agent that meets it
RUN_AGENT = "agent.safetensors"
_OTHER_FORMS = (
    "level:1 to level:5, search:AGENT, sample:AGENT, a run folder, a .safetensors or .ckpt file, 2018:PATH, "
    "python:MODULE:NAME or process:COMMAND"
)
AGENT_HELP = f"{', '.join(WORDS)}, {_OTHER_FORMS}"


class Kind(enum.Enum):
    """Each value is the form of such a name, and so declares its prefix."""

    BASELINE = "random, greedy or heuristic"
    CHAMPION = "champion or champion:NAME"
    FILE = "a run folder or an agent file"
    OWN_NETWORK = "python:MODULE:CLASS@PATH"
    BOT = "python:MODULE:NAME"
    NETWORK_2018 = "2018:PATH"
    SEARCH = "search:AGENT"
    LEVEL = "level:N"
    PROCESS = "process:COMMAND"


# Of two kinds that have one prefix, the later stands for both.
_PREFIXES = {found[1]: kind for kind in Kind if (found := re.search(r"(\w+):", kind.value))}


class AgentName(NamedTuple):
    """A name taken apart. A part that this kind of name lacks is empty."""

    kind: Kind
    path: str = ""  # the file or the run folder, as typed
    code: str = ""  # python:MODULE:NAME
    argument: str = ""  # which baseline, champion or level, the agent that a search builds on, or a command
    options: tuple[tuple[str, str], ...] = ()  # such as `,worlds=64`; the values are as typed
    sample: bool = False  # the name began with sample:, and the other parts are those of the rest

    @property
    def can_sample(self) -> bool:
        """Whether `sample=True` changes how it plays."""
        return self.kind in (Kind.CHAMPION, Kind.FILE, Kind.OWN_NETWORK, Kind.NETWORK_2018)


def parse_name(name: str) -> AgentName:
    """Looks at the text alone: whatever is neither one of `WORDS` nor has a prefix is a path."""
    if not name:
        raise AgentError("an agent's name cannot be empty")
    if name in BASELINES:
        return AgentName(Kind.BASELINE, argument=name)
    if name == "champion":
        return AgentName(Kind.CHAMPION)
    if _is_path(name):
        return AgentName(Kind.FILE, path=name)
    if name.startswith(_SAMPLE):
        return _parse_sample(name)
    prefix, _, rest = name.partition(":")
    kind = _PREFIXES[prefix]
    if kind is Kind.BOT:
        return _parse_python(name)
    if not rest:
        raise AgentError(f"{name!r} is incomplete: it should read {kind.value}")
    if kind is Kind.SEARCH:
        return _parse_search(rest)
    if kind is Kind.PROCESS:
        return _with_options(kind, rest, PROCESS_OPTIONS)
    return AgentName(kind, path=rest) if kind is Kind.NETWORK_2018 else AgentName(kind, argument=rest)


def _is_path(name: str) -> bool:
    prefix, colon, _ = name.partition(":")
    return name not in WORDS and not (colon and prefix in _PREFIXES) and not name.startswith(_SAMPLE)


def _parse_sample(name: str) -> AgentName:
    agent = name.removeprefix(_SAMPLE)
    if not agent or agent.startswith(_SAMPLE) or not (parsed := parse_name(agent)).can_sample:
        raise AgentError(f"{name!r:.200} should read sample:AGENT, where AGENT is a network")
    return parsed._replace(sample=True)


def _parse_python(name: str) -> AgentName:
    code, at, path = name.partition("@")
    parts = code.split(":")
    if at and (len(parts) != 3 or not all(parts) or not path):
        raise AgentError(f"{name!r} should read {Kind.OWN_NETWORK.value}, as in python:my_net:Net@runs/mine")
    if len(parts) != 3 or not all(parts):
        raise AgentError(f"{name!r} should read {Kind.BOT.value}, as in python:my_bot:Bot")
    return AgentName(Kind.OWN_NETWORK if at else Kind.BOT, path=path, code=code)


def _parse_search(text: str) -> AgentName:
    parsed = _with_options(Kind.SEARCH, text, SEARCH_OPTIONS)
    if not parsed.argument or parsed.argument.startswith("search:"):
        raise AgentError(f"'search:{text:.200}' should read {Kind.SEARCH.value}, where AGENT is a network")
    return parsed


def _with_options(kind: Kind, text: str, known: tuple[str, ...]) -> AgentName:
    """Only known options are split off, since the name of a run folder may itself hold `,lr=0.1`."""
    argument, *parts = re.split(rf", *({'|'.join(known)})=", text)
    return AgentName(kind, argument=argument, options=tuple(zip(parts[::2], parts[1::2], strict=True)))


def starts_program(name: str) -> bool:
    """Such a name must come from the user, and never from a stored file alone."""
    return _PREFIXES.get(name.partition(":")[0]) is Kind.PROCESS and ":" in name


def agent_file(path_text: str) -> Path:
    """The file that holds the weights, given the path of that file or of a run folder."""
    path = user_path(path_text)
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        if not (path / RUN_AGENT).exists():
            raise AgentError(
                phrase("the folder {path} is not a run: it has no {file}", path=path, file=RUN_AGENT)
            )
        return path / RUN_AGENT
    if path.suffix in (".safetensors", ".ckpt") or os.path.exists(path):  # noqa: PTH110 (never raises)
        return path
    raise AgentError(f"{unknown('agent', path_text, WORDS)} An agent can also be {_OTHER_FORMS}.")


def file_of(name: str) -> Path | None:
    """The agent file or checkpoint that a name points to; None if it points to none."""
    parsed = parse_name(name)
    if parsed.kind is Kind.SEARCH:
        return file_of(parsed.argument)
    return agent_file(parsed.path) if parsed.kind in (Kind.FILE, Kind.OWN_NETWORK) else None


def absolute_name(name: str) -> str:
    """The same name with any path in it made absolute, so that it can be stored and used from elsewhere."""
    parsed = parse_name(name)
    if parsed.kind is Kind.SEARCH:
        options = [f"{key}={_absolute(text) if key == 'beliefs' else text}" for key, text in parsed.options]
        return ",".join([f"search:{absolute_name(parsed.argument)}", *options])
    return name.removesuffix(parsed.path) + _absolute(parsed.path) if parsed.path else name


def relative_name(name: str) -> str:
    """The same name, with a path within the current folder made relative to it."""
    if (path := Path(path_in(name))).is_relative_to(Path.cwd()):
        return with_path(name, name_of_path(path.relative_to(Path.cwd())))
    return name


def innermost(name: str) -> AgentName:
    """The name taken apart; for a search, that of its network."""
    parsed = parse_name(name)
    return parse_name(parsed.argument) if parsed.kind is Kind.SEARCH else parsed


def network_in(name: str) -> str | None:
    """The name of the trained network that an agent is or builds on, playing its likeliest move."""
    parsed = parse_name(name)
    if parsed.kind is Kind.SEARCH:
        return network_in(parsed.argument)
    return name.removeprefix(_SAMPLE) if parsed.kind in (Kind.CHAMPION, Kind.FILE, Kind.OWN_NETWORK) else None


def path_in(name: str) -> str:
    """The path of the weights, as typed; empty if the name has none."""
    return innermost(name).path


def with_path(name: str, path_text: str) -> str:
    """The same name, with the weights of another path."""
    parsed = parse_name(name)
    if parsed.kind is Kind.SEARCH:
        return name.replace(f":{parsed.argument}", f":{with_path(parsed.argument, path_text)}", 1)
    return name.removesuffix(parsed.path) + path_text


def _absolute(path_text: str) -> str:
    return str(user_path(path_text).absolute())


def name_of_path(path: Path, code: str = "") -> str:
    """The name that can only mean this run or file: `./champion` for a folder called champion.

    `code` is `python:MODULE:CLASS` if the weights are those of a user's own network.
    """
    text = str(path)
    if not _is_path(text) or text.startswith(("-", "~")) or path.parts[:1] == (SELF,):
        text = f"./{text}"
    return f"{code}@{text}" if code else text


def name_given(agent: object) -> str | None:
    """The name that a text or a path stands for, or None for anything else."""
    if isinstance(agent, os.PathLike) and os.path.exists(agent):  # noqa: PTH110 (never raises)
        return name_of_path(Path(agent))  # Path("./champion") has lost its "./"
    return os.fspath(agent) if isinstance(agent, str | os.PathLike) else None


def ambiguity_notice(name: str) -> str | None:
    """What to tell a user whose name for a built-in agent is also that of a run in the current folder."""
    if _is_path(name) or not os.path.exists(Path(name, RUN_AGENT)):  # noqa: PTH110 (never raises)
        return None
    return (
        f"{name} means the built-in agent; for the run folder of that name, write {name_of_path(Path(name))}"
    )
