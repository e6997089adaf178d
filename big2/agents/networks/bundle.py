"""The container of checkpoints and incident reports: a zip of `state.json` and `tensors.safetensors`.

The zip's CRCs cover both members. It is read here, below the trainer, since a checkpoint is an agent too.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from big2.agents.networks.tensor_file import DamagedError, StoredTensors, tensor_bytes

if TYPE_CHECKING:
    from torch import Tensor

MAX_BYTES = 2_000_000_000
WEIGHTS = "weights/"  # before the name of each tensor that belongs to the network, not to an optimizer
_STATE, _TENSORS = "state.json", "tensors.safetensors"


def is_bundle(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def pack(state: Mapping[str, Any], tensors: Mapping[str, "Tensor"], *, compress: bool = False) -> bytes:
    file, method = io.BytesIO(), zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(file, "w", method, compresslevel=1) as zip:
        zip.writestr(_STATE, json.dumps(state, indent=1))
        zip.writestr(_TENSORS, tensor_bytes(tensors))
    return file.getvalue()


def read_state(data: bytes) -> dict[str, Any]:
    """Read this first: its `version` says whether the rest of the bundle is as we know it."""
    try:
        return dict(json.loads(_member(data, _STATE)))
    except (TypeError, ValueError, RecursionError) as error:
        raise DamagedError(str(error)) from None


def read_tensors(data: bytes, prefix: str = "") -> StoredTensors:
    return StoredTensors(_member(data, _TENSORS), prefix)


def _member(data: bytes, name: str) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as zip:
            if zip.getinfo(name).file_size > MAX_BYTES:
                raise zipfile.BadZipFile("it unpacks to more than the limit")
            return zip.read(name)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError) as error:
        raise DamagedError(str(error)) from None
