"""Checkpoints: all that a run needs to go on, in one file."""

from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError
from torch import Tensor

from big2.agents.networks import bundle
from big2.agents.networks.agent_file import Description, Stage, save_weights
from big2.agents.networks.architecture import first_problem
from big2.agents.networks.conventions import points_per_reward
from big2.agents.networks.tensor_file import DamagedError
from big2.errors import Big2Error
from big2.plumbing.files import read_bytes
from big2.plumbing.formats import Format

from ..learning.learner import Snapshot, weights_of
from ..learning.schedule import Descent
from ..settings import Settings
from .stored_settings import STATE_UPGRADES

FORMAT = Format("checkpoint", STATE_UPGRADES)


class Progress(BaseModel):
    """How far a run has come. The schedules and all random numbers follow from this and the settings."""

    update: int = 0  # updates attempted, those rolled back among them
    games: int = 0
    seconds: float = 0
    core_seconds: float = 0
    undone: int = 0
    descent: Descent = Descent()
    best_score: float | None = None
    best_ci95: float = 0
    # The stages of the agent that the run started from, then the run's own under earlier settings.
    earlier_stages: list[Stage] = []
    games_before_stage: int = 0
    core_seconds_before_stage: float = 0
    opponent_folders: list[str] = []  # where the user was when naming opponents that are files or bots
    opponents: dict[str, float] | None = None  # the weights that `on_update` put in place of the setting's
    unused_settings: list[str] = []  # those of the architecture that a user's network does not follow

    @property
    def kept(self) -> int:
        """The updates that were not rolled back."""
        return self.update - self.undone


class Checkpoint(NamedTuple):
    settings: Settings
    progress: Progress
    tensors: Snapshot

    @property
    def share_used(self) -> float:
        return self.settings.share_used(self.progress.games, self.progress.seconds)

    def to_bytes(self) -> bytes:
        state = {
            "kind": FORMAT.name,
            "version": FORMAT.version,
            "settings": self.settings.model_dump(),
            "progress": self.progress.model_dump(),
            "agent": self.describe_agent().as_stored(),  # so that it loads as an agent, without the trainer
        }
        return bundle.pack(state, self.tensors)

    @classmethod
    def read(cls, path: Path) -> "Checkpoint":
        state, tensors = read_bundle(path, FORMAT)
        try:
            return cls(Settings(**state["settings"]), Progress(**state["progress"]), tensors)
        except ValidationError as error:
            raise Big2Error(f"this big2 cannot use the checkpoint {path}: {first_problem(error)}") from None

    def save_agent(self, path: Path) -> None:
        save_weights(path, weights_of(self.tensors), self.describe_agent())

    def describe_agent(self) -> Description:
        settings = self.settings
        return Description(
            rules=settings.rules_table,
            architecture=settings.architecture,
            network=settings.network,
            points_per_reward=points_per_reward(settings.game_rules),
            history=self.history(),
        )

    def history(self) -> list[Stage]:
        """The earlier stages, and the one under way if it has played any games."""
        progress = self.progress
        stage = Stage(
            command=self.settings.command(without=progress.unused_settings),
            games=progress.games - progress.games_before_stage,
            core_hours=(progress.core_seconds - progress.core_seconds_before_stage) / 3600,
        )
        return [*progress.earlier_stages, stage] if stage.games else progress.earlier_stages


def read_bundle(path: Path, format: Format[dict[str, Any]]) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """The state, upgraded to today's version, and the tensors.

    Only wrong contents raise `DamagedError`. A file that is newer, or cannot be opened, may well be whole.
    """
    data = read_bytes(path, format.name, bundle.MAX_BYTES)
    try:
        state = bundle.read_state(data)
        if state.get("kind") != format.name:
            raise Big2Error(f"it is not a big2 {format.name}")
        version = format.check(state.get("version"))
        if not isinstance(state.get("settings"), dict):
            raise DamagedError("it has no settings")
        return format.upgrade(state, version), dict(bundle.read_tensors(data))
    except DamagedError as error:
        raise DamagedError(f"{path} is damaged or is no {format.name} ({error})") from None
    except Big2Error as error:
        raise type(error)(f"{path}: {error}") from None
