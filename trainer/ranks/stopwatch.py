"""Where the seconds of an update go."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager


class Stopwatch:
    """Time counts towards the innermost phase only, so the phases add up to the whole."""

    def __init__(self) -> None:
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._phase = "other"
        self._since = time.perf_counter()

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        outer = self._switch(name)
        try:
            yield
        finally:
            self._switch(outer)

    def lap(self) -> dict[str, float]:
        """The seconds of each phase since the last lap."""
        self._switch(self._phase)
        seconds = dict(self._seconds)
        self._seconds.clear()
        return seconds

    def _switch(self, name: str) -> str:
        now, ended = time.perf_counter(), self._phase
        self._seconds[ended] += now - self._since
        self._phase, self._since = name, now
        return ended
