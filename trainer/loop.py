"""The training loop, the same on every rank: play, update, verify, report, checkpoint."""

from collections.abc import Callable
from typing import Any

import joblib
import torch

from big2.agents.networks.building import NetworkClass
from big2.agents.networks.devices import count_gpus
from big2.agents.networks.hardware import plain_torch
from big2.errors import Big2Error

from .learning import guard, ppo
from .learning.batch import Batch
from .learning.learner import OPTIMIZER, Learner
from .learning.loss import Loss
from .learning.opponents import Opponents
from .learning.ppo import Outcome
from .learning.rollout import play_games
from .learning.schedule import Schedule
from .learning.streams import streams
from .learning.yardstick import Yardstick
from .ranks.group import Ranks
from .reporting.recorder import Recorder
from .settings import Settings
from .storage.checkpoint import Checkpoint
from .storage.incidents import Incident, report_of


class Trainer:
    """`checkpoint` is the state before the next update, which a rollback goes back to."""

    def __init__(
        self,
        start: Checkpoint,
        ranks: Ranks,
        device: torch.device,
        network: NetworkClass | None = None,
        loss: Loss | None = None,
    ) -> None:
        self.checkpoint = start
        self.ranks = ranks
        self.learner = Learner(self.settings, device, network, loss)
        self.learner.restore(start.tensors)
        self.opponents = Opponents(self.settings, device, network)
        self.yardstick = Yardstick(self.settings, device)
        self._threads = self.settings.threads or _default_threads(device, ranks.size)

    @property
    def settings(self) -> Settings:
        """Those of the next update."""
        return self.checkpoint.settings.after(self.checkpoint.progress.games)

    @property
    def share_used(self) -> float:
        return self.checkpoint.share_used

    @plain_torch()
    def warm_up(self) -> None:
        """Play a few games, so that compiling the kernels does not count towards the budget."""
        settings, learner = self.settings.model_copy(update={"games_per_update": 4}), self.learner
        random = streams(settings, 0, 0)
        play_games(learner, self.opponents.for_warm_up(random.opponents), settings, random.play)
        self.yardstick.play(learner.network, range(1))
        learner.restore(self.checkpoint.tensors)  # a user's network may count its calls in a buffer

    def train(
        self,
        recorder: Recorder | None,
        stop_requested: Callable[[], bool],
        on_update: Callable[[dict[str, Any]], Any] | None = None,
    ) -> None:
        """Train until the budget is spent or any rank is asked to stop. Only the leader has a `recorder`.

        `on_update` returns other opponents, the same on every rank, or None.
        """
        undone_in_a_row, stop = 0, False
        self.ranks.watch.lap()
        while self.share_used < 1 and not stop:
            before, progress = self.checkpoint, self.checkpoint.progress
            schedule = Schedule.at(self.settings, progress.descent, self.share_used, progress.kept)
            figures, against = self._attempt_update(schedule, recorder)
            metrics, stop = self._advance(figures is None, stop_requested())
            metrics |= schedule._asdict() | (figures or {}) | against
            undone_in_a_row = 0 if figures else undone_in_a_row + 1
            stuck = undone_in_a_row >= self.settings.max_undos
            if recorder:
                with self.ranks.watch.phase("checkpoint"):
                    self.checkpoint = recorder.record(self.checkpoint, metrics)
                if figures:
                    change = before.tensors, self.checkpoint.tensors, figures["gradient_norm"]
                    recorder.warn_once(guard.doubts(self.learner, *change, before.share_used))
            self._keep_and_tell(recorder, on_update, metrics, last=stop or stuck or self.share_used >= 1)
            if stuck:
                raise Big2Error(
                    f"{undone_in_a_row} updates in a row were rolled back, so training has stopped. "
                    "The run folder holds the last good agent. If the updates were too large, "
                    "resume with a lower --learning-rate"
                )

    def _keep_and_tell(
        self,
        recorder: Recorder | None,
        on_update: Callable[[dict[str, Any]], Any] | None,
        metrics: dict[str, Any],
        last: bool,
    ) -> None:
        """Where `on_update` can change the opponents, the checkpoint waits, so as to hold its answer."""
        progress, answer = self.checkpoint.progress, None
        if on_update and self.settings.opponents:
            metrics = metrics | {"opponents": self.opponents.shown(progress)}
            if self.share_used < 1:
                answer, on_update = on_update(metrics), None
        if answer:
            with plain_torch():
                weights = self.ranks.together(lambda: self.opponents.stored(answer, progress))
            self.checkpoint = self.checkpoint._replace(
                progress=progress.model_copy(update={"opponents": weights})
            )
        if recorder:
            with self.ranks.watch.phase("checkpoint"):
                recorder.keep(self.checkpoint, last=last)
        if on_update and on_update(metrics) and not self.settings.opponents:
            raise Big2Error('on_update cannot give opponents to a run that has none: start with ["self"]')

    @plain_torch()
    def _attempt_update(
        self, schedule: Schedule, recorder: Recorder | None
    ) -> tuple[dict[str, float] | None, dict[str, Any]]:
        """Play, learn and verify. Returns the figures (None after a rollback), and those by opponent."""
        settings, ranks, learner = self.settings, self.ranks, self.learner
        random = streams(settings, self.checkpoint.progress.update + 1, ranks.rank)
        with ranks.watch.phase("play"):
            cast = self.opponents.for_update(self.checkpoint.progress, ranks, random.opponents)
            learner.seed_torch(random.play)  # afterwards, since loading a user's network draws from torch
            batch = play_games(learner, cast, settings, random.play, self._threads)
        against = {"against": self.opponents.scores(cast, ranks)} if cast else {}
        with ranks.watch.phase("learn"):
            outcome, last_read = ppo.update(learner, batch, settings, schedule, ranks, random.learn)
        failed, *means = ranks.mean([outcome.fault is not None, *outcome.figures.values()])
        if failed or not outcome.figures:
            self._roll_back(ranks.gather(outcome), last_read, last_read is not batch, schedule, recorder)
            return None, against
        if ranks.size > 1:  # equal gradients give equal weights only on equal hardware; buffers differ on any
            tensors = learner.tensors
            ranks.follow_leader([one for name, one in tensors.items() if not name.startswith(OPTIMIZER)])
            learner.reload(tensors)
        return dict(zip(outcome.figures, means, strict=True)), against

    def _roll_back(
        self,
        outcomes: list[Outcome],
        batch: Batch,
        within_step: bool,
        schedule: Schedule,
        recorder: Recorder | None,
    ) -> None:
        """Have the rank that failed first write the report, then put back the weights and the optimizer."""
        faults = {rank: outcome.fault for rank, outcome in enumerate(outcomes) if outcome.fault}
        rank = min(faults, key=lambda rank: faults[rank].step)
        update, report = self.checkpoint.progress.update + 1, b""
        if rank == self.ranks.rank:
            tensors = self.learner.snapshot() if within_step else self.checkpoint.tensors
            found = (update, rank, faults[rank], self.settings, schedule, within_step)
            report = report_of(Incident(*found, tensors, batch, self.learner.precision))
        report = self.ranks.share(report, source=rank)
        self.learner.restore(self.checkpoint.tensors)
        if recorder:
            recorder.incident(update, rank, faults[rank], report)

    @plain_torch()
    def _advance(self, undone: bool, stop: bool) -> tuple[dict[str, Any], bool]:
        """Count the update, take the next checkpoint, and score the agent if that is due.

        Returns the metrics, and whether any rank was asked to stop.
        """
        settings, ranks, progress = self.settings, self.ranks, self.checkpoint.progress.model_copy()
        with ranks.watch.phase("checkpoint"):
            tensors = self.checkpoint.tensors if undone else self.learner.snapshot()
        progress.update += 1
        progress.undone += undone
        progress.games += settings.games_per_update * ranks.size
        phases = ranks.watch.lap()
        # The leader's clock for all, or they would stop at different updates.
        seconds, stopping = ranks.mean([sum(phases.values()) * ranks.size * ranks.leader, stop])
        progress.seconds += seconds
        progress.core_seconds += seconds * ranks.size * self._threads
        self.checkpoint = self.checkpoint._replace(progress=progress, tensors=tensors)
        metrics: dict[str, Any] = {
            "update": progress.update,
            "games": progress.games,
            "seconds": progress.seconds,
            "rolled_back": undone,
            **{f"time_{phase}": spent for phase, spent in phases.items()},
        }
        if progress.update == 1 or progress.update % settings.eval_every == 0 or self.share_used >= 1:
            with ranks.watch.phase("eval"):
                result = self.yardstick.score(self.learner.network, ranks)
                self.learner.restore(tensors)  # a match must not change what is learnt next
            metrics |= {"score": result.score, "score_ci95": result.ci95, "win_rate": result.win_rate}
        return metrics, stopping > 0


def _default_threads(device: torch.device, workers: int) -> int:
    """A GPU's worker takes its share of the host's cores. On a CPU, each core has a worker of its own."""
    if device.type == "cpu":
        return 1
    return max(1, int(joblib.cpu_count()) // min(workers, count_gpus(device.type)))
