"""Replaying an undone update under torch's anomaly detection."""

import warnings
from pathlib import Path

import torch

from big2.errors import Big2Error

from .learning import guard, ppo
from .learning.batch import Batch
from .learning.guard import Fault
from .learning.learner import Learner
from .learning.streams import streams
from .ranks.group import Ranks
from .ranks.stopwatch import Stopwatch
from .storage.incidents import Incident, reports_in
from .storage.paths import INCIDENTS


def diagnose(path: Path) -> None:
    """Print what a report says and what its replay finds. For a run folder, take its newest report."""
    if path.is_dir():
        reports = reports_in(path / INCIDENTS) or reports_in(path)
        if not reports:
            raise Big2Error(f"{path} has no incident reports")
        path = reports[-1]
    incident = Incident.read(path)
    print(f"{path}: update {incident.update} was undone. On rank {incident.rank}, {incident.fault}.")
    if incident.batch is None:
        raise Big2Error("this report was saved without its batch, which would have passed max_report_mb")
    on_gpu = incident.settings.device == "cuda" and torch.cuda.is_available()
    learner = Learner(incident.settings, torch.device("cuda" if on_gpu else "cpu"))
    learner.restore(incident.tensors)
    if fault := guard.check_batch(incident.batch) or guard.check_state(learner, 0):
        print(f"It is bad as saved, before any replay: {fault}.")
    with warnings.catch_warnings(record=True) as traces:
        warnings.simplefilter("always")
        try:
            with torch.autograd.set_detect_anomaly(True):
                fault = _replay(incident, incident.batch, learner)
        except RuntimeError as anomaly:
            print(f"Anomaly detection names the operation: {anomaly}")
            print(*(trace.message for trace in traces), sep="\n")
            return
    if fault:
        print(f"The replay fails too, though no operation returned NaN: {fault}.")
    else:
        print("The replay is clean, so suspect another rank's gradients or the hardware.")


def _replay(incident: Incident, batch: Batch, learner: Learner) -> Fault | None:
    settings, schedule = incident.settings, incident.schedule
    if incident.within_step or incident.fault.stage == "batch":
        return ppo.backward(learner, batch, settings, schedule, incident.fault.step, Stopwatch())[0]
    random = streams(settings, incident.update, incident.rank).learn
    return ppo.update(learner, batch, settings, schedule, Ranks(), random)[0].fault
