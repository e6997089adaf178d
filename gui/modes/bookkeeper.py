"""Writes down each game's record, its line in the library, and the game in progress."""

import contextlib
import copy
import sys
import uuid
from collections.abc import Collection
from pathlib import Path

from big2.analysis.reviews import Review
from big2.errors import Big2Error
from big2.record import AnyRecord, load_record

from ..model.library import Entry, save_record
from ..model.unfinished import UNFINISHED, Resumable, Unfinished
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
        self.session = session
        self.folder = resumed.state.folder if resumed else session.games_folder
        self.file = resumed.state.saved_as if resumed else None  # of the record
        self._progress = resumed.path if resumed else session.home.unfinished / f"{uuid.uuid4().hex}.json"

    def next_page(self) -> "Bookkeeper":
        """For the next deal at this table."""
        books = copy.copy(self)
        books.job = books.file = None
        return books

    def keep_progress(self, state: Unfinished) -> None:
        self.session.home.store(self._progress, UNFINISHED, state)

    def drop_progress(self) -> None:
        self.session.home.remove(self._progress, UNFINISHED)

    def save(self, record: AnyRecord, seat: int | None, marks: Collection[str]) -> Path | None:
        """`seat` is the person's. If the record cannot be written, the user is told and it is printed."""
        session = self.session
        if self.job:  # it is about an earlier state of this record
            self.job.on_done = None
        try:
            if self.file and _begins_like(self.file, record):
                record.save(self.file)
            else:
                self.file = save_record(record, self.folder)
        except OSError as error:
            notice = f"Cannot save in {self.folder}: {error.strerror}. The game is printed in the terminal."
            session.tell(notice)
            report(f"{notice}\n{record}")
            return None
        report(f"saved {self.file}")
        entry = session.library.new_entry(self.file)
        entry.describe(record, seat)
        entry.marks = tuple(sorted(marks))
        session.library.note(entry)
        if entry.finished and seat is not None:
            self.job = count_losses(session, entry, record, seat)
        return self.file


def _begins_like(path: Path, record: AnyRecord) -> bool:
    """Whether `path` still holds an earlier state of this very game, and so is ours to replace."""
    try:
        earlier = load_record(path)
        return _hands(earlier) == _hands(record) and path.read_bytes() == str(earlier).encode()
    except (Big2Error, OSError):
        return False


def _hands(record: AnyRecord) -> list[tuple[str, ...]]:
    return [record.view(seat, 0).hand for seat in record.seats]
