"""Ctrl-C and the other signals that ask a command to stop, and the work that must not be cut short."""

import contextlib
import signal
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")

_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]
_INSISTENT = 3  # not two, since a wrapper such as `timeout` may pass on a signal that we got as well


class Stopped(KeyboardInterrupt):
    """Any of the signals, so that whatever tidies up after Ctrl-C does so after each."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


@dataclass
class _Requests:
    count: int = 0
    waiting: KeyboardInterrupt | None = None
    must_wait: bool = False


_requests = _Requests()


def _on_signal(number: int, frame: object) -> None:
    _requests.count += 1
    _requests.waiting = _requests.waiting or Stopped(number)
    # While the first is being answered, another must not cut that short.
    if (_requests.count == 1 and not _requests.must_wait) or _requests.count >= _INSISTENT:
        raise _requests.waiting


@contextlib.contextmanager
def stopping_on_signals() -> Iterator[None]:
    """In this block the signals raise `Stopped`. One that is ignored, as under nohup, stays so."""
    with contextlib.ExitStack() as undo:
        undo.callback(vars(_requests).update, vars(_Requests()))
        for number in _SIGNALS if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                undo.callback(signal.signal, number, signal.signal(number, _on_signal))
        yield


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """A request to stop waits for the end of this block, unless it is made three times."""
    with _waiting(True):
        yield
    if _requests.waiting and not _requests.must_wait:
        raise _requests.waiting


def until_stopped(items: Iterable[Item]) -> Iterator[Item]:
    """For an `uninterrupted` block: `items` end at a request to stop, even while one is being made."""
    remaining, any_made = iter(items), False
    try:
        while True:
            with _waiting(False):
                if _requests.waiting:
                    raise _requests.waiting
                item = next(remaining)
            any_made = True
            yield item
    except StopIteration:
        pass
    except KeyboardInterrupt as stop:
        if not any_made:  # there is no work to keep
            raise
        _requests.waiting = stop


@contextlib.contextmanager
def _waiting(must_wait: bool) -> Iterator[None]:
    before, _requests.must_wait = _requests.must_wait, must_wait
    try:
        yield
    finally:
        _requests.must_wait = before
