"""The deal on the table: its positions, its marks, and when it is saved."""

from collections.abc import Collection
from pathlib import Path

from big2.game import Game
from big2.moves import Move
from big2.record import Record

from ..model.position import Position, positions_of
from ..model.series import REPLAYED, RETRY, UNDO, Series
from ..model.unfinished import Unfinished
from ..model.words import PERSON
from .bookkeeper import Bookkeeper


class GameInProgress:
    """`game` may be under way. With a person in it, it is kept for Continue after every change."""

    def __init__(
        self, books: Bookkeeper, series: Series, game: Game, marks: Collection[str] | None = None
    ) -> None:
        self.books, self.series, self.person = books, series, series.setup.person
        self.positions = positions_of(Record.from_game(game))
        is_new = marks is None
        if marks is None:  # a person who has played or watched a deal before may remember its cards
            seen = self.person is not None and books.session.library.has_seen(game.seed)
            marks = (REPLAYED,) if seen or not series.would_count(game) else ()
        self.marks, self.failed = set(marks), False
        self.is_retry = RETRY in marks
        self.start = game if self.is_retry else self.positions[0].game  # where another go begins
        if is_new and game.over:  # a dragon
            self._finish()
        self._keep()

    @property
    def latest(self) -> Position:
        return self.positions[-1]

    @property
    def ended(self) -> bool:
        return self.latest.over or self.failed

    def own_turns(self) -> list[int]:
        """The positions at which the person has moved."""
        return [turn for turn, position in enumerate(self.positions[:-1]) if position.to_move == self.person]

    def record(self, game: Game | None = None) -> Record:
        """Of this deal, or of an earlier `game` at this table."""
        name = self.books.session.preferences.name.strip() or PERSON
        names = [name if player == PERSON else player for player in self.series.setup.players]
        return Record.from_game(game or self.latest.game, names)

    def make(self, move: Move) -> None:
        self.positions.append(self.latest.after(move))
        if self.latest.over:
            self._finish()
        self._keep()

    def undo(self) -> None:
        del self.positions[self.own_turns()[-1] + 1 :]
        self.marks.add(UNDO)
        self._keep()

    def mark(self, mark: str) -> None:
        if mark not in self.marks and not self.ended:
            self.marks.add(mark)
            self._keep()

    def save(self) -> Path | None:
        return self.books.save(self.record(), self.person, self.marks)

    def followed_by(self, series: Series, game: Game) -> "GameInProgress":
        """The next deal at this table. This one is given up if it has not ended."""
        if not self.latest.over:
            self.series.enter(self.latest.game, self.marks)
        if self.own_turns() and not self.ended:
            self.save()
        return GameInProgress(self.books.next_page(), series, game, (RETRY,) if self.is_retry else None)

    def leave(self) -> None:
        """A retry, or a game that the person has not begun, is not worth coming back to."""
        if self.own_turns() and not self.ended and not self.is_retry:
            self.save()
            self._keep()
        elif not self.own_turns() and not self.series.rows:
            self.books.keep_progress(None)

    def _finish(self) -> None:
        series = self.series
        series.enter(self.latest.game, self.marks)
        if series.match and series.rows[-1].counts:
            self.books.match = series.match.seed, series.played
        self.save()

    def _keep(self) -> None:
        series, books, game = self.series, self.books, self.latest.game
        if self.person is not None and not self.is_retry:
            state = Unfinished.of(series, game, self.marks, books.folder, books.file)
            books.keep_progress(None if game.over and (series.over or not series.match) else state)
