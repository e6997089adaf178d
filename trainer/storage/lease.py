"""The right to write in a run folder, which one trainer has at a time."""

import contextlib
import secrets
from pathlib import Path

from big2.errors import Big2Error
from big2.plumbing.locks import take_lock

from ..reporting.console import warn


class Lease:
    """A lock keeps a second trainer out, but not once the folder has been deleted, the lock file with it.

    So the holder also leaves a random token in the folder, and looks for it before it writes.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._marker = folder, folder / ".big2-trainer"
        self._token = secrets.token_hex(16).encode()
        try:
            self._lock = take_lock(folder / ".lock", seconds=0)
        except TimeoutError:
            raise Big2Error(f"another trainer is using the run folder {folder}") from None
        if not self._lock:
            warn(f"the file system of {folder} has no locks, so a second trainer there would take over")

    def mark(self) -> None:
        self._marker.write_bytes(self._token)

    def check(self) -> None:
        if not self._is_marked():
            raise Big2Error(
                f"the run folder {self._folder} was deleted, moved or taken over by another trainer, "
                "so this one has stopped"
            )

    def release(self) -> None:
        with contextlib.suppress(OSError):
            if self._is_marked():
                self._marker.unlink()
        if self._lock:
            self._lock.release()

    def _is_marked(self) -> bool:
        try:
            return self._marker.read_bytes() == self._token
        except (FileNotFoundError, NotADirectoryError):
            return False
