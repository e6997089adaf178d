"""Games in progress, each in a file of its own, so that a new game never takes the place of an old one."""

import contextlib
import uuid
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

import pydantic

from big2.agents.names import absolute_name
from big2.errors import Big2Error
from big2.game import Game
from big2.language import cause, listed, phrase, phrase_in
from big2.plumbing.formats import Format
from big2.record import Record, SeatRecord
from big2.rules import Rules, load_rules

from .home import Home, contents_of, load_stored, store
from .scene import agent_title
from .series import Row, Series, Setup
from .words import PERSON, dotted


def _deal_as_record(old: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had a form of its own for the deal, and kept a match's moves apart from the rows."""
    deal, moves = old["deal"], list(old["match_moves"])
    record = {**deal, "rules": load_rules(old["rules"]), "deal": deal["hands"]}
    rows = [[*row, moves.pop(0) if moves and Row(*row).counts else ()] for row in old["rows"]]
    return {**old, "record": record, "rows": rows, "marks": deal["marks"], "saved_as": deal["record"]}


UNFINISHED: Format[dict[str, Any]] = Format(phrase_in("kind of file", "game in progress"), [_deal_as_record])


def _usable(path: Path) -> Path:
    if "\0" in str(path):
        raise ValueError("not a path")
    return path.absolute()


_Path = Annotated[Path, pydantic.AfterValidator(_usable)]


class Unfinished(pydantic.BaseModel):
    """A game or a match against agents."""

    kind: Literal["played"] = "played"
    record: Record  # of the deal on the table
    marks: tuple[str, ...]
    players: tuple[str, ...]
    deals: int | None
    until: int | None
    match_seed: int | None
    rows: list[Row]
    folder: _Path  # for its records
    saved_as: _Path | None  # where this deal was last saved, unless it has ended

    @classmethod
    def of(cls, series: Series, game: Game, marks: Collection[str], folder: Path, file: Path | None) -> Self:
        return cls(
            record=Record.from_game(game),
            marks=tuple(sorted(marks)),
            players=tuple(name if name == PERSON else absolute_name(name) for name in series.setup.players),
            deals=series.setup.deals,
            until=series.setup.until,
            match_seed=series.match.seed if series.match else None,
            rows=series.rows,
            folder=folder,
            saved_as=None if game.over else file,
        )

    @pydantic.model_validator(mode="after")
    def _check_seats(self) -> Self:
        by_seat = [self.players, *(row.scores for row in self.rows if row.scores is not None)]
        if self.players.count(PERSON) != 1 or set(map(len, by_seat)) != {self.rules.players}:
            raise ValueError("the seats do not agree")
        return self

    @property
    def rules(self) -> Rules:
        return self.record.rules

    def summary(self, rules_title: str) -> str:
        against = dict.fromkeys(agent_title(name) for name in self.players if name != PERSON)
        played = sum(row.counts for row in self.rows)
        if self.deals:
            stage = phrase("Match, {played} of {deals} deals played", played=played, deals=self.deals)
        else:
            stage = (
                phrase("Match") if self.until else phrase("Move {number}", number=len(self.record.moves) + 1)
            )
        return dotted(stage, rules_title, listed(against))

    def series(self) -> Series:
        return Series(Setup(self.rules, self.players, self.deals, self.until), self.match_seed, self.rows)

    def game(self) -> Game:
        return self.record.game()


class PartlyEntered(pydantic.BaseModel):
    """A game from elsewhere, as far as it has been clicked in."""

    kind: Literal["entered"] = "entered"
    rules: Rules
    hand: frozenset[str]
    selected: frozenset[str]
    opener: int | None
    leads: bool
    spare: str | None = None
    spare_seat: int | None = None
    record: SeatRecord | None
    folder: _Path
    saved_as: _Path | None

    def summary(self, rules_title: str) -> str:
        if not self.record:
            return dotted(phrase("Entering a game: your hand"), rules_title)
        return dotted(
            phrase("Entering a game: move {number}", number=len(self.record.moves) + 1), rules_title
        )


Progress = Unfinished | PartlyEntered
_PROGRESS: pydantic.TypeAdapter[Progress] = pydantic.TypeAdapter(Progress)


class ProgressFile:
    """It is replaced or removed only while it holds what this window last read or wrote."""

    def __init__(self, home: Home, path: Path | None = None) -> None:
        self._home = home
        self.path = path or self._new_path()
        self._seen: bytes | None = None
        self._state: Progress | None = None

    def load(self) -> Progress | None:
        """None if the file has gone."""
        with contextlib.suppress(OSError):  # `load_stored` gives the reason
            self._seen = contents_of(self.path)
            if self._seen is None:
                return None
        self._state = load_stored(self.path, UNFINISHED, _PROGRESS.validate_python)
        return self._state

    def keep(self, state: Progress | None) -> None:
        """None removes the file."""
        if state != self._state:
            self._state = state
            self._home.write(self, partial(self._write, state))

    def _write(self, state: Progress | None) -> None:
        if contents_of(self.path) not in (None, self._seen):
            self.path = self._new_path()
            self._home.problems.append(
                phrase("Another window has gone on with this game. Its moves are kept.")
            )
        if state:
            self._seen = store(self.path, UNFINISHED, state)
        elif self.path.exists():
            self.path.unlink()

    def _new_path(self) -> Path:
        return self._home.unfinished / f"{uuid.uuid4().hex}.json"


class Resumable(NamedTuple):
    """A game that can be continued."""

    file: ProgressFile
    state: Progress


def games_in_progress(home: Home, most: int | None = None) -> list[Resumable]:
    """The latest first. A file that cannot be read is left where it is, and the user is told."""
    home.flush()
    times, offers = {}, []
    for path in home.unfinished.glob("*.json"):
        with contextlib.suppress(OSError):  # another window may have removed it since
            times[path] = path.stat().st_mtime_ns
    for path in sorted(times, key=times.__getitem__, reverse=True):
        try:
            if state := (file := ProgressFile(home, path)).load():
                offers.append(Resumable(file, state))
        except Big2Error as error:
            home.complain(phrase("A game cannot be continued: {error}.", error=cause(error)))
        if len(offers) == most:
            break
    return offers
