"""Reading the published 2018 weights, a joblib pickle, without unpickling it.

Even an unpickler that admits no names can be made to fill memory by ten bytes, or to hash for ever. So the
opcodes are only listed, never carried out, and the arrays are read from where joblib puts them.
"""

import io
import itertools
import math
import pickletools
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from big2.engine.jit import Floats
from big2.errors import AgentError, Big2Error
from big2.plumbing.files import read_bytes

MAX_BYTES = 20_000_000
# Weight (inputs × outputs) then bias, of fc1, fc2, pi, fc3 and vf.
_LAYERS = [(412, 512), (512, 256), (256, 1695), (512, 256), (256, 1)]
SHAPES = [shape for inputs, outputs in _LAYERS for shape in ((inputs, outputs), (outputs,))]

_MAX_OPCODES = 2_000  # ten arrays take about 300
_PADDED = "numpy_array_alignment_bytes"  # from joblib 1.2 on
# All the text in a list of little-endian float32 arrays.
_WORDS = {
    *("joblib.numpy_pickle", "NumpyArrayWrapper", "numpy", "ndarray", "dtype"),
    *("subclass", "shape", "order", "allow_mmap", _PADDED, "C", "F", "f4", "<"),
}
_WRONG_ARRAYS = "it does not hold that network's ten arrays"


def read_weights(path: Path) -> list[Floats]:
    try:
        file = io.BytesIO(read_bytes(path, "2018 weights file", MAX_BYTES))
    except Big2Error as error:
        raise AgentError(str(error)) from None
    try:
        headers = _array_headers(file)
        arrays = [_read_array(file, next(headers, []), shape) for shape in SHAPES]
        if next(headers, None):
            raise AgentError(_WRONG_ARRAYS)
    except (ValueError, IndexError, OverflowError) as error:
        cause = error if isinstance(error, AgentError) else "it is cut off or of another kind"
        raise AgentError(f"{path} is not the 2018 weights file: {cause}") from None
    return arrays


def _array_headers(file: BinaryIO) -> Iterator[list[Any]]:
    """The words and numbers that describe each array, given while `file` stands at that array's bytes."""
    memo: dict[Any, Any] = {}
    header: list[Any] = []
    previous_name, previous_value = "", None
    for opcode, value, _ in itertools.islice(pickletools.genops(file), _MAX_OPCODES):
        if opcode.name in ("BINPUT", "LONG_BINPUT", "MEMOIZE"):
            memo[len(memo) if value is None else value] = previous_value
        elif opcode.name == "BUILD" and previous_name == "SETITEMS":  # a wrapper is given its fields
            yield header
            header = []
        else:
            value = memo.get(value) if opcode.name in ("BINGET", "LONG_BINGET") else value
            if isinstance(value, str) and not _WORDS.issuperset(value.split(" ", 1)):
                raise AgentError(f"it names {value!r:.80}, and only float32 arrays are accepted")
            header.append(value)
        previous_name, previous_value = opcode.name, value


def _read_array(file: BinaryIO, header: list[Any], shape: tuple[int, ...]) -> Floats:
    after_shape = header[header.index("shape") + 1 :] if "shape" in header else []
    if tuple(itertools.takewhile(lambda value: isinstance(value, int), after_shape)) != shape:
        raise AgentError(_WRONG_ARRAYS)
    if _PADDED in header:
        file.read(file.read(1)[0])
    values = np.frombuffer(file.read(4 * math.prod(shape)), "<f4")
    if not np.isfinite(values).all():
        raise AgentError("its weights contain NaN or infinity")
    return values.reshape(shape, order="F" if "F" in header else "C").copy()
