"""A clock that stands still while the process is paused, and where the seconds of an update go."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

_SHORTEST_PAUSE = 1.0  # seconds


class AwakeClock:
    """Seconds that leave out pauses: Ctrl-Z, a job that its scheduler suspends, a sleeping laptop.

    No system reports all of those. But the watchdog's thread reads this clock many times a second, so a
    long gap between two readings, in which the process used no CPU either, can only be a pause.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._wall, self._cpu = time.perf_counter(), time.process_time()
        self._seconds = 0.0

    def now(self) -> float:
        with self._lock:
            wall, cpu = time.perf_counter(), time.process_time()
            passed, worked = wall - self._wall, cpu - self._cpu
            self._seconds += worked if passed - worked > _SHORTEST_PAUSE else passed
            self._wall, self._cpu = wall, cpu
            return self._seconds


clock = AwakeClock()


class Stopwatch:
    """Time counts towards the innermost phase only, so the phases add up to the whole."""

    def __init__(self) -> None:
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._phase = "other"
        self._since = clock.now()

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        outer = self._switch(name)
        try:
            yield
        finally:
            self._switch(outer)

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """Time that counts towards no phase, and so not towards the budget."""
        before = self.lap()
        try:
            yield
        finally:
            self._seconds, self._since = defaultdict(float, before), clock.now()

    def lap(self) -> dict[str, float]:
        """The seconds of each phase since the last lap."""
        self._switch(self._phase)
        seconds = dict(self._seconds)
        self._seconds.clear()
        return seconds

    def _switch(self, name: str) -> str:
        now, ended = clock.now(), self._phase
        self._seconds[ended] += now - self._since
        self._phase, self._since = name, now
        return ended
