"""Incident reports: what went bad in an update that was rolled back, and all that is needed to replay it."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import torch

from big2.agents.networks import bundle
from big2.errors import Big2Error
from big2.plumbing.files import write_atomically
from big2.plumbing.formats import Format

from ..learning.batch import Batch
from ..learning.guard import Fault, worst_decision
from ..learning.learner import Snapshot
from ..learning.schedule import Schedule
from ..settings import Settings
from .checkpoint import read_bundle
from .paths import REPORT, make_folder
from .stored_settings import STATE_UPGRADES

FORMAT = Format("incident report", STATE_UPGRADES)
_BATCH = "batch/"
_MOST_BATCH_BYTES = 100e6  # about a second of zipping, for which all ranks wait; a CPU's batches fit whole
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
    thinned_by: int = 1  # `batch` has one decision in so many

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
            "thinned_by": self.thinned_by,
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
                max(1, int(state.get("thinned_by", 1))),
            )
        except (KeyError, TypeError, ValueError):
            raise Big2Error(f"{path} is not an incident report that this big2 can read") from None


def report_of(incident: Incident) -> bytes:
    """The report's file, within max_report_mb: if need be with a sample of the batch, or with no tensors."""
    limit = incident.settings.max_report_mb * 10**6
    room = 0.9 * limit - _size_of(incident.tensors.values())  # a batch of this size fits without compression
    for most in (_MOST_BATCH_BYTES, room):
        if most > 0 and len(data := _thinned(incident, most).to_bytes()) <= limit:
            return data
    return incident._replace(tensors={}, batch=None).to_bytes()


def _thinned(incident: Incident, most_bytes: float) -> Incident:
    """With every so many decisions of the batch, among them the one that the fault lies in, if any."""
    batch = incident.batch
    assert batch is not None
    stride = min(math.ceil(_size_of(batch) / most_bytes), batch.decisions)
    if stride == 1:
        return incident
    first = worst_decision(batch, incident.fault) % stride
    kept = torch.arange(first, batch.decisions, stride, device=batch.starts.device)
    return incident._replace(batch=batch.take(kept), thinned_by=stride)


def _size_of(tensors: Iterable[torch.Tensor | None]) -> int:
    return sum(tensor.nbytes for tensor in tensors if tensor is not None)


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
