"""Our network's weights, laid out in the order in which the kernel reads them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from big2.agents.networks.architecture import ACTIVATIONS, Architecture
from big2.agents.networks.conventions import BONUS, cell_against_bonus, layers_of
from big2.agents.networks.kernel.vectors import LANES, LARGEST_PART
from big2.engine.jit import Bytes, Floats, Ints, Structs
from big2.observations import LAYOUTS, MOVES

STRIP = 4 * LANES  # outputs that a first layer in float32 sums at once
LARGEST_INPUT = 127
DEPTH = 32  # integer inputs whose products go into one partial sum
# No activation gives less, so integers can count up from here.
_LEAST_OUTPUT = {"relu": 0, "tanh": -1, "silu": -0.29, "gelu": -0.17, "hardswish": -0.375}
_CACHE_LINE = 64  # bytes

LAYER = np.dtype(
    [
        ("inputs", np.int64),
        ("outputs", np.int64),  # with the padding
        # Where its parts begin. With integers, `weights` and `factors` are places in `bytes`.
        ("weights", np.int64),
        ("biases", np.int64),
        ("scales", np.int64),  # what one step of an output's integer weights is worth
        ("factors", np.int64),  # of a first layer: what each cell is multiplied by, to be an integer input
    ]
)


class Packed(NamedTuple):
    """A copy of a network. Its layers are those that read the state, and then those that score a move."""

    layers: Structs
    floats: Floats
    bytes: Bytes
    integers: bool  # whether the products are of 8-bit integers, which is faster and a little less exact
    first_move_layer: int
    stride: int  # room for a row of any layer
    activation: int
    least_output: float
    cell_against_bonus: int  # of the state, or -1
    bonus: float


def pack(
    architecture: Architecture, weights: Mapping[str, Floats], *, integers: bool, bonus: float = BONUS
) -> Packed:
    layout, least = LAYOUTS[architecture.observation], _LEAST_OUTPUT[architecture.activation]
    highs = {"state_input": layout.high, "move_input": MOVES.high}
    names = list(layers_of(architecture))
    layers, floats, bytes = np.zeros(len(names), LAYER), _Shelf(np.float32), _Shelf(np.int8)
    for layer, name in zip(layers, names, strict=True):
        high = highs.get(name)
        in_strips = not integers and (
            high is not None or name == "context"
        )  # it gives a first layer's biases
        weight = _padded(weights[f"{name}.weight"].T, STRIP if in_strips else LANES)
        bias = _padded(weights.get(f"{name}.bias", weight[0] * 0), STRIP if in_strips else LANES)
        layer["inputs"], layer["outputs"] = weight.shape
        if high is not None:
            weight = weight / high[:, None]
        if integers:
            peaks = np.full(len(weight), LARGEST_INPUT)
            if high is not None:
                factors = _factors(weight, high)
                weight, peaks, layer["factors"] = (
                    weight / factors[:, None],
                    high * factors,
                    bytes.add(factors),
                )
            steps, scales = _as_integers(_padded(weight.T, DEPTH), _padded(peaks, DEPTH))
            bias = bias + (high is None) * least * scales * steps.sum(axis=1)
            layer["weights"] = bytes.add(steps.reshape(-1, LANES, steps.shape[1] // 4, 4).swapaxes(1, 2))
            layer["scales"] = floats.add(scales)
        else:
            pieces = weight.reshape(len(weight), -1, LANES if high is None else STRIP)
            layer["weights"] = floats.add(pieces.swapaxes(0, 1))
        layer["biases"] = floats.add(bias)
    widest = max(layers["outputs"].max(), layers["inputs"].max() * integers)
    return Packed(
        layers,
        floats.joined(),
        bytes.joined(),
        integers,
        names.index("move_input"),
        int(widest + -widest % _CACHE_LINE),
        ACTIVATIONS.index(architecture.activation),
        float(least),
        cell_against_bonus(layout),
        bonus,
    )


@np.errstate(invalid="ignore")
def _factors(weight: Floats, high: Bytes) -> Bytes:
    """What to multiply each cell by, so that the weights of all cells need about the same precision."""
    most, sizes = LARGEST_INPUT // high, np.linalg.norm(weight, axis=1) + 1e-30
    factors: Bytes = np.ceil(sizes / (sizes / most).max()).clip(1, most).astype(np.int8)
    return factors


@np.errstate(invalid="ignore")
def _as_integers(weight: Floats, peaks: Ints) -> tuple[Bytes, Floats]:
    """Weights (outputs × inputs) in steps, and each output's step: the finest at which no sum can overflow.

    `peaks` are the largest that the inputs can be.
    """
    products = (weight * peaks.astype(np.float32)).reshape(len(weight), -1, DEPTH // 4, 2, 2)
    extremes = np.einsum("oigpc->oip", abs(products)) + abs(np.einsum("oigpc->oip", products))
    room = LARGEST_PART - DEPTH // 2 * LARGEST_INPUT / 2  # rounding can add half a step to each weight
    scales = np.maximum(extremes.max(axis=(1, 2)) / 2 / room, abs(weight).max(axis=1) / 127) + 1e-30
    return np.rint(weight / scales[:, None]).astype(np.int8), scales


def aligned_zeros(size: int, dtype: Any) -> NDArray[Any]:
    """They begin on a line of the cache, so that no vector straddles two."""
    room = np.zeros(size + _CACHE_LINE, dtype)
    return room[-room.ctypes.data % _CACHE_LINE // room.itemsize :][:size]


class _Shelf:
    """Arrays end to end, each beginning on a line of the cache."""

    def __init__(self, dtype: Any) -> None:
        self._dtype, self._parts = dtype, [np.zeros(0, dtype)]

    def add(self, array: NDArray[Any]) -> int:
        """Returns where it begins."""
        self._parts.append(_padded(array.ravel(), _CACHE_LINE))
        return sum(map(len, self._parts[:-1]))

    def joined(self) -> NDArray[Any]:
        return np.concatenate(self._parts, out=aligned_zeros(sum(map(len, self._parts)), self._dtype))


def _padded(array: NDArray[Any], multiple: int) -> NDArray[Any]:
    """With zeros after each row."""
    size = array.shape[-1]
    padded = np.zeros((*array.shape[:-1], size + -size % multiple), array.dtype)
    padded[..., :size] = array
    return padded
