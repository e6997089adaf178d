"""The one door to training, for the command line and for Python: it decides where the ranks run."""

import os
import threading
from functools import partial
from typing import Any

from big2.commands.output import optional_output
from big2.errors import Big2Error

from ..reporting.console import console, tell, warn
from ..settings import merge
from ..storage.config_file import stored_config
from .job import Job, Machine, NoTransportError, Result
from .memory import check_memory
from .supervisor import Supervisor
from .watchdog import Watchdog


def launch(job: Job, *, may_exit: bool) -> Result:
    """Train as one of torchrun's ranks, as the only rank, or as the supervisor of several.

    A hang that cannot be interrupted ends this process if it `may_exit`, or if torchrun can restart it.
    """
    _fill_closed_descriptors()
    if under_torchrun():
        if job.run_dir is None and int(os.environ.get("TORCHELASTIC_MAX_RESTARTS", 0)):
            raise Big2Error("give --run-dir, or every restart by torchrun would begin a new run")
        stored, workers = {}, int(os.environ.get("LOCAL_WORLD_SIZE", 1))  # the folder is rank 0's to read
    else:
        stored = stored_config(job.run_dir)
        workers = _count_workers(stored, job.given)
    settings = job.likely_settings(stored)
    check_memory(settings, workers)

    give_up = partial(_give_up, exiting=may_exit or under_torchrun())
    watchdog, result = Watchdog(give_up, interactive=not under_torchrun()), Result()
    # Only the main thread can be interrupted, so a rank is never run in another.
    if under_torchrun() or (workers == 1 and threading.current_thread() is threading.main_thread()):
        with optional_output(), watchdog.watching():
            result = _work_here(job, watchdog, settings.rank_timeout)
    else:
        try:
            with watchdog.watching():
                result = Supervisor(job, settings, workers).run(watchdog)
        except NoTransportError as error:
            if workers == 1:
                raise
            warn(f"{error}, so the run has one worker and not {workers}")
            return launch(job._replace(given=job.given | {"workers": 1}), may_exit=may_exit)
    return result._replace(signal=watchdog.signal or result.signal)


def under_torchrun() -> bool:
    """Or under anything else that sets the same variables."""
    return {"RANK", "WORLD_SIZE", "MASTER_ADDR"} <= os.environ.keys()


def check_workers(workers: int | None) -> None:
    """For a number of workers that was asked for outright, not read from a file."""
    if under_torchrun() and workers not in (None, size := int(os.environ["WORLD_SIZE"])):
        raise Big2Error(f"workers is {workers}, but torchrun started {size}; leave that setting out")


def _work_here(job: Job, watchdog: Watchdog, rank_timeout: float) -> Result:
    watchdog.expect_start(int(os.environ["RANK"]) if under_torchrun() else 0, rank_timeout)
    if under_torchrun() and "TORCHELASTIC_RUN_ID" in os.environ:
        watchdog.launcher = os.getppid()

    from .stores import join_launched_ranks
    from .worker import work

    if not under_torchrun():
        return work(job, watchdog)
    return work(job, watchdog, *join_launched_ranks(), int(os.environ.get("LOCAL_RANK", 0)), _machine())


def _machine() -> Machine | None:
    """Workers that were started by hand may not know it. They then talk as if they all shared one."""
    names = ("GROUP_RANK", "GROUP_WORLD_SIZE", "LOCAL_RANK", "LOCAL_WORLD_SIZE")
    return Machine(*(int(os.environ[name]) for name in names)) if set(names) <= os.environ.keys() else None


def _give_up(reason: str, *, exiting: bool) -> None:
    """For a hang that no exception can break, such as one inside a C library. Another thread calls this."""
    if not exiting:
        warn(f"{reason}. It cannot be interrupted from within")
        return
    try:
        tell(f"big2: error: {reason}")
        console.show_cursor()  # the live display hides it
    finally:
        os._exit(1)


def _fill_closed_descriptors() -> None:
    """Where standard error is closed, the next file opened would get its number, and C code's warnings."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def _count_workers(stored: dict[str, Any], given: dict[str, Any]) -> int:
    device, gpus = merge(stored, given).get("device", "cpu"), 0
    if device != "cpu":  # only then is torch worth loading here
        from big2.agents.networks.devices import count_gpus, resolve

        device = resolve(device)
        gpus = 0 if device == "cpu" else max(1, count_gpus(device))
    if stored.get("device", device) not in (device, "auto"):
        stored = {}  # so many cores are not so many GPUs
    if workers := merge(stored, given).get("workers") or gpus:
        return int(workers)
    import joblib

    return int(joblib.cpu_count(only_physical_cores=True))  # heeds affinity and container limits
