"""The metrics again, as a TensorBoard event file.

The file is a series of TensorBoard's `Event` messages, which tensorboardX's public `RecordWriter` frames.
Its `SummaryWriter` will not do: its thread dies on a full disk, and then blocks the caller for ever.
"""

import contextlib
import re
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tensorboardX import RecordWriter
from tensorboardX.proto.event_pb2 import Event, SessionLog
from tensorboardX.proto.summary_pb2 import Summary

from ..storage.metrics import numbers_of
from .console import warn

_SECONDS_BETWEEN_FLUSHES = 10


class Events:
    """TensorBoard's step is the number of games. If the file cannot be written, the run goes on without."""

    def __init__(self, folder: Path, games: int) -> None:
        self._writer: RecordWriter | None = None
        self._flushed = time.monotonic()
        with self._optional():
            folder.mkdir(exist_ok=True)
            # Absolute, or tensorboardX would take a folder named like "s3:x" for a bucket.
            self._writer = RecordWriter(str(folder.absolute() / f"events.out.tfevents.{time.time():.6f}"))
            self._write(0, file_version="brain.Event:2")
            # This makes TensorBoard hide the points of updates that a crash lost.
            self._write(games + 1, session_log=SessionLog(status=SessionLog.START))

    def add(self, metrics: Mapping[str, Any]) -> None:
        values = [
            Summary.Value(tag=re.sub("^time_", "time/", name), simple_value=value)
            for name, value in numbers_of(metrics).items()
        ]
        with self._optional():
            self._write(metrics["games"], summary=Summary(value=values))
            if self._writer and time.monotonic() - self._flushed > _SECONDS_BETWEEN_FLUSHES:
                self._writer.flush()
                self._flushed = time.monotonic()

    def close(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            with contextlib.suppress(OSError):
                writer.close()

    def _write(self, games: int, **content: Any) -> None:
        if self._writer:
            self._writer.write(Event(wall_time=time.time(), step=games, **content).SerializeToString())

    @contextlib.contextmanager
    def _optional(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            warn(f"cannot write TensorBoard's events: {error}. Training goes on without them")
            self.close()
