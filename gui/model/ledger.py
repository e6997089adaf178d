"""A file of JSON lines that only grows, so that a crash or another window can spoil no earlier line."""

import contextlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

import pydantic

from big2.errors import Big2Error
from big2.language import phrase
from big2.plumbing.files import os_reason
from big2.plumbing.formats import Format

from .home import Home

Noted = TypeVar("Noted", bound=pydantic.BaseModel)


class Ledger(Generic[Noted]):
    """A later line replaces an earlier one with the same key. One that cannot be read is passed over."""

    def __init__(
        self, home: Home, path: Path, kind: Format[Any], model: type[Noted], key: Callable[[Noted], str]
    ) -> None:
        self.noted: dict[str, Noted] = {}
        self._home, self._path, self._kind, self._model, self._key = home, path, kind, model, key
        self._read_up_to = 0  # in bytes
        self._unwritten = b""
        self.catch_up()

    def note(self, item: Noted) -> None:
        self.noted[self._key(item)] = item
        line = json.dumps({"version": self._kind.version, **item.model_dump(exclude_defaults=True)})
        self._unwritten += f"\n{line}".encode()  # the break comes first, in case a crash cut the last line
        self.flush()

    def flush(self) -> None:
        """Lines that cannot be written wait for the next call."""
        if not self._unwritten:
            return
        try:
            with self._home.locked(), self._path.open("ab") as file:
                file.write(self._unwritten)
            self._unwritten = b""
        except OSError as error:
            self._home.complain(
                phrase("Cannot add to the list {path}: {reason}.", path=self._path, reason=os_reason(error))
            )

    def catch_up(self) -> dict[str, Noted]:
        """Read the lines that are new, which may be another window's. Returns all that is noted."""
        with contextlib.suppress(OSError), self._path.open("rb") as file:
            file.seek(self._read_up_to)
            for line in file:
                with contextlib.suppress(Big2Error, ValueError, TypeError, KeyError, RecursionError):
                    fields = json.loads(line)
                    item = self._model.model_validate(self._kind.upgrade(fields, fields["version"]))
                    self.noted[self._key(item)] = item
            self._read_up_to = file.tell()
        return self.noted
