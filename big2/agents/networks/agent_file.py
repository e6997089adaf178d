"""Agent files: weights in safetensors, with a JSON description. Reading one runs and imports nothing."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from big2.agents.networks import bundle
from big2.agents.networks.architecture import Architecture, first_problem
from big2.agents.networks.bundle import MAX_BYTES, WEIGHTS
from big2.agents.networks.conventions import points_per_reward
from big2.agents.networks.tensor_file import DamagedError, Fields, StoredTensors, parse_tensors, write_tensors
from big2.agents.networks.version_1 import ARCHITECTURE_OF_VERSION_1, describe_checkpoint
from big2.errors import AgentError, Big2Error
from big2.language import cause, phrase, phrase_in
from big2.observations import COMPACT, EXTENDED
from big2.plumbing.files import read_bytes
from big2.plumbing.formats import Format
from big2.rules import Rules, load_rules

if TYPE_CHECKING:
    from torch import Tensor

_KEY = "big2.agent"


class Stage(BaseModel):
    """A stretch of training with one set of settings, or a note on weights that big2 did not train."""

    command: str
    games: int
    core_hours: float
    note: str = ""


class Description(BaseModel):
    """What an agent file says about its weights."""

    rules: dict[str, Any]  # the table of a house-rules file
    architecture: Architecture
    network: str | None = None  # the name of a user's class, which only the user can supply; None for ours
    points_per_reward: float = Field(gt=0, allow_inf_nan=False)  # the network's values times this are points
    sure_win_bonus: bool = True  # whether `conventions.BONUS` is added to its logits
    history: list[Stage] = []

    @property
    def trained_rules(self) -> Rules:
        return load_rules(self.rules)

    @property
    def relative_scale(self) -> float:
        """How many of our trainer's rewards one of this network's is worth."""
        return self.points_per_reward / points_per_reward(self.trained_rules)

    def as_stored(self) -> Fields:
        """As version 2 wherever that means the same, so that big2 0.2 can open it."""
        observation = self.architecture.observation
        if self.sure_win_bonus and (
            observation == COMPACT.name or (observation == EXTENDED.name and self.relative_scale == 1)
        ):
            return {"version": 2, **self.model_dump(mode="json", exclude={"sure_win_bonus"})}
        return {"version": FORMAT.version, **self.model_dump(mode="json")}


def _to_version_2(fields: Fields) -> Fields:
    """Version 1 had no checksum, and always held our own network, in float32, on the `compact` layout."""
    return fields | {"architecture": ARCHITECTURE_OF_VERSION_1 | fields["architecture"], "network": None}


def _to_version_3(fields: Fields) -> Fields:
    return fields | {"sure_win_bonus": True}


FORMAT = Format(phrase_in("kind of file", "agent file"), [_to_version_2, _to_version_3])


def save_weights(path: Path, weights: Mapping[str, "Tensor"], description: Description) -> None:
    """Write an agent file. Each tensor keeps its dtype."""
    write_tensors(path, weights, _KEY, description.as_stored())


def read_agent(path: Path) -> tuple[StoredTensors, Description]:
    """The weights, in the dtypes that they were saved in, from an agent file or a run's checkpoint."""
    try:
        # Read whole rather than mapped: a trainer may replace the file at any moment.
        data = read_bytes(path, FORMAT.name, MAX_BYTES)
    except Big2Error as error:
        raise AgentError(str(error)) from None
    try:
        if bundle.is_bundle(data):
            weights, fields = _from_checkpoint(data)
        else:
            weights, fields = parse_tensors(data, _KEY, FORMAT, checksum_since=2)
        description = Description.model_validate(fields)
        load_rules(description.rules)
        check_numbers(weights, description)
        return weights, description
    except ValidationError as error:
        raise _unusable(path, first_problem(error)) from None
    except (DamagedError, LookupError, TypeError, AttributeError):
        raise AgentError(phrase("{path} is cut off, damaged or not a safetensors file", path=path)) from None
    except Big2Error as error:
        raise _unusable(path, error) from None


def _unusable(path: Path, error: object) -> AgentError:
    return AgentError(phrase("{path} is not a usable agent: {error}", path=path, error=cause(error)))


def _from_checkpoint(data: bytes) -> tuple[StoredTensors, Fields]:
    state = bundle.read_state(data)
    if state["kind"] != "checkpoint":
        raise AgentError(f"it is a big2 {state['kind']!s:.40}")
    fields = describe_checkpoint(state) if state["version"] == 1 else state.get("agent")
    if fields is None:
        raise AgentError(f"a checkpoint of version {state['version']!r:.20} needs a newer big2")
    fields = FORMAT.upgrade(fields, fields.get("version"))
    return bundle.read_tensors(data, WEIGHTS), fields


def check_numbers(weights: StoredTensors, description: Description) -> None:
    """A user's network may hold infinity on purpose, as in an attention mask."""
    for values in weights.floats().values():
        if np.isnan(values).any() or (description.network is None and np.isinf(values).any()):
            raise AgentError("its weights contain NaN or infinity")


def check_fit(path: Path, found: Mapping[str, Any], expected: Mapping[str, Any], what: str) -> None:
    """Both give the shape of each tensor."""
    if misfits := sorted(name for name in {*expected, *found} if expected.get(name) != found.get(name)):
        raise _unusable(path, f"its weights do not fit {what}, at {misfits[0]}")
