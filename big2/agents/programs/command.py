"""From a command as it was typed to a program and its arguments, without a shell."""

import os
import re
import shlex
import shutil
import sysconfig
from pathlib import Path

from big2.errors import AgentError


def resolve_command(command: str, windows: bool = os.name == "nt") -> list[str]:
    """The words of the command, of which the first is the full path of a program that exists."""
    try:
        words = split_for_windows(command) if windows else shlex.split(command)
    except ValueError:
        raise AgentError("its command has a quote that is not closed, or ends in a backslash") from None
    if not words or "\0" in command:
        raise AgentError("it names no program")
    name, *arguments = (os.path.expanduser(word) for word in words)  # noqa: PTH111 (keeps the rest as typed)
    # So that `big2` and `python` are found where the environment that holds them has not been activated.
    program = shutil.which(name) or shutil.which(name, path=sysconfig.get_path("scripts"))
    if program is None:
        if Path(name).is_file():
            raise AgentError(
                f"{name} is a file, but not a program on the PATH. Name what runs it, as in "
                "'process:python bot.py', or make it executable and give its folder, as in process:./bot"
            )
        raise AgentError(f"there is no program {name!r:.200}")
    if windows and Path(program).suffix.lower() in (".bat", ".cmd"):
        raise AgentError(f"Windows would give {program} to a shell: name the program that it starts")
    return [str(Path(program).absolute()), *arguments]


def split_for_windows(command: str) -> list[str]:
    """As a Windows program splits its command line: a backslash is plain text, unless a quote follows it."""
    words, quoted = [], False
    word: str | None = None
    for slashes, quote, other in re.findall(r'(\\*)(")|(.)', command, re.DOTALL):
        if quote:
            escaped = len(slashes) % 2 == 1
            word = (word or "") + slashes[: len(slashes) // 2] + quote * escaped
            quoted ^= not escaped
        elif quoted or not other.isspace():
            word = (word or "") + other
        elif word is not None:
            words.append(word)
            word = None
    if quoted:
        raise ValueError("no closing quotation")
    return words if word is None else [*words, word]
