"""The folder in which the table keeps what it remembers. No game depends on being able to write there."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import platformdirs
import pydantic

from big2.errors import Big2Error
from big2.plumbing.files import read_text, user_path, write_atomically
from big2.plumbing.formats import Format

Stored = TypeVar("Stored", bound=pydantic.BaseModel)
_MAX_BYTES = 10_000_000


def default_folder() -> Path:
    chosen = os.environ.get("BIG2_HOME")
    return user_path(chosen).absolute() if chosen else platformdirs.user_data_path("big2", appauthor=False)


class Home:
    """Files are written by a thread, in order, so that a slow disk never holds up a frame."""

    def __init__(self, folder: Path) -> None:
        self.settings = folder / "settings.json"
        self.games = folder / "games"
        self.results = folder / "results.jsonl"
        self.unfinished = folder / "unfinished"
        self.rules = folder / "rules"
        self.problems: list[str] = []  # for the user, who has not been told yet
        self._told: set[str] = set()
        self._writer = ThreadPoolExecutor(1)

    def store(self, path: Path, kind: Format[Any], contents: pydantic.BaseModel) -> None:
        text = json.dumps({"version": kind.version, **contents.model_dump(mode="json")}, indent=1)
        self._writer.submit(self._write, path, kind.name, text.encode())

    def remove(self, path: Path, kind: Format[Any]) -> None:
        self._writer.submit(self._write, path, kind.name, None)

    def flush(self) -> None:
        self._writer.submit(lambda: None).result()

    def complain(self, problem: str) -> None:
        """Each problem is told once."""
        if problem not in self._told:
            self._told.add(problem)
            self.problems.append(problem)

    def _write(self, path: Path, what: str, data: bytes | None) -> None:
        try:
            if data is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, data)
            elif path.exists():
                path.unlink()
        except OSError as error:
            self.complain(f"Cannot keep the {what} in {path.parent}: {error.strerror}.")


def load_stored(path: Path, kind: Format[Any], model: type[Stored]) -> Stored:
    """Read what `Home.store` wrote. Whatever is wrong with the file, that is a Big2Error."""
    try:
        contents = json.loads(read_text(path, kind.name, _MAX_BYTES))
        return model.model_validate(kind.upgrade(contents, contents["version"]))
    except Big2Error:
        raise
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Big2Error(f"the {kind.name} {path} is damaged") from None
