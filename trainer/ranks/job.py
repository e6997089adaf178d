"""What the ranks of a run are given, and what they give back."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from big2.errors import Big2Error

from ..settings import Settings, merge

START_SECONDS = 600.0  # for a rank to wait at start-up: machines start at different times, and compile
GRACE_SECONDS = 8.0  # for an update to finish after a stop signal; Docker kills after ten
# A rank on each core is faster than threads within one.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class Job(NamedTuple):
    run_dir: Path | None
    given: dict[str, Any]  # checked settings, which win over those in the run folder
    network: type | None = None
    loss: Callable[..., Any] | None = None
    on_update: Callable[[dict[str, Any]], object] | None = None  # returns other opponents, or None
    quiet: bool = False

    def with_code(self) -> "Job":
        """Import a network or a loss that was given only by its name."""
        from big2.agents.bots import import_named

        names = [name for name in ("network", "loss") if self.given.get(name) and getattr(self, name) is None]
        return self._replace(**{name: import_named(self.given[name]) for name in names})

    def likely_settings(self, stored: dict[str, Any]) -> Settings:
        """Near enough to start the ranks with. The leader, which reads the checkpoint, has the last word."""
        return Settings.model_construct(**merge(stored, self.given))


class Machine(NamedTuple):
    """A rank is one `worker` of the `workers` on one of the run's `machines`. Both count from 0."""

    number: int
    machines: int
    worker: int
    workers: int


class Result(NamedTuple):
    run_dir: Path | None = None  # None if the run was stopped before it began
    updates: int = 0
    finished: bool = False
    signal: int = 0  # the stop signal that this process got, if any


class RankError(Big2Error):
    """Another rank is gone or does not answer."""


class NoTransportError(Big2Error):
    """Workers cannot talk to each other here. Nothing has been written yet."""


class EchoedError(Big2Error):
    """Another rank's error, which that rank raises itself with its traceback."""
