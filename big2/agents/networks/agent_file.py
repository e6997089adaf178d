"""Agent files: weights in safetensors, with a JSON description. Reading one runs and imports nothing."""

import hashlib
import json
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import safetensors
import safetensors.torch
import torch
from pydantic import BaseModel, Field, ValidationError

from big2.agents.networks import bundle
from big2.agents.networks.architecture import Architecture, first_problem
from big2.agents.networks.bundle import MAX_BYTES, WEIGHTS, DamagedError
from big2.agents.networks.network import Network
from big2.errors import AgentError, Big2Error
from big2.files import read_bytes, write_atomically
from big2.formats import Format
from big2.rules import Rules, load_rules

Weights: TypeAlias = dict[str, torch.Tensor]
Fields: TypeAlias = dict[str, Any]

# For each field that `Architecture` has gained since version 1, the value that version 1's networks have.
ARCHITECTURE_OF_VERSION_1: Fields = {}
_MAX_HEADER_BYTES = 10_000_000
_KEY, _CHECKSUM = "big2.agent", "sha256"
_NUMPY_FLOATS = (torch.float16, torch.float32, torch.float64)


class Stage(BaseModel):
    """A stretch of training with one set of settings."""

    command: str
    games: int
    core_hours: float


class Description(BaseModel):
    """What an agent file says about its weights."""

    rules: dict[str, Any]  # the table of a house-rules file
    architecture: Architecture
    network: str | None = None  # the name of a user's class, which only the user can supply; None for ours
    points_per_reward: float = Field(gt=0, allow_inf_nan=False)  # the network's values times this are points
    history: list[Stage] = []

    @property
    def trained_rules(self) -> Rules:
        return load_rules(self.rules)

    def as_stored(self) -> Fields:
        return {"version": FORMAT.version, **self.model_dump(mode="json")}


def _to_version_2(fields: Fields) -> Fields:
    """Version 1 had no checksum, and always held our own network, in float32, on the `compact` layout."""
    return fields | {"architecture": ARCHITECTURE_OF_VERSION_1 | fields["architecture"], "network": None}


FORMAT = Format("agent file", [_to_version_2])


def save_weights(path: Path, weights: Mapping[str, torch.Tensor], description: Description) -> None:
    """Write an agent file. Each tensor keeps its dtype."""
    # Copies, since safetensors refuses tensors that share memory, as tied weights do.
    copies = {name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in weights.items()}
    fields = description.as_stored()
    fields[_CHECKSUM] = _checksum(copies, fields)
    write_atomically(path, safetensors.torch.save(copies, {_KEY: json.dumps(fields)}))


