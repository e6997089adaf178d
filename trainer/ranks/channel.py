"""Messages between the supervisor and one worker, over the worker's standard input and output."""

import io
import marshal
import pickle
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from types import CodeType
from typing import IO, Any

import cloudpickle

_GREETING = b"big2 channel\n"  # what comes before it was printed while Python started


class Channel:
    """A message is a kind and its values. Threads read and write them, so neither side ever blocks.

    `receive` is called with each message from the reading thread, last of all with the kind "closed".
    """

    def __init__(self, reader: IO[bytes], writer: IO[bytes], receive: Callable[..., None]) -> None:
        self._outbox: queue.SimpleQueue[tuple[Any, ...] | None] = queue.SimpleQueue()
        self._writing = threading.Thread(target=self._write, args=(writer,), daemon=True)
        self._writing.start()
        threading.Thread(target=self._read, args=(reader, receive), daemon=True).start()

    def send(self, *message: Any) -> None:
        self._outbox.put(message)

    def close(self) -> None:
        """Returns when all that was sent is written, or the other side is gone."""
        self._outbox.put(None)
        self._writing.join()

    def _write(self, writer: IO[bytes]) -> None:
        with suppress(OSError), writer:
            writer.write(_GREETING)
            while message := self._outbox.get():
                pickle.dump(message, writer)
                writer.flush()

    def _read(self, reader: IO[bytes], receive: Callable[..., None]) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError), reader:
            any(line.endswith(_GREETING) for line in reader)
            while True:
                receive(pickle.load(reader))
        receive(("closed",))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would drop the name of its file, which tracebacks need
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


def pack(value: object) -> bytes:
    """For `pickle.loads`. A class or a function of a script or a notebook travels whole, with its globals."""
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()
