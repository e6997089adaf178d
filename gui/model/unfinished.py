"""Games in progress, each in a file of its own, so that a new game never takes the place of an old one."""

import contextlib
from pathlib import Path
from typing import Any, NamedTuple, Self

import pydantic

from big2.errors import Big2Error
from big2.game import Game
from big2.plumbing.formats import Format
from big2.rules import load_rules

from .home import Home, load_stored
from .scene import agent_title
from .series import Row, Series, Setup
from .words import PERSON, rules_title

UNFINISHED: Format[dict[str, Any]] = Format("game in progress")


class Deal(pydantic.BaseModel):
    """The deal on the table."""

    hands: tuple[str, ...]
    leader: int | None
    seed: int | None
    moves: tuple[str, ...]
    marks: tuple[str, ...]
    record: str | None  # the file in which it was last saved


class Unfinished(pydantic.BaseModel):
    rules: dict[str, Any]  # as a rules file has them
    players: tuple[str, ...]
    deals: int | None
    until: int | None
    match_seed: int | None
    match_moves: list[tuple[str, ...]]  # of each deal that the match has finished
    rows: list[Row]
    deal: Deal
    folder: str  # for its records

    @pydantic.model_validator(mode="after")
    def _check_seats(self) -> Self:
        seats = load_rules(self.rules).players
        by_seat = [self.players, *(row.scores for row in self.rows if row.scores is not None)]
        if self.players.count(PERSON) != 1 or any(len(listed) != seats for listed in by_seat):
            raise ValueError("the seats do not agree")
        return self

    def series(self) -> Series:
        series = Series(Setup(load_rules(self.rules), self.players, self.deals, self.until), self.match_seed)
        for moves in self.match_moves:
            series.enter(played_on(series.next_game(), moves), ())
        series.rows = list(self.rows)
        return series

    def game(self) -> Game:
        game = Game.from_deal(self.deal.hands, self.rules, leader=self.deal.leader)
        game.seed = self.deal.seed
        return played_on(game, self.deal.moves)


class Resumable(NamedTuple):
    """A game that can be continued, as the start screen lists it."""

    path: Path
    state: Unfinished
    summary: str


def played_on(game: Game, moves: tuple[str, ...]) -> Game:
    for move in moves[len(game.plays) :]:
        game.play(move)
    return game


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
    played = len(state.match_moves)
    match = f"Match, {played} of {state.deals} deals played" if state.deals else "Match" * bool(state.until)
    parts = [
        match or f"Move {len(state.deal.moves) + 1}",
        rules_title(load_rules(state.rules)),
        ", ".join(against),
    ]
    return "  ·  ".join(parts)
