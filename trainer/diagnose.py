"""Replaying an update that was rolled back, under torch's anomaly detection."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from big2.agents.networks import devices
from big2.agents.networks.hardware import plain_torch
from big2.errors import Big2Error

from .learning import guard, ppo
from .learning.batch import Batch
from .learning.guard import Fault
from .learning.learner import Learner
from .learning.streams import streams
from .ranks.group import Ranks
from .storage.incidents import Incident, reports_in
from .storage.paths import INCIDENTS
from .storage.user_code import require_named_code


@plain_torch()
def diagnose(
    path: Path, network: type[torch.nn.Module] | None = None, loss: Callable[..., Any] | None = None
) -> None:
    """Print what a report says and what its replay finds. For a run folder, take its newest report.

    If the run had a `network` or a `loss` of the user's own, the caller must supply it again.
    """
    if path.is_dir():
        reports = reports_in(path / INCIDENTS) or reports_in(path)
        if not reports:
            raise Big2Error(f"{path} has no incident reports")
        path = reports[-1]
    incident = Incident.read(path)
    print(f"{path}: update {incident.update} was rolled back. On rank {incident.rank}, {incident.fault}.")
    if incident.batch is None:
        raise Big2Error("this report was saved without its batch, which would have passed max_report_mb")
    require_named_code(incident.settings.model_dump(), {"network": network, "loss": loss}, "that run")
    name = incident.settings.device if devices.is_present(incident.settings.device) else "cpu"
    device = devices.find_device(name)
    with devices.borrowing(device):
        for precision in _precisions(incident):
            print(f"Replaying in {precision}, on the {'CPU' if name == 'cpu' else 'GPU'}.")
            learner = Learner(
                incident.settings.model_copy(update={"precision": precision}), device, network, loss
            )
            learner.restore(incident.tensors)
            before = devices.random_state(device)
            if _finds_fault(incident, incident.batch.to(device), learner):
                return
        drew = not all(map(torch.equal, before, devices.random_state(device)))
    if incident.thinned_by > 1:
        print(f"The replay is clean, but the report had room for only 1 decision in {incident.thinned_by}.")
    elif name != incident.settings.device:
        print("The replay is clean, but the run was on a GPU, whose arithmetic differs. Replay it on one.")
    elif incident.within_step and drew:
        print("The replay is clean, but your code draws random numbers, and it drew other ones in the run.")
    else:
        print("The replay is clean, so suspect another rank's gradients or the hardware.")


def _precisions(incident: Incident) -> list[str]:
    """The one that the run used. A report of version 1 may say only `auto`, which can have been either."""
    precision = str(incident.precision or incident.settings.precision).removeprefix("torch.")
    return ["float32", "bfloat16"] if precision == "auto" else [precision]


def _finds_fault(incident: Incident, batch: Batch, learner: Learner) -> bool:
    """Replay, and print what goes wrong, if anything does."""
    if as_saved := guard.check_batch(batch) or guard.check_state(learner, 0):
        print(f"It is bad as saved, before any replay: {as_saved}.")
    with warnings.catch_warnings(record=True) as traces:
        warnings.simplefilter("always")
        try:
            with torch.autograd.set_detect_anomaly(True):
                fault = _replay(incident, batch, learner)
        except RuntimeError as anomaly:
            if "returned nan values" not in str(anomaly):
                raise
            print(f"Anomaly detection names the operation: {anomaly}")
            print(*(trace.message for trace in traces), sep="\n")
            return True
    if fault:
        print(f"The replay fails too, though no operation returned NaN: {fault}.")
    return bool(fault or as_saved)


def _replay(incident: Incident, batch: Batch, learner: Learner) -> Fault | None:
    settings, schedule = incident.settings, incident.schedule
    if incident.within_step or incident.fault.stage == "batch":
        return ppo.replay_step(learner, batch, settings, schedule, incident.fault.step)
    # More passes over a sample of the batch make as many steps as the update took.
    settings = settings.model_copy(update={"epochs": settings.epochs * incident.thinned_by})
    random = streams(settings, incident.update, incident.rank).learn
    return ppo.update(learner, batch, settings, schedule, Ranks(), random)[0].fault
