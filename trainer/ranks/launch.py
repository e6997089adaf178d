"""Starting the ranks of a run, and ending them all when one fails."""

import multiprocessing
import os
import signal
import sys
import tempfile
from collections.abc import Sequence
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import psutil

from big2.errors import Big2Error

from ..reporting.console import console
from .watchdog import die_with

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_THREAD_LIMITS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_STOPPED = 130  # the shells' status for Ctrl-C


class _StopFlag:
    """Ctrl-C or SIGTERM lets the update under way finish and be saved; a second Ctrl-C does not wait."""

    def __init__(self) -> None:
        self.signal = multiprocessing.get_context("spawn").RawValue("i", 0)

    def __call__(self) -> bool:
        return bool(self.signal.value)

    def listen(self, *, impatient: bool) -> None:
        def request_stop(number: int, _frame: object) -> None:
            self.signal.value = number
            if impatient:
                # Not `print`, which must not be entered again from a signal handler.
                os.write(2, b"\nStopping after this update; Ctrl-C again does not wait for it.\n")
                signal.signal(signal.SIGINT, signal.default_int_handler)

        for number in _STOP_SIGNALS:
            signal.signal(number, request_stop)

    @property
    def status(self) -> int:
        return 128 + self.signal.value if self() else _STOPPED


def launch(run: Path | None, given: dict[str, Any], workers: int) -> int:
    """Train with `workers` local ranks, or as one of torchrun's. Returns the exit status."""
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))  # a rank for each core is faster than threads
    os.environ.setdefault("TORCH_NCCL_BLOCKING_WAIT", "1")  # a time-out raises, rather than aborts
    stop = _StopFlag()
    handlers = {number: signal.getsignal(number) for number in _STOP_SIGNALS}
    try:
        if under_torchrun():
            finished = _join_torchrun(run, given, stop)
        elif workers == 1:
            finished = _work_alone(run, given, stop)
        else:
            finished = _supervise(run, given, workers, stop)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return 0 if finished else stop.status


def under_torchrun() -> bool:
    return {"RANK", "WORLD_SIZE", "MASTER_ADDR"} <= os.environ.keys()


def _work_alone(run: Path | None, given: dict[str, Any], stop: _StopFlag) -> bool:
    from .group import Ranks
    from .worker import work

    stop.listen(impatient=True)
    return work(run, given, Ranks(), 0, stop)


def _join_torchrun(run: Path | None, given: dict[str, Any], stop: _StopFlag) -> bool:
    die_with(os.getppid())
    from .group import Ranks
    from .worker import work

    ranks = Ranks.from_environment()
    stop.listen(impatient=False)
    finished = work(run, given, ranks, int(os.environ.get("LOCAL_RANK", 0)), stop)
    ranks.close()
    return finished


def _supervise(run: Path | None, given: dict[str, Any], workers: int, stop: _StopFlag) -> bool:
    os.environ["GLOO_SOCKET_IFNAME"] = os.environ["NCCL_SOCKET_IFNAME"] = _loopback_interface()
    context = multiprocessing.get_context("spawn")
    processes, pipes = [], []
    with tempfile.TemporaryDirectory(prefix="big2-") as scratch:
        store = str(Path(scratch, "store"))  # the ranks meet in a file, so nothing listens for them
        try:
            # The ranks inherit this, so that Ctrl-C cannot break into their imports.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            for rank in range(workers):
                pipe, theirs = context.Pipe(duplex=False)
                arguments = (run, given, rank, workers, store, stop, theirs, os.getpid())
                processes.append(context.Process(target=_local_rank, args=arguments))
                processes[rank].start()
                theirs.close()
                pipes.append(pipe)
            stop.listen(impatient=True)
            return _await_ranks(processes, pipes)
        finally:
            for process in processes:
                if process.is_alive():
                    process.kill()
                    process.join()
            console.show_cursor()  # a killed leader leaves it hidden


def _await_ranks(processes: Sequence[BaseProcess], pipes: Sequence[Any]) -> bool:
    """Each rank sends whether it finished, or its error. A pipe that closes without a word is a dead rank."""
    results: dict[int, bool] = {}
    while len(results) < len(pipes):
        for pipe in wait([pipe for rank, pipe in enumerate(pipes) if rank not in results]):
            rank = pipes.index(pipe)
            try:
                result = pipes[rank].recv()
            except EOFError:
                processes[rank].join(5)
                raise Big2Error(f"rank {rank} died (exit code {processes[rank].exitcode})") from None
            if isinstance(result, str):
                if rank != 0:
                    wait(pipes[:1], timeout=3)  # the leader may be saving its last checkpoint
                raise Big2Error(result)
            results[rank] = result
    for process in processes:
        process.join(5)
    return results[0]


def _local_rank(
    run: Path | None,
    given: dict[str, Any],
    rank: int,
    size: int,
    store: str,
    stop: _StopFlag,
    pipe: Connection,
    parent: int,
) -> None:
    die_with(parent)
    stop.listen(impatient=False)
    from .group import Ranks
    from .worker import work

    try:
        ranks = Ranks.from_file(store, rank, size)
        finished = work(run, given, ranks, rank, stop)
        ranks.close()
        sys.stdout.flush()
        pipe.send(finished)
    except (Big2Error, OSError) as error:
        pipe.send(str(error))


def _loopback_interface() -> str:
    for name, addresses in psutil.net_if_addrs().items():
        if any(address.address == "127.0.0.1" for address in addresses):
            return name
    raise Big2Error("this machine has no loopback interface for the workers to talk over; try --workers 1")