def read_agent(path: Path) -> tuple[Weights, Description]:
    """The weights, in the dtypes that they were saved in, from an agent file or a run's checkpoint."""
    try:
        # Read whole rather than mapped: a trainer may replace the file at any moment.
        data = read_bytes(path, "agent file", MAX_BYTES)
    except Big2Error as error:
        raise AgentError(str(error)) from None
    try:
        weights, fields = _from_checkpoint(data) if bundle.is_bundle(data) else _from_safetensors(data)
        description = Description.model_validate(FORMAT.upgrade(fields, fields.get("version")))
        load_rules(description.rules)
        _check_numbers(weights, description)
        return weights, description
    except ValidationError as error:
        problem = first_problem(error)
    except Big2Error as error:
        problem = None if isinstance(error, DamagedError) else str(error)
    except (safetensors.SafetensorError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        problem = None
    if problem is None:
        raise AgentError(f"{path} is cut off, damaged or not a safetensors file")
    raise AgentError(f"{path} is not a usable agent: {problem}")


def _from_safetensors(data: bytes) -> tuple[Weights, Fields]:
    size = int.from_bytes(data[:8], "little")  # the library reads metadata only from a path
    if size > _MAX_HEADER_BYTES:
        raise DamagedError("no safetensors header")
    metadata = json.loads(data[8 : 8 + size]).get("__metadata__", {})
    if _KEY not in metadata:
        raise AgentError("it is a safetensors file, but big2 did not save it as an agent")
    fields = json.loads(metadata[_KEY])
    version, checksum = FORMAT.check(fields.get("version")), fields.pop(_CHECKSUM, None)
    weights = safetensors.torch.load(data)
    if (version > 1 or checksum) and checksum != _checksum(weights, fields):
        raise AgentError("it is damaged, since its contents do not match its checksum")
    return weights, fields


def _from_checkpoint(data: bytes) -> tuple[Weights, Fields]:
    state = bundle.read_state(data)
    if state["kind"] != "checkpoint":
        raise AgentError(f"it is a big2 {state['kind']:.40}")
    fields = _describe_checkpoint_of_version_1(state) if state["version"] == 1 else state.get("agent")
    if fields is None:
        raise AgentError(f"a checkpoint of version {state['version']!r:.20} needs a newer big2")
    FORMAT.check(fields.get("version"))
    tensors = bundle.read_tensors(data).items()
    return {name.removeprefix(WEIGHTS): t for name, t in tensors if name.startswith(WEIGHTS)}, fields


def _describe_checkpoint_of_version_1(state: Fields) -> Fields:
    """Later checkpoints hold their agent's description; these imply it, by the trainer's rules of the day."""
    settings, progress = state["settings"], state["progress"]
    rules = settings["rules"] if isinstance(settings["rules"], dict) else {"base": settings["rules"]}
    words = ["big2", "train"]
    for name, value in (settings | {"rules": rules["base"] if len(rules) == 1 else "run-rules.toml"}).items():
        if values := value if isinstance(value, list) else [value]:
            words += ["--" + name.replace("_", "-"), *map(str, values)]
    hours = progress["core_seconds"] / 3600
    stage = {"command": shlex.join(words), "games": progress["games"], "core_hours": hours}
    shape = ("state_width", "state_layers", "move_width", "move_layers", "activation")
    return {
        "version": 1,
        "rules": rules,
        "architecture": {name: settings[name] for name in shape},
        "points_per_reward": {"cards": 10.0, "tiered": 15.0, "taiwan": 18.0}[load_rules(rules).scoring],
        "history": [*progress["earlier_stages"], stage],
    }


def _checksum(weights: Weights, fields: Fields) -> str:
    """SHA-256 of the description, then of each tensor's name, dtype, shape and bytes, in order of name."""
    digest = hashlib.sha256(json.dumps(fields, sort_keys=True).encode())
    for name, tensor in sorted(weights.items()):
        digest.update(json.dumps([name, str(tensor.dtype), list(tensor.shape)]).encode())
        if tensor.numel():
            digest.update(tensor.reshape(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()


def _check_numbers(weights: Weights, description: Description) -> None:
    """A user's network may hold infinity on purpose, as in an attention mask.

    In NumPy, since torch would start its thread pool, which a forked child cannot use.
    """
    for tensor in weights.values():
        if tensor.is_floating_point():
            values = (tensor if tensor.dtype in _NUMPY_FLOATS else tensor.float()).numpy()
            if np.isnan(values).any() or (description.network is None and np.isinf(values).any()):
                raise AgentError("its weights contain NaN or infinity")


def save_network(path: Path, network: Network, description: Description) -> None:
    save_weights(path, network.state_dict(), description)


def load_network(path: Path) -> tuple[Network, Description]:
    weights, description = read_agent(path)
    with torch.random.fork_rng(devices=[]):  # loading must not disturb a caller's seeded stream
        network = Network(description.architecture)
    expected = {name: tensor.shape for name, tensor in network.state_dict().items()}
    if {name: tensor.shape for name, tensor in weights.items()} != expected:
        raise AgentError(
            f"{path} is not a usable agent: its weights do not fit the architecture that it declares"
        )
    network.load_state_dict(weights)
    return network, description
