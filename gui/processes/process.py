"""A process in which agents load and think.

A thread would not do: compiling holds the interpreter's lock, and a bot may hang or crash.
"""

import contextlib
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from big2.errors import AgentError, Big2Error
from big2.language import phrase

Result = TypeVar("Result")


class AgentProcess:
    """Runs one call at a time, in order. It starts with the first call, and again after a crash or a `stop`.

    A call waits in this process until its turn comes, so cancelling its future really saves the work.
    However a call fails, its future raises a Big2Error.
    """

    def __init__(self) -> None:
        self._queue = ThreadPoolExecutor(1)
        self._child: tuple[BaseProcess, Any] | None = None  # with our end of its pipe
        self._closed = False
        self._lock = threading.Lock()

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        return self._queue.submit(self._call, function, arguments)

    def hold_until(self, other: Future[Any]) -> None:
        """Later calls wait for one that another process is making."""
        self._queue.submit(wait, [other])

    def stop(self) -> None:
        """End the call that is running, and the process with it."""
        with self._lock:
            if self._child:
                self._child[0].kill()
            self._child = None

    def close(self) -> None:
        self._closed = True
        self.stop()

    def _call(self, function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
        try:
            pipe = self._pipe()
            pipe.send((function, arguments))
            answer: Result | Big2Error = pipe.recv()
        except (EOFError, OSError):
            self.stop()
            raise AgentError(phrase("the process in which the agents run has ended without a word")) from None
        if isinstance(answer, Big2Error):
            raise answer
        return answer

    def _pipe(self) -> Any:
        with self._lock:
            if self._closed:
                raise AgentError("the window was closed")
            if self._child is None or not self._child[0].is_alive():
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs,))
                process.start()
                theirs.close()  # or we would never hear that the child has ended
                self._child = process, ours
            return self._child[1]


def _serve(pipe: Any) -> None:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # leaves a core for the window
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the window decides what Ctrl-C does
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, OSError):
        while True:
            function, arguments = pipe.recv()
            try:
                pipe.send(function(*arguments))
            except Big2Error as error:
                pipe.send(error)
            except Exception as error:
                with contextlib.suppress(OSError, ValueError):  # the terminal may be gone
                    traceback.print_exc()
                pipe.send(AgentError(f"{type(error).__name__}: {error}"))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
