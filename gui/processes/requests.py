"""Results of calls in another process, asked for on demand and kept."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

from big2.errors import Big2Error
from big2.language import cause

from .process import AgentProcess

Answer = TypeVar("Answer")


class Requests(Generic[Answer]):
    """What `function` returns in `process`, by key. Asking never waits."""

    def __init__(self, process: AgentProcess, function: Callable[..., Answer]) -> None:
        self.error: str | None = None  # of the latest call that failed
        self._process, self._function = process, function
        self._waiting: dict[Hashable, Future[Answer]] = {}
        self._known: dict[Hashable, Answer | None] = {}

    def get(self, key: Hashable, *arguments: Any) -> Answer | None:
        """None until the answer has come, and for good if the call fails."""
        if key not in self._known and key not in self._waiting:
            self._waiting[key] = self._process.submit(self._function, *arguments)
        return self._known.get(key)

    def collect(self) -> bool:
        """Take in the answers that have come, and say whether there were any."""
        answered = [key for key, future in self._waiting.items() if future.done()]
        for key in answered:
            try:
                self._known[key] = self._waiting.pop(key).result()
            except Big2Error as error:
                self._known[key], self.error = None, cause(error)
        return bool(answered)

    def cancel(self) -> None:
        """Drop the calls that have not begun. `get` asks again for any that is still wanted."""
        self._waiting = {key: future for key, future in self._waiting.items() if not future.cancel()}

    def forget(self) -> None:
        self.cancel()
        self._waiting, self._known, self.error = {}, {}, None
