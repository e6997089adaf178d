"""`metrics.jsonl`: one line of JSON for each update. Trouble with this file never stops a run."""

import json
import math
from collections import deque
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from big2.errors import Big2Error
from big2.plumbing.files import sync_file

from ..reporting.console import warn
from .paths import METRICS

_MOST_UNWRITTEN_LINES = 10_000


def each_update(run: Path) -> Iterator[dict[str, Any]]:
    """The metrics of each update in turn. Damaged lines are left out, with one warning."""
    path, damaged = run / METRICS, []
    if not path.is_file():
        raise Big2Error(f"{run} is not a run: it has no {METRICS}")
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            if metrics := _parse(line):
                yield metrics
            elif line.strip() and line.endswith(b"\n"):  # without its end, a trainer may be writing it
                damaged.append(number)
    if damaged:
        more = f" and {len(damaged) - 1:,} more" if damaged[1:] else ""
        warn(f"{path} is damaged: left out line {damaged[0]}{more}")


def numbers_of(metrics: Mapping[str, Any]) -> dict[str, float]:
    """What can be drawn. The score against an opponent is named `against/NAME`."""
    against = metrics.get("against")
    scores = (
        {f"against/{name}": one["score"] for name, one in against.items()}
        if isinstance(against, dict)
        else {}
    )
    return {name: value for name, value in {**metrics, **scores}.items() if isinstance(value, int | float)}


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        metrics = json.loads(line)
        whole = all(isinstance(metrics[name], int | float) for name in ("update", "games", "seconds"))
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return metrics if whole else None


class MetricsLog:
    """Appends the lines. Those that cannot be written wait in memory for the next attempt."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._unwritten: deque[bytes] = deque(maxlen=_MOST_UNWRITTEN_LINES)
        self._cut_to: int | None = None  # the size to cut the file back to before appending
        self._warned = False

    def start_after(self, update: int) -> None:
        """Drop the lines of later updates, which a crash has lost and the run will now make again."""
        size = kept = end = 0
        lacks_line_end = False
        try:
            with self._path.open("a+b") as file:
                file.seek(0)
                for line in file if self._path.is_file() else ():
                    size += len(line)
                    if (metrics := _parse(line)) and metrics["update"] <= update:
                        kept, end, lacks_line_end = kept + 1, size, not line.endswith(b"\n")
        except OSError as error:
            self._complain(error)
            return
        if kept < update:
            warn(f"{self._path} has lost {update - kept:,} of its {update:,} lines")
        self._cut_to = end
        if lacks_line_end:
            self._unwritten.append(b"\n")
        self.flush()

    def append(self, metrics: Mapping[str, Any]) -> None:
        finite = {name: None if _is_not_finite(value) else value for name, value in metrics.items()}
        self._unwritten.append(json.dumps(finite).encode() + b"\n")
        self.flush()

    def flush(self) -> None:
        if not self._unwritten and self._cut_to is None:
            return
        try:
            with self._path.open("ab") as file:
                if self._cut_to is None:
                    self._cut_to = file.tell()  # should this write be torn
                elif self._cut_to < file.tell():
                    file.truncate(self._cut_to)
                file.write(b"".join(self._unwritten))
        except OSError as error:
            self._complain(error)
        else:
            self._unwritten.clear()
            self._cut_to = None

    def sync(self) -> None:
        """Wait until the lines written so far are on the disk. Another thread may call this."""
        try:
            with self._path.open("ab") as file:
                sync_file(file)
        except OSError as error:
            self._complain(error)

    def _complain(self, error: OSError) -> None:
        if not self._warned:
            warn(f"cannot write {self._path}: {error.strerror}. Training goes on, and will try again")
        self._warned = True


def _is_not_finite(value: object) -> bool:
    """JSON has no NaN and no infinity."""
    return isinstance(value, float) and not math.isfinite(value)
