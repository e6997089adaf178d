"""The games that have been saved, with what is known of each, so that a list need not open their records."""

import contextlib
import functools
import itertools
import os
import re
import time
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import pydantic

from big2.plumbing.formats import Format
from big2.record import AnyRecord
from big2.rules import Rules, rules_from_line, rules_line

from .home import Home
from .ledger import Ledger
from .position import last_position


def _rules_for_title(old: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had the title of the rules. That of house rules does not say which they were."""
    preset = re.fullmatch(r"([\w ]+)(?:, (\d) players)?", old.get("rules", ""))
    return {**old, "rules": preset and f"{preset[1].replace(' ', '-')}, players = {preset[2] or 4}"}


RESULTS: Format[dict[str, Any]] = Format("list of results", [_rules_for_title])
TREND_GAMES = 10
_STAMP = "%Y-%m-%d-%H%M%S"
_STAMPED = re.compile(r"\d{4}-\d\d-\d\d-\d{6}")


@functools.lru_cache(maxsize=256)
def _read_rules(line: object) -> Rules:
    return line if isinstance(line, Rules) else rules_from_line(str(line))


_Rules = Annotated[Rules, pydantic.BeforeValidator(_read_rules), pydantic.PlainSerializer(rules_line)]


_Cost = Annotated[float, pydantic.Field(ge=0, le=1e12)]
_Digest = tuple[tuple[_Cost, ...], tuple[tuple[str | None, _Cost], ...]]  # the fields of a Digest


class Entry(pydantic.BaseModel):
    """One saved game. For a record that another program saved, only `file` and `when` are known at first."""

    file: str  # a name in the folder of games, or a whole path
    when: str  # as _STAMP has it, which sorts by time
    rules: _Rules | None = None  # until the record has been read
    opponents: tuple[str, ...] = ()
    seat: int | None = None  # the person's; None for a game that was watched
    seed: int | None = None
    finished: bool = False
    won: bool = False
    score: int | None = None
    marks: tuple[str, ...] = ()  # why the game says nothing about the person's progress
    lost: float | None = None  # points lost to mistakes, once the coach has been through the game
    digest: _Digest | None = None  # of that review, for the rating and the kinds of mistake
    match: tuple[int, int] | None = None  # the seed of the match that it counts in, and its number there

    @property
    def date(self) -> str:
        return f"{self.when[:10]}  {self.when[11:13]}:{self.when[13:15]}"

    def describe(self, record: AnyRecord, seat: int | None) -> None:
        """Fill in what the record says. `seat` is the person's."""
        end = last_position(record)
        self.rules, self.seat, self.seed = record.rules, seat, record.seed
        self.opponents = tuple(name for other, name in enumerate(record.players) if other != seat and name)
        self.finished, self.won = end.over, end.over and end.winner == seat
        self.score = end.scores[seat] if end.scores and seat is not None else None


def save_record(record: AnyRecord, folder: Path) -> Path:
    """Save under a name that no other file has, even one from another window."""
    folder.mkdir(parents=True, exist_ok=True)
    stem = time.strftime(_STAMP) + ("" if record.seed is None else f"-seed-{record.seed}")
    for attempt in itertools.count(1):
        path = folder / (f"{stem}.txt" if attempt == 1 else f"{stem}-{attempt}.txt")
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        break
    try:
        record.save(path)
    except OSError:
        path.unlink()  # it only held the name
        raise
    return path


class Library:
    """A game whose line cannot be read is listed from its record."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._ledger = Ledger(home, home.results, RESULTS, Entry, lambda entry: entry.file)

    def path_of(self, entry: Entry) -> Path:
        return self._home.games / entry.file

    def new_entry(self, path: Path) -> Entry:
        file = path.name if path.parent == self._home.games else str(path.absolute())
        return Entry(file=file, when=time.strftime(_STAMP))

    def note(self, entry: Entry) -> None:
        self._ledger.note(entry)

    def amend(self, entry: Entry, **changes: object) -> None:
        """Change `entry`, and note that unless another window has noted something newer about its game."""
        is_current = self._ledger.catch_up().get(entry.file, entry) == entry
        for name, value in changes.items():
            setattr(entry, name, value)
        if is_current:
            self.note(entry)

    def flush(self) -> None:
        self._ledger.flush()

    def has_seen(self, seed: int | None) -> bool:
        return seed is not None and any(entry.seed == seed for entry in self._ledger.catch_up().values())

    def entries(self, leaving_out: Collection[Path] = ()) -> list[Entry]:
        """The person's games, and records in the folder that are not on the list. The newest come first."""
        noted, names = self._ledger.catch_up(), set()
        with contextlib.suppress(OSError):
            names = {file.name for file in os.scandir(self._home.games) if file.name.endswith(".txt")}
        own = [
            entry
            for file, entry in noted.items()
            if entry.seat is not None and (file in names or os.path.isfile(self.path_of(entry)))  # noqa: PTH113
        ]
        others = [Entry(file=name, when=self._time_of(name)) for name in names - noted.keys()]
        hidden = {self.new_entry(path).file for path in leaving_out}
        listed = [entry for entry in own + others if entry.file not in hidden]
        return sorted(listed, key=lambda entry: (entry.when, entry.file), reverse=True)

    def _time_of(self, name: str) -> str:
        if stamp := _STAMPED.match(name):
            return stamp[0]
        try:
            return time.strftime(_STAMP, time.localtime((self._home.games / name).stat().st_mtime))
        except OSError:
            return ""


def trend(entries: list[Entry], rules: Rules | None) -> list[float]:
    """At each unaided game under these rules, from the oldest: the mean points lost in the latest few."""
    lost = [
        entry.lost
        for entry in reversed(entries)
        if rules and entry.rules == rules and entry.lost is not None and not entry.marks
    ]
    sums = [0.0, *itertools.accumulate(lost)]
    return [
        (sums[end] - sums[max(end - TREND_GAMES, 0)]) / min(end, TREND_GAMES) for end in range(1, len(sums))
    ]
