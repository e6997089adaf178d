"""Incident reports: what went bad in an update that was rolled back, and all that is needed to replay it."""

from pathlib import Path
from typing import NamedTuple

import torch

from big2.agents.networks import bundle
from big2.errors import Big2Error
from big2.plumbing.files import write_atomically
from big2.plumbing.formats import Format

from ..learning.batch import Batch
from ..learning.guard import Fault
from ..learning.learner import Snapshot
from ..learning.ppo import Schedule
from ..settings import Settings
from .checkpoint import read_bundle
from .paths import REPORT, make_folder
from .stored_settings import state_to_version_2

FORMAT = Format("incident report", [state_to_version_2])
_BATCH = "batch/"
_PRECISIONS = {"float32": torch.float32, "bfloat16": torch.bfloat16, None: None}


class Incident(NamedTuple):
    """A fault, and the state to replay it from.

    If it showed within an optimizer step, `tensors` and `batch` are that step's weights and minibatch.
    If it showed afterwards, they are the weights from before the update, and the whole batch.
    """

    update: int
    rank: int
    fault: Fault
    settings: Settings
    schedule: Schedule
    within_step: bool
    tensors: Snapshot
    batch: Batch | None  # None where it would not fit under max_report_mb
    precision: torch.dtype | None = None  # what `auto` came to on that rank; version 1 did not record it

    def to_bytes(self) -> bytes:
        state = {
            "kind": FORMAT.name,
            "version": FORMAT.version,
            "update": self.update,
            "rank": self.rank,
            "fault": self.fault._asdict(),
            "settings": self.settings.model_dump(),
            "schedule": self.schedule._asdict(),
            "within_step": self.within_step,
            "precision": str(self.precision).removeprefix("torch.") if self.precision else None,
        }
        arrays = self.batch._asdict() if self.batch else {}
        # Copies, since safetensors refuses arrays that share memory.
        batch = {
            _BATCH + name: array.to("cpu", copy=True) for name, array in arrays.items() if array is not None
        }
        return bundle.pack(state, self.tensors | batch, compress=True)

    @classmethod
    def read(cls, path: Path) -> "Incident":
        state, tensors = read_bundle(path, FORMAT)
        try:
            arrays = {name: tensors.pop(_BATCH + name) for name in Batch._fields if _BATCH + name in tensors}
            return cls(
                state["update"],
                state["rank"],
                Fault(**state["fault"]),
                Settings(**state["settings"]),
                Schedule(**state["schedule"]),
                state["within_step"],
                tensors,
                Batch(**arrays) if arrays else None,
                _PRECISIONS[state.get("precision")],
            )
        except (KeyError, TypeError, ValueError):
            raise Big2Error(f"{path} is not an incident report that this big2 can read") from None


def report_of(incident: Incident) -> bytes:
    """The report's file, without its tensors if it alone would be larger than max_report_mb."""
    data = incident.to_bytes()
    if len(data) > incident.settings.max_report_mb * 10**6:
        return incident._replace(tensors={}, batch=None).to_bytes()
    return data


def reports_in(folder: Path) -> list[Path]:
    """Oldest first. A file that the user has copied or renamed is not among them."""
    return list(REPORT.files_in(folder).values())


def save_report(folder: Path, update: int, report: bytes, max_megabytes: int) -> Path:
    """Save a report, deleting the oldest ones to make room for it."""
    make_folder(folder)
    room = max_megabytes * 10**6 - len(report)
    for older in reversed(reports_in(folder)):
        room -= older.stat().st_size
        if room < 0:
            older.unlink()
    path = folder / REPORT.of(update)
    write_atomically(path, report)
    return path
