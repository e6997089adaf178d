"""The life of one rank, from its settings to its summary."""

import math
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

import torch
from threadpoolctl import threadpool_limits

from big2.agents.networks import devices
from big2.agents.networks.hardware import CPU, plain_torch
from big2.agents.programs.agent import ending_programs

from ..loop import Trainer
from ..reporting.recorder import Recorder
from ..reporting.report import print_stopped, print_summary
from ..storage.checkpoint import Checkpoint
from ..storage.folder import RunFolder
from ..storage.opponent_names import find_bots_in
from ..storage.start import starting_point
from .group import Ranks
from .job import GRACE_SECONDS, START_SECONDS, Job, Machine, RankError, Result
from .memory import explaining_lack_of_memory, keeping_freed_memory
from .watchdog import Interruption, Watchdog


def work(
    job: Job,
    watchdog: Watchdog,
    rank: int = 0,
    size: int = 1,
    store: Any = None,
    local_rank: int = 0,
    machine: Machine | None = None,
) -> Result:
    """Train until the budget is spent or a signal comes. Nothing is written until all input proves good."""
    with (
        plain_torch(),  # this process may be the user's own, so all is put back afterwards
        threadpool_limits(1),
        keeping_freed_memory(),
        devices.borrowing(CPU),
        ending_programs(),
        closing(Ranks(rank, size, store, machine)) as ranks,
        RunFolder(job.run_dir) as folder,
    ):
        job = ranks.together(job.with_code)  # an import may change torch's modes, so they are set again
        with plain_torch(), explaining_lack_of_memory(job.likely_settings({}), size):
            start = ranks.share(ranks.on_leader(lambda: starting_point(folder, job.given, size, job.network)))
        assert start is not None
        find_bots_in(start.progress.opponent_folders)
        with plain_torch(), explaining_lack_of_memory(start.settings, size):
            watchdog.expect_start(rank, start.settings.rank_timeout)
            device = ranks.together(lambda: devices.find_device(start.settings.device, local_rank))
            with devices.borrowing(device, own_code=bool(job.network or job.loss)):
                return _train(job, _prepare(job, start, ranks, device, local_rank), folder, watchdog)


def _train(job: Job, trainer: Trainer, folder: RunFolder, watchdog: Watchdog) -> Result:
    """Only the leader touches `folder`, and has a recorder."""
    ranks, settings, finished = trainer.ranks, trainer.checkpoint.settings, False

    def after_update(metrics: dict[str, Any]) -> object:
        """The user's own time: neither training nor a hang."""
        with ranks.watch.stopped(), watchdog.allowing(math.inf):
            return ranks.share(ranks.awaiting_leader(lambda: job.on_update and job.on_update(dict(metrics))))

    with watchdog.allowing(START_SECONDS):  # a long run has gigabytes of metrics to read
        recorder = ranks.on_leader(
            lambda: Recorder(folder, trainer.checkpoint, trainer.learner.precision, job.quiet)
        )
    with closing(recorder) if recorder else nullcontext():
        path = ranks.share(folder.path if recorder else None)
        trainer.opponents.run = (path or Path()).resolve()
        watchdog.grace = GRACE_SECONDS
        try:
            with watchdog.allowing(settings.rank_timeout), ranks.waiting_at_most(settings.rank_timeout):
                trainer.train(
                    recorder, lambda: bool(watchdog.signal), after_update if job.on_update else None
                )
            finished = trainer.share_used >= 1
        except Interruption as interruption:
            if interruption.args:
                raise
        except RankError:
            if not watchdog.signal:  # or the missing rank has only stopped sooner
                raise

    progress = trainer.checkpoint.progress
    if finished and not job.quiet:
        match = trainer.yardstick.last_result or trainer.yardstick.score(trainer.learner.network, ranks)
        ranks.on_leader(lambda: print_summary(folder.path, settings, progress, match))
    elif recorder and not finished:
        print_stopped(folder.path, settings, folder.saved_update)
    return Result(path, folder.saved_update if recorder else progress.update, finished)


def _prepare(job: Job, start: Checkpoint, ranks: Ranks, device: torch.device, local_rank: int) -> Trainer:
    trainer = ranks.together(lambda: Trainer(start, ranks, device, job.network, job.loss))
    for my_turn in (local_rank == 0, local_rank != 0):  # one rank of a machine compiles for all of them
        ranks.together(trainer.warm_up if my_turn else lambda: None)
    ranks.connect(device)
    return trainer
