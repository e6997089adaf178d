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
    """Passes everything on to `stream`, and calls `on_failure` if writing to it fails."""

    def __init__(self, stream: TextIO, on_failure: Callable[[OSError], None]) -> None:
        self._stream, self._on_failure = stream, on_failure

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
            with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())
            self._on_failure(error)


def _stop(error: OSError) -> None:
    if error.errno in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as the second
        raise ReaderGoneError(errno.EPIPE, "stdout was closed") from None
    raise OSError(error.errno, error.strerror, "stdout") from None


def _ignore(error: OSError) -> None:
    pass


def _guarded(stream: TextIO | None, on_failure: Callable[[OSError], None]) -> TextIO:
    """A stream is None if the command was started with it closed."""
    return cast(TextIO, _Stream(stream or io.StringIO(), on_failure))


@contextlib.contextmanager
def _guarding(on_stdout_failure: Callable[[OSError], None]) -> Iterator[None]:
    with (
        contextlib.redirect_stdout(_guarded(sys.stdout, on_stdout_failure)),
        contextlib.redirect_stderr(_guarded(sys.stderr, _ignore)),
    ):
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                sys.stdout.flush()


def guarded_output() -> contextlib.AbstractContextManager[None]:
    """For a command. Results go to stdout, so a failure there raises. Notices on stderr never do."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a file or a pipe its code page, which may lack ♦ or a Chinese name.
            chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")
    return _guarding(_stop)


def optional_output() -> contextlib.AbstractContextManager[None]:
    """For work whose result is on disk, and which must go on when nobody can read what it prints."""
    return _guarding(_ignore)
