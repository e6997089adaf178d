"""Deals that are played one after another, with one score sheet: a match, or single deals at one table."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from big2.errors import Big2Error
from big2.game import Game
from big2.language import counted, listed, phrase, phrase_in
from big2.match import Match
from big2.record import Record
from big2.rules import Rules

from .words import PERSON

# Marks on a game, as files store them. The first five are kinds of help.
HINT, UNDO, REVEALED, INSPECTOR, TUTOR = "hint", "undo", "revealed hands", "inspector", "tutor"
REPLAYED, RETRY, ENTERED = "replayed", "retry", "entered"
ELSEWHERE = "saved elsewhere"  # nobody knows whether such a game was played with help
_MARK_TITLES = {
    HINT: phrase_in("note on a game", "hint"),
    UNDO: phrase_in("note on a game", "undo"),
    REVEALED: phrase_in("note on a game", "revealed hands"),
    INSPECTOR: phrase_in("note on a game", "inspector"),
    TUTOR: phrase_in("note on a game", "tutor"),
    REPLAYED: phrase_in("note on a game", "replayed"),
    RETRY: phrase_in("note on a game", "retry"),
    ENTERED: phrase_in("note on a game", "entered"),
    ELSEWHERE: phrase_in("note on a game", "saved elsewhere"),
}


def mark_titles(marks: Collection[str]) -> list[str]:
    return [_MARK_TITLES.get(mark, mark) for mark in marks]


@dataclass(frozen=True)
class Setup:
    """Who plays, under which rules, and for how long."""

    rules: Rules
    players: tuple[str, ...]  # by seat: an agent's name, or PERSON
    deals: int | None = None  # this or `until` makes a match
    until: int | None = None

    @property
    def person(self) -> int | None:
        return self.players.index(PERSON) if PERSON in self.players else None


class Row(NamedTuple):
    seed: int | None
    scores: tuple[int, ...] | None  # None for a deal that was given up
    marks: tuple[str, ...]
    counts: bool  # towards the totals
    moves: tuple[str, ...] = ()
    leader: int | None = None


class Series:
    """A `Match`, or single deals, with a row on the sheet for every go at a deal. Only the first go counts.

    A change of rules or players is a new series. `rows` are those of a series that is continued.
    """

    def __init__(self, setup: Setup, seed: int | None = None, rows: Sequence[Row] = ()) -> None:
        self.setup, self.rows = setup, list(rows)
        self.match: Match | None = None
        if setup.deals or setup.until:
            self.match = Match(setup.rules, deals=setup.deals, until=setup.until, seed=seed)
            for row in rows:
                for move in row.moves[len(self.match.game.plays) :] if row.counts else ():
                    self.match.play(move)

    @property
    def totals(self) -> tuple[int, ...]:
        scores = [row.scores for row in self.rows if row.counts and row.scores]
        return tuple(sum(deal[seat] for deal in scores) for seat in range(len(self.setup.players)))

    @property
    def played(self) -> int:
        return sum(row.counts for row in self.rows)

    @property
    def over(self) -> bool:
        return self.match is not None and self.match.over and self.played >= len(self.match.games)

    @property
    def title(self) -> str:
        """What the totals are the totals of."""
        if self.match:
            after = counted("Match after {count} deal", "Match after {count} deals", self.played)
            return after if self.played else phrase("Match")
        given_up = sum(row.scores is None for row in self.rows)
        games = counted("{count} game", "{count} games", self.played)
        lost = counted("{count} given up", "{count} given up", given_up)
        counts = listed([games if self.played else "", lost if given_up else ""])
        return listed([phrase("Score"), counts], phrase_in("a heading, then its counts", "{first}, {second}"))

    def progress(self, between_deals: bool) -> str:
        """Which deal of the match this is; empty if it is no match."""
        number = self.played + (not between_deals)
        if self.setup.deals:
            return phrase("deal {number} of {deals}", number=number, deals=self.setup.deals)
        return (
            phrase("deal {number}, until a total of −{until}", number=number, until=self.setup.until)
            if self.match
            else ""
        )

    def next_game(self, seed: int | None = None) -> Game:
        """A match has its own deals. Otherwise the deal is that of `seed`, or a fresh one."""
        if not self.match:
            return Game(seed, self.setup.rules)
        dragons = self.match.games[self.played :]  # a match counts them at once, before the table shows them
        return (*dragons, self.match.game)[0].copy()

    def game_at(self, place: int) -> Game | None:
        """That of a row, unless the sheet cannot deal it again."""
        row = self.rows[place]
        if self.match and row.counts:
            return self.match.games[sum(earlier.counts for earlier in self.rows[:place])]
        if row.seed is None:
            return None
        try:
            game = Game(row.seed, self.setup.rules, leader=row.leader)
            for move in row.moves[len(game.plays) :]:
                game.play(move)
        except Big2Error:  # the stored row is damaged
            return None
        return game if game.over == (row.scores is not None) else None  # version 1 kept no moves

    def would_count(self, game: Game) -> bool:
        if self.match:
            return not self.over and game.deal == self.next_game().deal
        return all(row.seed != game.seed for row in self.rows)

    def enter(self, game: Game, marks: Collection[str]) -> None:
        """Write down a deal that has ended, or is given up."""
        counts = game.over and self.would_count(game) and RETRY not in marks
        scores, moves = game.scores if game.over else None, Record.from_game(game).moves
        if counts and self.match and moves:
            self.match.add(game)
        self.rows.append(Row(game.seed, scores, tuple(sorted(marks)), counts, moves, game.leader))
