"""Checkpoint files: a zip, whose checksums cover everything, of `state.json` and `tensors.safetensors`."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import safetensors
import safetensors.torch
from pydantic import BaseModel, ValidationError
from torch import Tensor

from big2.agents.networks.agent_file import Description, Stage
from big2.agents.networks.architecture import first_problem
from big2.errors import Big2Error
from big2.files import read_bytes

from ..learning.learner import Snapshot
from ..learning.rollout import points_per_reward
from ..settings import Settings

VERSION = 1
MAX_BYTES = 2_000_000_000
_STATE, _TENSORS = "state.json", "tensors.safetensors"


class DamagedError(Big2Error):
    """A file that cannot be read, is cut off or fails its checksum."""


class Progress(BaseModel):
    """With the settings, this is the schedules and the random state too: both are functions of it."""

    update: int = 0  # attempted, so an undone one counts
    games: int = 0
    seconds: float = 0
    core_seconds: float = 0
    undone: int = 0
    best_score: float | None = None
    best_ci95: float = 0
    earlier_stages: list[Stage] = []  # of the agent that the run started from


class Checkpoint(NamedTuple):
    settings: Settings
    progress: Progress
    tensors: Snapshot

    def to_bytes(self) -> bytes:
        state = {
            "settings": self.settings.model_dump(exclude_none=True),
            "progress": self.progress.model_dump(),
        }
        return pack("checkpoint", state, self.tensors)

    @classmethod
    def read(cls, path: Path) -> "Checkpoint":
        state, tensors = unpack("checkpoint", path)
        try:
            return cls(Settings(**state["settings"]), Progress(**state["progress"]), tensors)
        except ValidationError as error:
            raise Big2Error(f"this big2 cannot use the checkpoint {path}: {first_problem(error)}") from None

    def describe_agent(self) -> Description:
        settings, progress = self.settings, self.progress
        stage = Stage(
            command=settings.command(), games=progress.games, core_hours=progress.core_seconds / 3600
        )
        return Description(
            rules=settings.rules_table,
            architecture=settings.architecture,
            points_per_reward=points_per_reward(settings.game_rules),
            history=[*progress.earlier_stages, stage],
        )


def pack(kind: str, state: Mapping[str, Any], tensors: dict[str, Tensor], *, compress: bool = False) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(
        file, "w", zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED, compresslevel=1
    ) as zip:
        zip.writestr(_STATE, json.dumps({"kind": kind, "version": VERSION, **state}, indent=1))
        zip.writestr(_TENSORS, safetensors.torch.save(tensors))
    return file.getvalue()


def unpack(kind: str, path: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
    try:
        data = read_bytes(path, kind, MAX_BYTES)
    except Big2Error as error:
        raise DamagedError(str(error)) from None
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as zip:
            if sum(member.file_size for member in zip.infolist()) > MAX_BYTES:
                raise zipfile.BadZipFile("it unpacks to more than the limit")
            state = dict(json.loads(zip.read(_STATE)))
            tensors = safetensors.torch.load(zip.read(_TENSORS))
    except (zipfile.BadZipFile, zlib.error, safetensors.SafetensorError, EOFError, KeyError, RuntimeError,
            TypeError, ValueError) as error:  # fmt: skip
        raise DamagedError(f"{path} is damaged or is no {kind} ({error})") from None
    if state.get("kind") != kind:
        raise Big2Error(f"{path} is not a big2 {kind}")
    if state.get("version") != VERSION:
        raise Big2Error(f"{path} is of version {state.get('version')!r:.20}, and this big2 reads {VERSION}")
    return state, tensors
