"""What the leader does after each update: the metrics, the best agent, warnings and the checkpoint."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from big2.errors import Big2Error
from big2.shell import command_line

from ..learning.guard import Fault
from ..storage.checkpoint import Checkpoint
from ..storage.folder import RunFolder
from ..storage.incidents import save_report
from ..storage.paths import BEST_AGENT, EVENTS, INCIDENTS
from .console import warn
from .events import Events
from .report import Reporter, announce

_COLLAPSE_INTERVALS = 2  # a fall of twice both scores' intervals is no accident


class Recorder:
    def __init__(self, folder: RunFolder, start: Checkpoint, precision: torch.dtype) -> None:
        self._folder, self._settings = folder, start.settings
        with self._writing():
            folder.begin(start)
            announce(folder.path, start.settings, start.progress, precision)
            self._events = Events(folder.path / EVENTS, start.progress.games)
        self._reporter = Reporter(start.settings, start.progress)

    def record(self, checkpoint: Checkpoint, metrics: dict[str, Any], *, last: bool) -> Checkpoint:
        """Returns the checkpoint, with the best score brought up to date."""
        with self._writing():
            self._folder.record(metrics)
            best = checkpoint.progress.best_score
            if "score" in metrics:
                checkpoint = self._compare_with_best(checkpoint, metrics["score"], metrics["score_ci95"])
            due = checkpoint.progress.update % self._settings.checkpoint_every == 0
            if last or due or checkpoint.progress.best_score != best:  # a resume must know the best score
                self._folder.save(checkpoint)
            if last:
                self._folder.wait()
            self._events.add(metrics)
        self._reporter.show(metrics)
        return checkpoint

    def incident(self, update: int, rank: int, fault: Fault, report: bytes) -> None:
        warn(f"update {update} was undone: on rank {rank}, {fault}")
        with self._writing():
            path = save_report(self._folder.path / INCIDENTS, update, report, self._settings.max_report_mb)
        warn(f"to replay it: {command_line('big2', 'diagnose', path)}")

    def close(self) -> None:
        self._reporter.close()
        with self._writing():
            self._events.close()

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
