"""The folder in which the table keeps what it remembers. No game depends on being able to write there."""

import contextlib
import json
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import platformdirs
import pydantic

from big2.errors import Big2Error
from big2.language import phrase
from big2.plumbing.files import os_reason, read_text, user_path, write_atomically
from big2.plumbing.formats import Format
from big2.plumbing.locks import take_lock

Stored = TypeVar("Stored")
_MAX_BYTES = 10_000_000
_LOCK_SECONDS = 2


def default_folder() -> Path:
    chosen = os.environ.get("BIG2_HOME")
    return user_path(chosen).absolute() if chosen else platformdirs.user_data_path("big2", appauthor=False)


class Home:
    """Files are written by a thread, in order, so that a slow disk never holds up a frame."""

    def __init__(self, folder: Path) -> None:
        self.settings = folder / "settings.json"
        self.games = folder / "games"
        self.results = folder / "results.jsonl"
        self.mistakes = folder / "mistakes.jsonl"
        self.answers = folder / "answers.jsonl"
        self.unfinished = folder / "unfinished"
        self.rules = folder / "rules"
        self.problems: list[str] = []  # for the user, who has not been told yet
        self._folder = folder
        self._owed: dict[object, Callable[[], object]] = {}  # the writes that failed, by owner
        self._told: set[str] = set()
        self._writer = ThreadPoolExecutor(1)

    def write(self, owner: object, write: Callable[[], object]) -> None:
        """Call `write` under the lock. If it fails, `retry` repeats it, until `owner` hands in another."""

        def attempt() -> None:
            try:
                with self.locked():
                    write()
                self._owed.pop(owner, None)
            except OSError as error:
                self._owed[owner] = attempt
                self.complain(
                    phrase(
                        "Cannot keep your settings or games in {folder}: {reason}.",
                        folder=self._folder,
                        reason=os_reason(error),
                    )
                )

        self._writer.submit(attempt)

    def retry(self) -> None:
        self._writer.submit(lambda: [attempt() for attempt in list(self._owed.values())])

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other windows out between a look at a file and a write to it.

        Where there are no locks, or a stopped process holds this one, the look alone must do.
        """
        with contextlib.ExitStack() as held:
            with contextlib.suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                if lock := take_lock(self._folder / ".lock", _LOCK_SECONDS):
                    held.callback(lock.release)
            yield

    def flush(self) -> None:
        self._writer.submit(lambda: None).result()

    def complain(self, problem: str) -> None:
        """Each problem is told once."""
        if problem not in self._told:
            self._told.add(problem)
            self.problems.append(problem)


def contents_of(path: Path) -> bytes | None:
    """None if there is no such file."""
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def store(path: Path, kind: Format[Any], contents: pydantic.BaseModel) -> bytes:
    """Returns what the file now holds."""
    data = json.dumps({"version": kind.version, **contents.model_dump(mode="json")}, indent=1).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, data)
    return data


def load_stored(path: Path, kind: Format[Any], validate: Callable[[Any], Stored]) -> Stored:
    """Read what `store` wrote. Whatever is wrong with the file, that is a Big2Error."""
    try:
        contents = json.loads(read_text(path, kind.name, _MAX_BYTES))
        return validate(kind.upgrade(contents, contents["version"]))
    except Big2Error:
        raise
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Big2Error(phrase("the file {path} is damaged", path=path)) from None
