"""Agent files: float32 weights in safetensors, with a JSON description. Nothing in one can run."""

import json
from pathlib import Path
from typing import Any, Literal

import safetensors
import safetensors.torch
import torch
from pydantic import BaseModel, Field, ValidationError

from big2.agents.networks.architecture import Architecture, first_problem
from big2.agents.networks.network import Network
from big2.errors import AgentError, Big2Error
from big2.files import read_bytes, write_atomically
from big2.rules import Rules, load_rules

VERSION = 1
MAX_BYTES = 256_000_000  # above the largest architecture
_MAX_HEADER_BYTES = 1_000_000
_KEY = "big2.agent"


class Stage(BaseModel):
    """One run that went into an agent."""

    command: str
    games: int
    core_hours: float


class Description(BaseModel):
    version: int = VERSION
    rules: dict[str, Any]  # the table of a house-rules file
    observation: Literal["compact"] = "compact"
    move_features: Literal["moves"] = "moves"
    architecture: Architecture
    points_per_reward: float = Field(gt=0, allow_inf_nan=False)  # the network's values times this are points
    history: list[Stage] = []

    @property
    def trained_rules(self) -> Rules:
        return load_rules(self.rules)


def save_network(path: Path, network: Network, description: Description) -> None:
    save_weights(path, network.state_dict(), description)


def save_weights(path: Path, weights: dict[str, torch.Tensor], description: Description) -> None:
    write_atomically(path, safetensors.torch.save(weights, {_KEY: description.model_dump_json()}))


def load_network(path: Path) -> tuple[Network, Description]:
    try:
        # Read whole rather than mapped: a trainer may replace the file at any moment.
        data = read_bytes(path, "agent file", MAX_BYTES)
    except Big2Error as error:
        raise AgentError(str(error)) from None
    try:
        description = _read_description(data)
        return _build(description.architecture, safetensors.torch.load(data)), description
    except ValidationError as error:
        raise AgentError(f"{path} is not a usable agent: {first_problem(error)}") from None
    except Big2Error as error:
        raise AgentError(f"{path} is not a usable agent: {error}") from None
    except (safetensors.SafetensorError, ValueError, KeyError, AttributeError, RecursionError):
        raise AgentError(f"{path} is cut off, damaged or not a safetensors file") from None


def read_metadata(data: bytes) -> dict[str, str]:
    """The metadata of a safetensors file in memory; the library reads it only from a path."""
    size = int.from_bytes(data[:8], "little")
    if size > _MAX_HEADER_BYTES:
        raise ValueError("no safetensors header")
    metadata: dict[str, str] = json.loads(data[8 : 8 + size]).get("__metadata__", {})
    return metadata


def _read_description(data: bytes) -> Description:
    metadata = read_metadata(data)
    if _KEY not in metadata:
        raise AgentError("it is a safetensors file, but big2 did not save it as an agent")
    fields = json.loads(str(metadata[_KEY]))
    if fields.get("version") != VERSION:
        raise AgentError(
            f"its format is version {fields.get('version')!r:.20}, and this big2 reads {VERSION}"
        )
    description = Description.model_validate(fields)
    load_rules(description.rules)
    return description


def _build(architecture: Architecture, weights: dict[str, torch.Tensor]) -> Network:
    with torch.random.fork_rng(devices=[]):  # loading must not disturb a caller's seeded stream
        network = Network(architecture)
    expected = {name: (tensor.shape, tensor.dtype) for name, tensor in network.state_dict().items()}
    if {name: (tensor.shape, tensor.dtype) for name, tensor in weights.items()} != expected:
        raise AgentError("its weights do not fit the architecture that it declares")
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise AgentError("its weights contain NaN or infinity")
    network.load_state_dict(weights)
    return network
