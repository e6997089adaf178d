"""Safetensors files that carry a versioned JSON description and a checksum, as agent files do."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import safetensors

from big2.engine.jit import Floats
from big2.errors import Big2Error
from big2.plumbing.files import write_atomically
from big2.plumbing.formats import Format

if TYPE_CHECKING:
    from torch import Tensor

Fields: TypeAlias = dict[str, Any]

_MAX_HEADER_BYTES = 10_000_000
_CHECKSUM = "sha256"
# The checksum has torch's name for each of safetensors' types.
_TYPES = {
    "BOOL": "bool",
    "BF16": "bfloat16",
    "F8_E4M3": "float8_e4m3fn",
    "F8_E5M2": "float8_e5m2",
    "C64": "complex64",
}
_TYPES |= {
    f"{kind[0].upper()}{bits}": f"{kind}{bits}"
    for kind in ("float", "int", "uint")
    for bits in (8, 16, 32, 64)
}


class DamagedError(Big2Error):
    """A file that is cut off or fails its checksum."""


class StoredTensors(Mapping[str, "Tensor"]):
    """The tensors in safetensors data whose names begin with `prefix`. Only a look-up imports torch."""

    def __init__(self, data: bytes, prefix: str = "") -> None:
        try:
            parts = dict(safetensors.deserialize(data))  # type: ignore[no-untyped-call]
            self._parts = {
                name.removeprefix(prefix): (_TYPES[part["dtype"]], tuple(part["shape"]), bytes(part["data"]))
                for name, part in sorted(parts.items())
                if name.startswith(prefix)
            }
        except (safetensors.SafetensorError, KeyError) as error:
            raise DamagedError(str(error)) from None

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {name: shape for name, (_, shape, _) in self._parts.items()}

    def floats(self) -> dict[str, Floats]:
        """Those that hold floating-point numbers of 16 bits or more, in float32."""
        arrays = {}
        for name, (kind, shape, data) in self._parts.items():
            if kind == "bfloat16":  # the upper half of a float32
                arrays[name] = (
                    (np.frombuffer(data, "<u2").astype(np.uint32) << 16).view(np.float32).reshape(shape)
                )
            elif kind in ("float16", "float32", "float64"):
                with np.errstate(over="ignore"):
                    arrays[name] = np.frombuffer(data, kind).astype(np.float32).reshape(shape)
        return arrays

    def checksum(self, fields: Fields) -> str:
        """SHA-256 of the description, then of each tensor's name, dtype, shape and bytes, by name."""
        digest = hashlib.sha256(json.dumps(fields, sort_keys=True).encode())
        for name, (kind, shape, data) in self._parts.items():
            digest.update(json.dumps([name, f"torch.{kind}", shape]).encode() + data)
        return digest.hexdigest()

    def __getitem__(self, name: str) -> "Tensor":
        import torch

        kind, shape, data = self._parts[name]
        octets = torch.from_numpy(np.frombuffer(bytearray(data), np.uint8))
        return (octets.view(getattr(torch, kind)) if data else octets.to(getattr(torch, kind))).reshape(shape)

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)


def tensor_bytes(tensors: Mapping[str, "Tensor"], metadata: dict[str, str] | None = None) -> bytes:
    import safetensors.torch

    # Copies, since safetensors refuses tensors that share memory, as tied weights do.
    copies = {name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in tensors.items()}
    return safetensors.torch.save(copies, metadata)


def write_tensors(path: Path, weights: Mapping[str, "Tensor"], key: str, fields: Fields) -> None:
    """`fields`, which must include `version`, go into the metadata under `key`. Tensors keep their dtypes."""
    checksum = StoredTensors(tensor_bytes(weights)).checksum(fields)
    write_atomically(path, tensor_bytes(weights, {key: json.dumps(fields | {_CHECKSUM: checksum})}))


def parse_tensors(
    data: bytes, key: str, format: Format[Fields], *, checksum_since: int = 1
) -> tuple[StoredTensors, Fields]:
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
        weights = StoredTensors(data)
        if (version >= checksum_since or checksum) and checksum != weights.checksum(fields):
            raise Big2Error("it is damaged, since its contents do not match its checksum")
        return weights, format.upgrade(fields, version)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        if isinstance(error, Big2Error) and not isinstance(error, DamagedError):
            raise
        raise DamagedError("it is cut off, damaged or not a safetensors file") from None


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
