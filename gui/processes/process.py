"""The process in which agents load and think.

A thread would not do: importing torch holds the interpreter's lock, and a bot may hang or crash.
"""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from big2.errors import AgentError, Big2Error

Result = TypeVar("Result")


class AgentProcess:
    """Runs one call at a time, in order. After a crash or a `stop`, the next call starts a new process."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._processes: set[BaseProcess] = set()
        self._closed = False
        self._lock = threading.RLock()  # the window can be closed while another thread is still starting up

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        with self._lock:
            if self._closed:
                raise AgentError("the window was closed")
            if self._pool:
                with contextlib.suppress(BrokenExecutor):
                    return self._pool.submit(function, *arguments)
            others = set(multiprocessing.active_children())
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _settle_in)
            future = self._pool.submit(function, *arguments)
            self._processes = set(multiprocessing.active_children()) - others
            return future

    def stop(self) -> None:
        """End the process, whatever it is doing."""
        with self._lock:
            for process in self._processes:
                process.kill()
            if self._pool:
                self._pool.shutdown()
            self._pool, self._processes = None, set()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self.stop()


def result_of(future: Future[Result]) -> Result:
    """What a call returned. However it failed, that is a Big2Error."""
    try:
        return future.result()
    except Big2Error:
        raise
    except BrokenExecutor:
        raise AgentError("the process in which the agents run has ended without a word") from None
    except Exception as error:
        raise AgentError(f"{type(error).__name__}: {error}") from error


def _settle_in() -> None:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # one position at a time, perhaps beside a training run
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the window decides what Ctrl-C does
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
