"""A record or a match as numbered lines of `key: value`. Errors name their file and their line."""

import itertools
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from big2.errors import Big2Error
from big2.language import cause, phrase
from big2.plumbing.files import read_text, too_large, user_path
from big2.plumbing.formats import Format
from big2.plumbing.text import INVISIBLE, plain_text

_MAX_LINE = 10_000  # characters, not counting a comment
_MAX_LINES, _MAX_CHARACTERS = 2_000, 100_000  # of one game; the longest has about 200 lines
_NOT_BLANK = re.compile(rf"^(?:[^\S\n]|[{INVISIBLE}])*+([^\n#＃﹟].*)", re.MULTILINE)


class Line(NamedTuple):
    number: int
    key: str  # what stands before the first colon, in lower case
    value: str  # what follows it, in lower case and without a comment
    raw: str

    @contextmanager
    def blamed(self, hint: str = "") -> Iterator[None]:
        try:
            yield
        except Big2Error as error:
            fault = cause(f"{error}{hint}" if hint else error)
            raise type(error)(phrase("line {number}: {error}", number=self.number, error=fault)) from None

    def halves(self) -> tuple[str, str]:
        """What stands before the first colon and after it, as it was typed."""
        label, *rest = re.split("[:：﹕]", self.raw, maxsplit=1)
        return label.strip(), "".join(rest).strip()

    def whole_number(self) -> int:
        if not re.fullmatch(r"\d{1,30}", self.value):
            what = "a seed" if self.key == "seed" else self.key
            raise Big2Error(f"{what} is a whole number, not {self.value!r:.200}")
        return int(self.value)


class LineFormat(Format[Iterator[Line]]):
    """Each version so far only adds to the one before."""

    def __init__(self, name: str, version: int, max_bytes: int) -> None:
        super().__init__(name, [iter] * (version - 1))
        self.max_bytes = max_bytes


class LineFile:
    """A file of one of these `kinds`. It is read once, as a pipe must be, and `lines` are split on demand."""

    def __init__(self, path: str | os.PathLike[str], *kinds: LineFormat) -> None:
        self.path, expected = user_path(path), kinds[0].name
        text = read_text(self.path, expected, max(kind.max_bytes for kind in kinds))
        with self.blamed():
            first = next(_split(text[: kinds[0].max_bytes]), Line(1, "", "", ""))
            with first.blamed():
                found = re.fullmatch(
                    r"big2(record|match)(\d{1,9})", "".join((first.key + first.value).split())
                )
                if not found:
                    head = f"big2 {expected} 1"
                    raise Big2Error(
                        phrase("a {file} starts with the line '{line}'", file=expected, line=head)
                    )
                if not (named := [kind for kind in kinds if kind.name == found[1]]):
                    raise Big2Error(f"this file is a {found[1]}, not a {expected}")
                self.kind, self.version = named[0], int(found[2])
                self.lines = self.kind.upgrade(itertools.islice(_split(text), 1, None), self.version)
        if len(text.encode()) > self.kind.max_bytes:
            raise too_large(self.path, self.kind.name, self.kind.max_bytes)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except Big2Error as error:
            raise type(error)(phrase("{path}: {error}", path=self.path, error=cause(error))) from None


def one_game(lines: Iterator[Line]) -> list[Line]:
    """All of `lines`, unless they are far more than a game has."""
    taken, characters = [], 0
    for line in lines:
        taken.append(line)
        characters += len(line.raw)
        if len(taken) > _MAX_LINES or characters > _MAX_CHARACTERS:
            limit = f"{_MAX_LINES:,} lines or {_MAX_CHARACTERS:,} characters"
            raise Big2Error(f"line {line.number}: one game cannot have more than {limit}")
    return taken


def as_text(*blocks: Sequence[str]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def points_text(points: Sequence[int]) -> str:
    return " ".join(f"{each:+}" for each in points)


def fold(text: str) -> str:
    """Typed text as it is compared, without regard to case or spacing."""
    return " ".join(plain_text(text).casefold().split())


def _split(text: str) -> Iterator[Line]:
    number, start = 1, 0
    for found in _NOT_BLANK.finditer(text):
        number, start, raw = number + text.count("\n", start, found.start()), found.start(), found[1]
        if len(raw) > _MAX_LINE and "#" not in (raw := raw[:_MAX_LINE]):
            raise Big2Error(f"line {number} has more than {_MAX_LINE:,} characters")
        if line := plain_text(raw).partition("#")[0].strip().lower():
            key, value = line.split(":", 1) if ":" in line else ("", line)
            key = " ".join(re.findall(r"\d+|[^\d\s]+", key)).removeprefix("seat ")
            yield Line(number, key, value.strip(), raw)
