"""Reading the published 2018 weights, a joblib pickle, without letting it run any code."""

import io
import math
import pickle
from pathlib import Path
from typing import Any

import numpy as np

from big2.engine.jit import Floats
from big2.errors import AgentError, Big2Error
from big2.files import read_bytes

MAX_BYTES = 20_000_000
# Weight (inputs × outputs) then bias, of fc1, fc2, pi, fc3 and vf.
_LAYERS = [(412, 512), (512, 256), (256, 1695), (512, 256), (256, 1)]
SHAPES = [shape for inputs, outputs in _LAYERS for shape in ((inputs, outputs), (outputs,))]


class _DataType:
    """Stands in for `numpy.dtype`, and admits little-endian float32 alone."""

    def __init__(self, code: object, *_flags: object) -> None:
        if code != "f4":
            raise pickle.UnpicklingError("it holds an array that is not float32")

    def __setstate__(self, state: tuple[object, ...]) -> None:
        if state[1] != "<":
            raise pickle.UnpicklingError("it holds an array that is not little-endian")


class _WeightsUnpickler(pickle.Unpickler):
    """Builds stand-ins of our own for the three names that the file uses, and refuses any other."""

    def __init__(self, stream: "_Stream") -> None:
        super().__init__(stream)

        class Array:
            # joblib writes an array's bytes straight after the state of its wrapper.
            def __setstate__(self, state: dict[str, Any]) -> None:
                if state["shape"] not in SHAPES or not isinstance(state["dtype"], _DataType):
                    raise pickle.UnpicklingError("it holds an array of another shape or type")
                if "numpy_array_alignment_bytes" in state:  # from joblib 1.2 on
                    stream.read(stream.read(1)[0])
                data = stream.read(4 * math.prod(state["shape"]))
                self.values = np.frombuffer(data, "<f4").reshape(state["shape"], order=state["order"]).copy()

        self._stand_ins = {
            ("joblib.numpy_pickle", "NumpyArrayWrapper"): Array,
            ("numpy", "ndarray"): None,
            ("numpy", "dtype"): _DataType,
        }

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in self._stand_ins:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}")
        return self._stand_ins[module, name]


class _Stream:
    """A file with no `peek`, so that the unpickler cannot read ahead into an array's bytes."""

    def __init__(self, data: bytes) -> None:
        file = io.BytesIO(data)
        self.read, self.readline = file.read, file.readline


def read_weights(path: Path) -> list[Floats]:
    try:
        data = read_bytes(path, "2018 weights file", MAX_BYTES)
    except Big2Error as error:
        raise AgentError(str(error)) from None
    try:
        arrays = [array.values for array in _WeightsUnpickler(_Stream(data)).load()]
    except Exception as error:  # a damaged pickle can raise nearly anything
        cause = error if isinstance(error, pickle.UnpicklingError) else "it is cut off or of another kind"
        raise AgentError(f"{path} is not the 2018 weights file: {cause}") from None
    if [array.shape for array in arrays] != SHAPES or not all(np.isfinite(array).all() for array in arrays):
        raise AgentError(f"{path} is not the 2018 weights file: it does not hold that network's ten arrays")
    return arrays
