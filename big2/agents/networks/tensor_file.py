"""Safetensors files that carry a versioned JSON description and a checksum, as agent files do."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import safetensors
import safetensors.torch
import torch

from big2.agents.networks.bundle import DamagedError
from big2.errors import Big2Error
from big2.plumbing.files import write_atomically
from big2.plumbing.formats import Format

Weights: TypeAlias = dict[str, torch.Tensor]
Fields: TypeAlias = dict[str, Any]

_MAX_HEADER_BYTES = 10_000_000
_CHECKSUM = "sha256"


def write_tensors(path: Path, weights: Mapping[str, torch.Tensor], key: str, fields: Fields) -> None:
    """`fields`, which must include `version`, go into the metadata under `key`. Tensors keep their dtypes."""
    # Copies, since safetensors refuses tensors that share memory, as tied weights do.
    copies = {name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in weights.items()}
    description = json.dumps(fields | {_CHECKSUM: _checksum(copies, fields)})
    write_atomically(path, safetensors.torch.save(copies, {key: description}))


def parse_tensors(
    data: bytes, key: str, format: Format[Fields], *, checksum_since: int = 1
) -> tuple[Weights, Fields]:
    """The tensors, and the fields upgraded to today's version. The errors do not name the file."""
    try:
        size = int.from_bytes(data[:8], "little")  # the library reads metadata only from a path
        if size > _MAX_HEADER_BYTES:
            raise ValueError("no safetensors header")
        metadata = json.loads(data[8 : 8 + size]).get("__metadata__", {})
        if key not in metadata:
            raise Big2Error(
                f"it is a safetensors file, but big2 did not save it as {_with_article(format.name)}"
            )
        fields = json.loads(metadata[key])
        version, checksum = format.check(fields.get("version")), fields.pop(_CHECKSUM, None)
        weights = safetensors.torch.load(data)
        if (version >= checksum_since or checksum) and checksum != _checksum(weights, fields):
            raise Big2Error("it is damaged, since its contents do not match its checksum")
        return weights, format.upgrade(fields, version)
    except Big2Error:
        raise
    except (safetensors.SafetensorError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise DamagedError("it is cut off, damaged or not a safetensors file") from None


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def _checksum(weights: Weights, fields: Fields) -> str:
    """SHA-256 of the description, then of each tensor's name, dtype, shape and bytes, in order of name."""
    digest = hashlib.sha256(json.dumps(fields, sort_keys=True).encode())
    for name, tensor in sorted(weights.items()):
        digest.update(json.dumps([name, str(tensor.dtype), list(tensor.shape)]).encode())
        if tensor.numel():
            digest.update(tensor.reshape(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()
