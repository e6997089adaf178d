"""Threads that end this process when its parent is gone, or when it makes no progress."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psutil

from ..reporting.console import console, tell

_TICK = 0.25  # seconds
_progress = threading.Event()


def beat() -> None:
    """Say that this process is getting somewhere."""
    _progress.set()


@contextmanager
def expecting_beats(seconds: float, complaint: Callable[[], str]) -> Iterator[None]:
    """Exit, with the complaint, after `seconds` without a beat. No peer can notice if all ranks hang."""
    done = threading.Event()

    def watch() -> None:
        silence = 0.0  # counted in ticks, so that Ctrl-Z or a sleeping laptop is not taken for a hang
        while not done.wait(_TICK):
            silence = 0 if _progress.is_set() else silence + _TICK
            _progress.clear()
            if silence > seconds:
                tell(f"big2: error: {complaint()}")
                _exit()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def die_with(parent_id: int) -> None:
    """End this process when its parent does, even by `kill -9`."""

    def watch() -> None:
        try:
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_TICK)
        except psutil.NoSuchProcess:
            pass
        _exit()

    if parent_id > 0:  # 0 is a parent outside this container
        threading.Thread(target=watch, daemon=True).start()


def _exit() -> None:
    try:
        console.show_cursor()  # the live display hides it
    finally:
        os._exit(1)
