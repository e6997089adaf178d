"""TensorBoard events, written by the caller: the thread of a `SummaryWriter` dies on a full disk."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tensorboardX.event_file_writer import EventsWriter
from tensorboardX.proto.event_pb2 import Event, SessionLog
from tensorboardX.proto.summary_pb2 import Summary

_SECONDS_BETWEEN_FLUSHES = 10


class Events:
    """The step is the number of games."""

    def __init__(self, folder: Path, games: int) -> None:
        folder.mkdir(exist_ok=True)
        # An absolute path, or tensorboardX would take a folder named like "s3:x" for a bucket.
        self._writer = EventsWriter(str(folder.absolute() / "events"))
        self._flushed = time.monotonic()
        self._write(games + 1, session_log=SessionLog(status=SessionLog.START))  # hides what a resume cut off

    def add(self, metrics: Mapping[str, Any]) -> None:
        values = [
            Summary.Value(tag=name.replace("time_", "time/"), simple_value=value)
            for name, value in metrics.items()
        ]
        self._write(metrics["games"], summary=Summary(value=values))
        if time.monotonic() - self._flushed > _SECONDS_BETWEEN_FLUSHES:
            self._writer.flush()
            self._flushed = time.monotonic()

    def close(self) -> None:
        self._writer.close()

    def _write(self, games: int, **content: Any) -> None:
        self._writer.write_event(Event(wall_time=time.time(), step=games, **content))
