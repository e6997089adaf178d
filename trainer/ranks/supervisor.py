"""Starting a worker process for each rank of this machine, serving them, and ending them all if one fails."""

import os
import pickle
import queue
import signal
import sys
from contextlib import suppress
from subprocess import PIPE, Popen, TimeoutExpired
from typing import Any

import psutil

from big2.errors import Big2Error

from ..reporting.console import console
from ..settings import Settings
from .channel import Channel, pack
from .job import (
    GRACE_SECONDS,
    ONE_THREAD,
    START_SECONDS,
    EchoedError,
    Job,
    NoTransportError,
    RankError,
    Result,
)
from .memory import what_to_lower
from .stopwatch import clock
from .watchdog import TICK, Watchdog

# Not `multiprocessing`, whose workers run the user's script again and cannot see a notebook's classes.
# Ctrl-C reaches workers too, and must not break into their imports. The arguments are a label and sys.path.
_WORKER = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[2:]; "
    "from big2.trainer.ranks.supervised import Supervised; Supervised().run()"
)
_SECONDS_TO_SAVE = 5


class Supervisor:
    """What workers print is printed in this process, and `job.on_update` is called here."""

    def __init__(self, job: Job, settings: Settings, workers: int) -> None:
        self._job, self._settings, self._workers = job, settings, workers
        self._processes: list[Popen[bytes]] = []
        self._channels: list[Channel] = []
        self._inbox: queue.SimpleQueue[tuple[int, tuple[Any, ...]]] = queue.SimpleQueue()
        self._deadlines: dict[int, float] = {}  # for the next sign of life of each rank that is still at work
        self._results: dict[int, Result] = {}

    def run(self, watchdog: Watchdog) -> Result:
        watchdog.grace = GRACE_SECONDS + _SECONDS_TO_SAVE  # the workers keep their own, shorter time
        packed, passed_on = _pack_job(self._job), 0
        try:
            for rank in range(self._workers):
                self._start(rank, packed)
            while self._deadlines:
                if watchdog.signal != passed_on:
                    self._tell_all("stop", passed_on := watchdog.signal)
                if error := self._serve():
                    raise error
        finally:
            self._end()
        return self._results[0]._replace(signal=max(result.signal for result in self._results.values()))

    def _start(self, rank: int, packed: bytes) -> None:
        environment = os.environ | ONE_THREAD
        if console.is_jupyter:  # it sets this, and workers would then redraw lines, as no notebook can
            environment.pop("FORCE_COLOR", None)
        if self._workers > 1:
            environment |= dict.fromkeys(("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"), loopback_interface())
        command = [sys.executable, "-P", "-c", _WORKER, f"big2-rank-{rank}", *map(str, sys.path)]
        self._processes.append(process := Popen(command, stdin=PIPE, stdout=PIPE, env=environment))
        assert process.stdout and process.stdin
        channel = Channel(process.stdout, process.stdin, lambda message: self._inbox.put((rank, message)))
        self._channels.append(channel)
        streams = {name: _describe(getattr(sys, name)) for name in ("stdout", "stderr")}
        reports = self._job.on_update is not None
        channel.send("start", rank, self._workers, self._settings.rank_timeout, streams, packed, reports)
        self._deadlines[rank] = clock.now() + START_SECONDS

    def _end(self) -> None:
        """Give the leader a moment to save its last checkpoint, then leave no process behind."""
        self._job = self._job._replace(on_update=None)
        try:
            self._tell_all("abandon")
            deadline = clock.now() + _SECONDS_TO_SAVE
            while 0 in self._deadlines and clock.now() < deadline:
                self._serve()
            with suppress(TimeoutExpired):
                for rank in self._results:
                    self._processes[rank].wait(max(0, deadline - clock.now()))
        finally:
            for process in self._processes:
                process.kill()
                process.wait()
            for channel in self._channels:
                channel.close()
            if 0 not in self._results:
                with suppress(OSError):
                    console.show_cursor()  # the live display hides it

    def _tell_all(self, *message: Any) -> None:
        for channel in self._channels:
            channel.send(*message)

    def _serve(self) -> BaseException | None:
        """Deal with one message, or else look for a silent rank. Returns the error that ends the run."""
        try:
            rank, message = self._inbox.get(timeout=TICK)  # briefly, since Windows hears no signal meanwhile
        except queue.Empty:
            rank, message = 0, ()
        match message:
            case "alive", seconds if rank in self._deadlines:
                self._deadlines[rank] = clock.now() + seconds
            case "set", _, _:
                self._tell_all(*message)
            case "print", name, text if getattr(sys, name):
                with suppress(OSError, ValueError):  # a closed pipe or terminal must not stop the run
                    print(text, end="", file=getattr(sys, name), flush=True)
            case "update", metrics if self._job.on_update:
                self._channels[rank].send("go on", self._job.on_update(metrics))
            case "result", result:
                self._results[rank] = result
                self._deadlines.pop(rank, None)
                if not result.finished:  # perhaps it alone got a signal, and the others wait for it
                    self._tell_all("stop", result.signal)
            case "error", packed, text:
                error: BaseException = RuntimeError(f"a worker failed:\n{text}")
                with suppress(Exception):  # not every error can travel
                    error = pickle.loads(packed)
                return self._fail(rank, error)
            case ("closed",) if rank in self._deadlines:
                return self._fail(rank, self._death_of(rank))
        for rank, deadline in self._deadlines.items():
            if clock.now() > deadline and self._inbox.empty():
                return self._fail(rank, RankError(f"rank {rank} died or stopped answering"))
        return None

    def _fail(self, rank: int, error: BaseException) -> BaseException | None:
        self._deadlines.pop(rank, None)
        return None if isinstance(error, EchoedError) else error  # the original is on its way

    def _death_of(self, rank: int) -> RankError:
        with suppress(TimeoutExpired):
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
    raise NoTransportError("this machine has no loopback interface for the workers to talk over")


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
