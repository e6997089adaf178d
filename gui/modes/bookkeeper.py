"""Writes down each game's record, its line in the library, and the game in progress."""

import contextlib
import sys
from collections.abc import Collection
from functools import partial
from pathlib import Path

from big2.analysis.reviews import Review
from big2.errors import Big2Error
from big2.language import phrase
from big2.plumbing.files import os_reason
from big2.record import AnyRecord, load_record

from ..model.home import contents_of
from ..model.library import Entry, save_record
from ..model.series import RETRY
from ..model.unfinished import Progress, ProgressFile, Resumable
from ..processes.coach import ReviewJob
from ..processes.coaching import Takeaways
from .session import Session


def report(text: str) -> None:
    """A line for the terminal, which may be gone."""
    with contextlib.suppress(OSError, ValueError):
        print(f"big2: {text}", file=sys.stderr)


def count_losses(session: Session, entry: Entry, record: AnyRecord, seat: int) -> ReviewJob:
    """Have the coach go through a finished game, note what its mistakes cost, and keep them for practice."""

    def keep(review: Review, takeaways: Takeaways) -> None:
        if RETRY not in entry.marks:  # its first moves are another game's, and maybe another player's
            session.practice.add(takeaways.mistakes)
        session.library.amend(entry, lost=round(abs(review.mistakes), 2), digest=tuple(takeaways.digest))

    job = session.coach.job(record, seat)
    job.on_done = keep
    return job


class Bookkeeper:
    """For one deal. Its record's file is replaced only while it holds what this window last saw there."""

    def __init__(self, session: Session, resumed: Resumable | None = None) -> None:
        self.session = session
        self.job: ReviewJob | None = None  # the coach's review of the game that has just ended
        self.folder = session.games_folder or (resumed.state.folder if resumed else session.home.games)
        self.file: Path | None = None  # of the record
        self.match: tuple[int, int] | None = None  # as an Entry has it
        self._seen: bytes | None = None
        self._progress = resumed.file if resumed else ProgressFile(session.home)
        self._drops_when_saved = False
        if resumed and (file := resumed.state.saved_as) and file.parent == self.folder.absolute():
            self.file, self._seen = file, _earlier_state(file, resumed.state.record)

    def next_page(self) -> "Bookkeeper":
        """For the next deal at this table."""
        books = Bookkeeper(self.session)
        books.folder = self.folder
        if not self._drops_when_saved:
            books._progress = self._progress
        return books

    def keep_progress(self, state: Progress | None) -> None:
        """With None there is nothing to continue, but the last state stays until the record is safe."""
        self._drops_when_saved = state is None and self in self.session.unsaved
        if not self._drops_when_saved:
            self._progress.keep(state)

    def save(self, record: AnyRecord, seat: int | None, marks: Collection[str]) -> Path | None:
        """`seat` is the person's. A record that cannot be written is printed, and is tried again later."""
        if self.job:  # it is about an earlier state of this record
            self.job.on_done = None
        write = self.session.unsaved[self] = partial(self._write, record, seat, tuple(sorted(marks)))
        try:
            return write()
        except OSError as error:
            notice = phrase(
                "Cannot save in {folder}: {reason}. The game is printed in the terminal, and will be "
                "saved as soon as it can be.",
                folder=self.folder,
                reason=os_reason(error),
            )
            self.session.tell(notice)
            report(f"{notice}\n{record}")
            return None

    def _write(self, record: AnyRecord, seat: int | None, marks: tuple[str, ...]) -> Path:
        session, text = self.session, str(record).encode()
        with session.home.locked():
            found = contents_of(self.file) if self.file else None
            if self.file and found and found == self._seen:
                record.save(self.file)
            elif self.file and found and text == self._seen:  # only another window has added anything
                del session.unsaved[self]
                return self.file
            else:
                self.file = save_record(record, self.folder)
        self._seen = text
        del session.unsaved[self]
        report(f"saved {self.file}")
        entry = session.library.new_entry(self.file)
        entry.describe(record, seat)
        entry.marks, entry.match = marks, self.match
        session.library.note(entry)
        if entry.finished and seat is not None:
            self.job = count_losses(session, entry, record, seat)
        if self._drops_when_saved:
            self.keep_progress(None)
        return self.file


def _earlier_state(path: Path, record: AnyRecord | None) -> bytes | None:
    """What the table wrote to `path`, if `record` has all of that and so may take its place."""
    with contextlib.suppress(Big2Error):
        saved = load_record(path)
        if record and _hands(saved) == _hands(record) and saved.moves == record.moves[: len(saved.moves)]:
            return str(saved).encode()
    return None


def _hands(record: AnyRecord) -> list[tuple[str, ...]]:
    return [record.view(seat, 0).hand for seat in record.seats]
