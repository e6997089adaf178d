"""Starting a worker process for each rank of this machine, serving them, and ending them all if one fails."""

import os
import queue
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import psutil

from big2.errors import Big2Error

from ..reporting.console import console
from ..settings import Settings
from .channel import Channel
from .job import GRACE_SECONDS, ONE_THREAD, START_SECONDS, EchoedError, Job, RankError, Result
from .memory import what_to_lower
from .pickles import pack, unpack_error
from .stopwatch import clock
from .watchdog import TICK, Watchdog

# Not `multiprocessing`, whose workers run the user's script again and cannot see a notebook's classes.
# Ctrl-C reaches workers too, and must not break into their imports. The arguments are a label and sys.path.
_WORKER = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[2:]; "
    "from big2.trainer.ranks.supervised import main; main()"
)
_SECONDS_TO_SAVE = 5


def supervise(job: Job, settings: Settings, workers: int, watchdog: Watchdog) -> Result:
    """What workers print is printed here, and `job.on_update` is called here."""
    watchdog.grace = GRACE_SECONDS + _SECONDS_TO_SAVE  # the workers keep their own, shorter time
    supervisor = _Supervisor(job, settings, workers)
    try:
        supervisor.start()
        return supervisor.result(watchdog)
    finally:
        supervisor.end()


class _Supervisor:
    def __init__(self, job: Job, settings: Settings, workers: int) -> None:
        self._job, self._settings, self._workers = job, settings, workers
        self._processes: list[subprocess.Popen[bytes]] = []
        self._channels: list[Channel] = []
        self._inbox: queue.SimpleQueue[tuple[Any, ...]] = queue.SimpleQueue()
        self._deadlines: dict[int, float] = {}  # for the next sign of life of each rank that is still at work
        self._results: dict[int, Result] = {}
        self._errors: list[BaseException] = []
        self._ending = False

    def start(self) -> None:
        packed = _pack_job(self._job)
        streams = {name: _describe(getattr(sys, name)) for name in ("stdout", "stderr")}
        environment = os.environ | ONE_THREAD
        if console.is_jupyter:  # it sets this, and workers would then redraw lines, as no notebook can
            environment.pop("FORCE_COLOR", None)
        if self._workers > 1:
            environment |= dict.fromkeys(("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"), loopback_interface())
        for rank in range(self._workers):
            command = [sys.executable, "-P", "-c", _WORKER, f"big2-rank-{rank}", *map(str, sys.path)]
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
            )
            self._processes.append(process)
            assert process.stdout and process.stdin
            channel = Channel(process.stdout, process.stdin, partial(self._post, rank))
            channel.open()
            self._channels.append(channel)
            reports = self._job.on_update is not None
            channel.send("start", rank, self._workers, self._settings.rank_timeout, streams, packed, reports)
            self._deadlines[rank] = clock.now() + START_SECONDS

    def result(self, watchdog: Watchdog) -> Result:
        passed_on = False
        while self._deadlines and not self._errors:
            if watchdog.signal and not passed_on:
                passed_on = True
                self._tell_all("stop", watchdog.signal)
            self._serve()
        if self._errors:
            raise self._errors[0]
        return self._results[0]._replace(signal=max(result.signal for result in self._results.values()))

    def end(self) -> None:
        """Give the leader a moment to save its last checkpoint, then leave no process behind."""
        self._ending = True
        try:
            self._tell_all("abandon")
            deadline = clock.now() + _SECONDS_TO_SAVE
            self._serve_while(lambda: 0 in self._deadlines and clock.now() < deadline)
            if len(self._results) == self._workers:
                self._serve_while(lambda: self._any_alive() and clock.now() < deadline)
        finally:
            for process in self._processes:
                process.kill()
                process.wait()
            for channel in self._channels:
                channel.close()
            if 0 not in self._results:
                with suppress(OSError):
                    console.show_cursor()  # the live display hides it

    def _any_alive(self) -> bool:
        return any(process.poll() is None for process in self._processes)

    def _post(self, *message: Any) -> None:
        self._inbox.put(message)

    def _tell_all(self, *message: Any) -> None:
        for channel in self._channels:
            channel.send(*message)

    def _serve_while(self, condition: Callable[[], bool]) -> None:
        while condition():
            self._serve()

    def _serve(self) -> None:
        try:
            message = self._inbox.get(timeout=TICK)  # briefly, since on Windows no signal is heard meanwhile
        except queue.Empty:
            pass
        else:
            self._handle(*message)
        if self._inbox.empty():
            for rank in [rank for rank, deadline in self._deadlines.items() if clock.now() > deadline]:
                self._fail(rank, RankError(f"rank {rank} died or stopped answering"))

    def _handle(self, rank: int, *message: Any) -> None:
        match message:
            case "alive", seconds if rank in self._deadlines:
                self._deadlines[rank] = clock.now() + seconds
            case "set", key, value:
                self._tell_all("set", key, value)
            case "print", name, text if getattr(sys, name):
                with suppress(OSError, ValueError):  # a closed pipe or terminal must not stop the run
                    print(text, end="", file=getattr(sys, name), flush=True)
            case "update", metrics if self._job.on_update and not self._ending:
                self._job.on_update(metrics)
                self._channels[rank].send("go on")
            case "result", result:
                self._results[rank] = result
                self._deadlines.pop(rank, None)
                if not result.finished:  # perhaps it alone got a signal, and the others wait for it
                    self._tell_all("stop", result.signal)
            case "error", packed, text:
                self._fail(rank, unpack_error(packed, text))
            case ("closed",) if rank in self._deadlines:
                self._fail(rank, self._death_of(rank))

    def _fail(self, rank: int, error: BaseException) -> None:
        self._deadlines.pop(rank, None)
        if not isinstance(error, EchoedError):  # the original is on its way
            self._errors.append(error)

    def _death_of(self, rank: int) -> RankError:
        with suppress(subprocess.TimeoutExpired):
            self._processes[rank].wait(_SECONDS_TO_SAVE)
        code = self._processes[rank].returncode
        message = f"rank {rank} died (exit code {code})"
        if code == -getattr(signal, "SIGKILL", 9):
            advice = what_to_lower(self._settings, self._workers)
            message += f". If the system killed it for lack of memory, {advice}"
        return RankError(message)


def loopback_interface() -> str:
    for name, addresses in psutil.net_if_addrs().items():
        if any(address.address == "127.0.0.1" for address in addresses):
            return name
    raise Big2Error("this machine has no loopback interface for the workers to talk over; try --workers 1")


def _pack_job(job: Job) -> bytes:
    try:
        return pack(job._replace(on_update=None))
    except Exception as error:
        raise Big2Error(
            f"the network or the loss cannot be sent to the workers ({error}). "
            "Define it in a module of its own, or train with workers=1"
        ) from error


def _describe(stream: Any) -> tuple[bool, str]:
    """Whether it is a terminal, and its encoding."""
    with suppress(AttributeError, ValueError):  # it is absent, closed or a bare stand-in
        return stream.isatty(), stream.encoding or "utf-8"
    return False, "utf-8"
