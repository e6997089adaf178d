"""Writes down each game's record, its line in the library, and the game in progress."""

import contextlib
import sys
import uuid
from collections.abc import Collection
from pathlib import Path

from big2.agents.names import absolute_name
from big2.analysis.reviews import Review
from big2.errors import Big2Error
from big2.game import Game
from big2.record import AnyRecord, load_record
from big2.rules import to_table

from ..model.library import Entry, save_record
from ..model.series import Series, moves_of
from ..model.unfinished import UNFINISHED, Deal, Resumable, Unfinished
from ..model.words import PERSON
from ..processes.coach import ReviewJob
from .session import Session


def report(text: str) -> None:
    """A line for the terminal, which may be gone."""
    with contextlib.suppress(OSError, ValueError):
        print(f"big2: {text}", file=sys.stderr)


def count_losses(session: Session, entry: Entry, record: AnyRecord, seat: int) -> ReviewJob:
    """Have the coach go through a finished game, and note in the library what its mistakes cost."""

    def note(review: Review) -> None:
        entry.lost = round(abs(review.mistakes), 2)
        session.library.note(entry)

    job = session.coach.job(record, seat)
    job.on_done = note
    return job


class Bookkeeper:
    def __init__(self, session: Session, resumed: Resumable | None = None) -> None:
        self.job: ReviewJob | None = None  # the coach's review of the game that has just ended
        self._session = session
        self._progress = resumed.path if resumed else session.home.unfinished / f"{uuid.uuid4().hex}.json"
        self._folder = Path(resumed.state.folder) if resumed else session.games_folder
        earlier = resumed and resumed.state.deal.record
        self._record = Path(earlier) if earlier else None

    def turn_page(self) -> None:
        """Another deal begins."""
        self.job = self._record = None

    def keep_progress(self, series: Series, game: Game, marks: Collection[str]) -> None:
        setup, match = series.setup, series.match
        deal = Deal(
            hands=game.deal,
            leader=game.leader,
            seed=game.seed,
            moves=moves_of(game),
            marks=tuple(sorted(marks)),
            record=str(self._record.absolute()) if self._record and not game.over else None,
        )
        state = Unfinished(
            rules=to_table(setup.rules),
            players=tuple(name if name == PERSON else absolute_name(name) for name in setup.players),
            deals=setup.deals,
            until=setup.until,
            match_seed=match.seed if match else None,
            match_moves=series.match_moves,
            rows=series.rows,
            deal=deal,
            folder=str(self._folder.absolute()),
        )
        self._session.home.store(self._progress, UNFINISHED, state)

    def drop_progress(self) -> None:
        self._session.home.remove(self._progress, UNFINISHED)

    def save(self, record: AnyRecord, seat: int | None, marks: Collection[str]) -> Path | None:
        """`seat` is the person's. If the record cannot be written, the user is told and it is printed."""
        session = self._session
        if self.job:  # it is about an earlier state of this record
            self.job.on_done = None
        try:
            if self._record and _begins_like(self._record, record):
                record.save(self._record)
            else:
                self._record = save_record(record, self._folder)
        except OSError as error:
            notice = f"Cannot save in {self._folder}: {error.strerror}. The game is printed in the terminal."
            session.tell(notice)
            report(f"{notice}\n{record}")
            return None
        report(f"saved {self._record}")
        entry = session.library.new_entry(self._record)
        entry.describe(record, seat)
        entry.marks = tuple(sorted(marks))
        session.library.note(entry)
        if entry.finished and seat is not None:
            self.job = count_losses(session, entry, record, seat)
        return self._record


def _begins_like(path: Path, record: AnyRecord) -> bool:
    """Whether `path` still holds an earlier state of this very game, and so is ours to replace."""
    try:
        earlier = load_record(path)
        return _hands(earlier) == _hands(record) and path.read_bytes() == str(earlier).encode()
    except (Big2Error, OSError):
        return False


def _hands(record: AnyRecord) -> list[tuple[str, ...]]:
    return [record.view(seat, 0).hand for seat in record.seats]
