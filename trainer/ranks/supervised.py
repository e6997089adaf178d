"""A worker process that a supervisor started: its side of the channel between them."""

import io
import os
import pickle
import queue
import sys
import threading
import time
import traceback
from contextlib import suppress
from functools import partial
from typing import Any

from tblib import pickling_support

from big2.errors import Big2Error

from ..reporting.console import console
from .channel import Channel, pack
from .job import START_SECONDS, Result
from .watchdog import TICK, Watchdog, beat

_SLACK_SECONDS = 10  # so that this rank's own watchdog, which knows more, speaks before the supervisor


class Supervised:
    def __init__(self) -> None:
        self._watchdog = Watchdog(lambda reason: self._send_error(Big2Error(reason)))
        self._torch_is_loaded = False
        self._store_entries: dict[str, bytes] = {}
        self._orders: queue.SimpleQueue[list[Any]] = queue.SimpleQueue()
        # The pipes become the channel's alone. What C code prints goes to standard error, which is inherited.
        self._channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), self._receive)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def run(self) -> None:
        rank, size, rank_timeout, streams, packed_job, reports = self._orders.get()
        for name, (is_terminal, encoding) in streams.items():
            relay = _Relay(self._channel, name, is_terminal, encoding)
            setattr(sys, name, io.TextIOWrapper(relay, encoding, "replace", newline="", line_buffering=True))
        threading.Thread(target=self._show_signs_of_life, daemon=True).start()
        result = Result()
        try:
            with self._watchdog.watching():
                self._watchdog.expect_start(rank, rank_timeout)
                job = pickle.loads(packed_job)._replace(on_update=self._report if reports else None)

                from .stores import RelayedStore
                from .worker import work

                self._torch_is_loaded = True
                store = RelayedStore(self._store_entries, partial(self._channel.send, "set"))
                result = work(job, self._watchdog, rank, size, store, local_rank=rank)
        except BaseException as error:
            self._send_error(error)
        else:
            sys.stdout.flush()
            sys.stderr.flush()
            self._channel.send("result", result._replace(signal=self._watchdog.signal))
        self._channel.close()

    def _receive(self, message: tuple[Any, ...]) -> None:
        match message:
            case "set", key, value:
                self._store_entries[key] = value
            case "stop", number:
                self._watchdog.signal = self._watchdog.signal or number
            case ("abandon",):
                self._watchdog.interrupt()
            case ("closed",):  # the supervisor is gone, perhaps by `kill -9`
                with suppress(Exception):
                    console.file = sys.__stderr__ or sys.stderr
                    console.show_cursor()  # the live display hides it
                os._exit(1)
            case "start" | "go on", *values:
                self._orders.put(values)

    def _report(self, metrics: dict[str, Any]) -> object:
        """Have the supervisor call the user's `on_update`, and wait for its answer."""
        self._channel.send("update", metrics)
        while True:
            beat()
            with suppress(queue.Empty):
                return self._orders.get(timeout=TICK)[0]

    def _show_signs_of_life(self) -> None:
        """Code that never lets another thread run blinds the watchdog, and silences this too."""
        while True:
            # Loading torch's libraries is such code too, and may rightly be slow.
            seconds = self._watchdog.limit if self._torch_is_loaded else START_SECONDS
            self._channel.send("alive", seconds + _SLACK_SECONDS)
            time.sleep(1)

    def _send_error(self, error: BaseException) -> None:
        sys.stdout.flush()
        packed = b""
        with suppress(Exception):  # then its text has to do
            pickling_support.install(error)  # so that it keeps its traceback and its causes
            packed = pack(error)
        self._channel.send("error", packed, "".join(traceback.format_exception(error)))


class _Relay(io.BufferedIOBase):
    """Output for the supervisor to print, so that it reaches a notebook or the caller's redirection."""

    def __init__(self, channel: Channel, name: str, is_terminal: bool, encoding: str) -> None:
        self.name = name
        self._channel, self._is_terminal, self._encoding = channel, is_terminal, encoding

    def write(self, data: Any) -> int:
        self._channel.send("print", self.name, str(data, self._encoding, "replace"))
        return len(data)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._is_terminal

    def fileno(self) -> int:
        return 2
