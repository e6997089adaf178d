"""Reports of undone updates: what went bad, with all that is needed to replay it."""

from pathlib import Path
from typing import NamedTuple

import torch

from big2.errors import Big2Error
from big2.files import write_atomically

from ..learning.batch import Batch
from ..learning.guard import Fault
from ..learning.learner import Snapshot
from ..learning.ppo import Schedule
from ..settings import Settings
from .checkpoint import pack, unpack

_KIND = "incident report"
_BATCH = "batch/"


class Incident(NamedTuple):
    """For a fault within a step, `tensors` and `batch` are that step's; otherwise the whole update's."""

    update: int
    rank: int
    fault: Fault
    settings: Settings
    schedule: Schedule
    within_step: bool
    tensors: Snapshot
    batch: Batch | None  # None where it would not fit under the cap

    def to_bytes(self) -> bytes:
        state = {
            "update": self.update,
            "rank": self.rank,
            "fault": self.fault._asdict(),
            "settings": self.settings.model_dump(exclude_none=True),
            "schedule": self.schedule._asdict(),
            "within_step": self.within_step,
        }
        arrays = self.batch._asdict() if self.batch else {}
        tensors = self.tensors | {_BATCH + name: torch.from_numpy(array) for name, array in arrays.items()}
        return pack(_KIND, state, tensors, compress=True)

    @classmethod
    def read(cls, path: Path) -> "Incident":
        state, tensors = unpack(_KIND, path)
        try:
            arrays = {
                name: tensors.pop(_BATCH + name).numpy() for name in Batch._fields if _BATCH + name in tensors
            }
            return cls(
                state["update"],
                state["rank"],
                Fault(**state["fault"]),
                Settings(**state["settings"]),
                Schedule(**state["schedule"]),
                state["within_step"],
                tensors,
                Batch(**arrays) if arrays else None,
            )
        except (KeyError, TypeError, ValueError):
            raise Big2Error(f"{path} is not an incident report that this big2 can read") from None


def report_of(incident: Incident) -> bytes:
    """The report's file, without its tensors if it alone would pass the cap."""
    data = incident.to_bytes()
    if len(data) > incident.settings.max_report_mb * 10**6:
        return incident._replace(tensors={}, batch=None).to_bytes()
    return data


def reports_in(folder: Path) -> list[Path]:
    """Oldest first."""
    return sorted(folder.glob("update-*.zip"))


def save_report(folder: Path, update: int, report: bytes, max_megabytes: int) -> Path:
    """Save a report, deleting the oldest ones to make room for it."""
    folder.mkdir(exist_ok=True)
    room = max_megabytes * 10**6 - len(report)
    for older in reversed(reports_in(folder)):
        room -= older.stat().st_size
        if room < 0:
            older.unlink()
    path = folder / f"update-{update:09}.zip"
    write_atomically(path, report)
    return path
