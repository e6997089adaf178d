"""What rank 0 does after each update: it stores the metrics, agents and checkpoint, and tells the user."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch

from big2.agents.names import name_of_path
from big2.errors import Big2Error
from big2.plumbing.shell import command_line

from ..learning.guard import Fault
from ..storage.checkpoint import Checkpoint
from ..storage.folder import RunFolder
from ..storage.paths import BEST_AGENT, EVENTS
from ..storage.user_code import code_flags
from .console import warn
from .events import Events
from .report import Reporter, announce

_COLLAPSE_INTERVALS = 2  # a fall of twice the sum of both scores' intervals is no accident


class Recorder:
    def __init__(
        self, folder: RunFolder, start: Checkpoint, precision: torch.dtype, quiet: bool = False
    ) -> None:
        self._folder, self._settings = folder, start.settings
        self._unsaved: Checkpoint | None = None
        self._has_new_best = False
        self._warned: set[str] = set()
        with self._writing():
            folder.begin(start)
        if not quiet:
            announce(folder.path, start.settings, start.progress, precision)
        self._events = Events(folder.path / EVENTS, start.progress.games)
        self._reporter = None if quiet else Reporter(start.settings, start.progress)

    def record(self, checkpoint: Checkpoint, metrics: dict[str, Any]) -> Checkpoint:
        """Returns the checkpoint, with the best score brought up to date."""
        settings, update, best = self._settings, checkpoint.progress.update, checkpoint.progress.best_score
        with self._writing():
            self._folder.record(metrics)
            if "score" in metrics:
                checkpoint = self._compare_with_best(checkpoint, metrics["score"], metrics["score_ci95"])
            if settings.snapshot_every and update % settings.snapshot_every == 0:
                self._folder.save_snapshot(checkpoint)
        self._unsaved, self._has_new_best = checkpoint, checkpoint.progress.best_score != best
        self._events.add(metrics)
        if self._reporter:
            self._reporter.show(metrics)
        return checkpoint

    def keep(self, checkpoint: Checkpoint, *, last: bool) -> None:
        """Save the checkpoint if that is due. It comes after `record`, which a resume does not redo."""
        self._unsaved = checkpoint
        is_due = checkpoint.progress.update % self._settings.checkpoint_every == 0
        with self._writing():
            if last or is_due or self._has_new_best:  # a resume must know the score of the best agent
                self._save()
            if last:
                self._folder.wait()

    def warn_once(self, messages: Iterable[str]) -> None:
        for message in messages:
            if message not in self._warned:
                self._warned.add(message)
                warn(message)

    def incident(self, update: int, rank: int, fault: Fault, report: bytes) -> None:
        warn(f"update {update} was rolled back: on rank {rank}, {fault}")
        try:
            path = self._folder.save_report(update, report, self._settings.max_report_mb)
        except OSError as error:
            warn(f"its report could not be saved: {error}")
        else:
            code = code_flags(self._settings.model_dump())
            warn(f"to replay it: {command_line('big2', 'diagnose', name_of_path(path), *code)}")

    def close(self) -> None:
        """Save the last recorded update, however training ended. An error already under way is not hidden."""
        failing = sys.exception() is not None
        if self._reporter:
            self._reporter.close()
        self._events.close()
        try:
            with self._writing():
                self._save()
                self._folder.wait()
        except Big2Error as error:
            if not failing:
                raise
            warn(f"the updates after {self._folder.saved_update:,} were not saved: {error}")

    def _save(self) -> None:
        checkpoint, self._unsaved = self._unsaved, None
        if checkpoint:
            self._folder.save(checkpoint)

    def _compare_with_best(self, checkpoint: Checkpoint, score: float, ci95: float) -> Checkpoint:
        progress = checkpoint.progress
        if progress.best_score is None or score > progress.best_score:
            self._folder.save_best(checkpoint)
            return checkpoint._replace(
                progress=progress.model_copy(update={"best_score": score, "best_ci95": ci95})
            )
        if progress.best_score - score > _COLLAPSE_INTERVALS * (ci95 + progress.best_ci95):
            warn(
                f"the score against {self._settings.eval_opponent} has fallen to {score:+.2f} from a best of "
                f"{progress.best_score:+.2f}. The best agent is kept as {self._folder.path / BEST_AGENT}"
            )
        return checkpoint

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Big2Error(
                f"cannot write to the run folder: {error}. Any checkpoints there are whole, to resume from"
            ) from None
