"""Games in progress, each in a file of its own, so that a new game never takes the place of an old one."""

import contextlib
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple, Self

import pydantic

from big2.agents.names import absolute_name
from big2.errors import Big2Error
from big2.game import Game
from big2.plumbing.formats import Format
from big2.record import Record
from big2.rules import load_rules

from .home import Home, load_stored
from .scene import agent_title
from .series import Row, Series, Setup
from .words import PERSON, rules_title


def _deal_as_record(old: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had a form of its own for the deal, and kept a match's moves apart from the rows."""
    deal, moves = old["deal"], list(old["match_moves"])
    record = {**deal, "rules": load_rules(old["rules"]), "deal": deal["hands"]}
    rows = [[*row, moves.pop(0) if moves and Row(*row).counts else ()] for row in old["rows"]]
    return {**old, "record": record, "rows": rows, "marks": deal["marks"], "saved_as": deal["record"]}


UNFINISHED: Format[dict[str, Any]] = Format("game in progress", [_deal_as_record])


class Unfinished(pydantic.BaseModel):
    record: Record  # of the deal on the table
    marks: tuple[str, ...]
    players: tuple[str, ...]
    deals: int | None
    until: int | None
    match_seed: int | None
    rows: list[Row]
    folder: Path  # for its records
    saved_as: Path | None  # where this deal was last saved, unless it has ended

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
            folder=folder.absolute(),
            saved_as=file.absolute() if file and not game.over else None,
        )

    @pydantic.model_validator(mode="after")
    def _check_seats(self) -> Self:
        by_seat = [self.players, *(row.scores for row in self.rows if row.scores is not None)]
        if self.players.count(PERSON) != 1 or set(map(len, by_seat)) != {self.record.rules.players}:
            raise ValueError("the seats do not agree")
        return self

    def series(self) -> Series:
        setup = Setup(self.record.rules, self.players, self.deals, self.until)
        return Series(setup, self.match_seed, self.rows)

    def game(self) -> Game:
        return self.record.game()


class Resumable(NamedTuple):
    """A game that can be continued, as the start screen lists it."""

    path: Path
    state: Unfinished
    summary: str


def games_in_progress(home: Home, most: int | None = None) -> list[Resumable]:
    """The latest first. A file that cannot be read is left where it is, and the user is told."""
    home.flush()
    paths, offers = [], []
    with contextlib.suppress(OSError):
        paths = sorted(home.unfinished.glob("*.json"), key=lambda path: -path.stat().st_mtime_ns)
    for path in paths:
        try:
            state = load_stored(path, UNFINISHED, Unfinished)
        except Big2Error as error:
            home.complain(f"A game cannot be continued: {error}.")
            continue
        offers.append(Resumable(path, state, _summary(state)))
        if len(offers) == most:
            break
    return offers


def _summary(state: Unfinished) -> str:
    against = dict.fromkeys(agent_title(name) for name in state.players if name != PERSON)
    played = sum(row.counts for row in state.rows)
    match = f"Match, {played} of {state.deals} deals played" if state.deals else "Match" * bool(state.until)
    progress = match or f"Move {len(state.record.moves) + 1}"
    return "  ·  ".join([progress, rules_title(state.record.rules), ", ".join(against)])
