"""A command's stdout and stderr, which may lose their reader at any time, as in `big2 rules | head`."""

import contextlib
import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, TextIO, cast


class ReaderGoneError(BrokenPipeError):
    """Nobody reads stdout any more. A broken pipe to a worker is a failure, but this is not."""


class _Stream:
    """Passes everything on to `stream`, and calls `on_failure` once if writing to it fails."""

    def __init__(self, stream: TextIO, on_failure: Callable[[OSError], None]) -> None:
        self._stream, self._on_failure = stream, on_failure
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a Windows pipe cannot encode ♦ or a Chinese name

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, call: Callable[..., object], *arguments: str) -> None:
        try:
            call(*arguments)
        except OSError as error:
            # Or Python would fail again on what is still buffered, as it exits.
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())
            self._on_failure(error)


def _stop(error: OSError) -> None:
    if error.errno in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as the second
        raise ReaderGoneError(errno.EPIPE, "stdout was closed") from None
    raise OSError(error.errno, error.strerror, "stdout") from None


def _guarded(stream: TextIO | None, on_failure: Callable[[OSError], None]) -> TextIO:
    """A stream is None if the command was started with it closed."""
    return cast(TextIO, _Stream(stream or io.StringIO(), on_failure))


@contextlib.contextmanager
def guarded_output() -> Iterator[None]:
    """Results go to stdout, so a failure there raises. Notices go to stderr, and are never worth a stop."""
    with (
        contextlib.redirect_stdout(_guarded(sys.stdout, _stop)),
        contextlib.redirect_stderr(_guarded(sys.stderr, lambda _: None)),
    ):
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                sys.stdout.flush()
