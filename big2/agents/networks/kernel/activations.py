"""The activation functions, on vectors."""

import math

import numpy as np

from big2.agents.networks.architecture import ACTIVATIONS
from big2.agents.networks.kernel.vectors import Vector, at_least, at_most, power_of_two, rounded, size_of
from big2.engine.jit import subroutine

_RELU, _TANH, _SILU, _GELU, _HARDSWISH = map(ACTIVATIONS.index, ("relu", "tanh", "silu", "gelu", "hardswish"))
_LOG2_E = math.log2(math.e)
_C1, _C2, _C3, _C4, _C5, _C6 = (math.log(2) ** power / math.factorial(power) for power in range(1, 7))
# The normal distribution's tail, from Abramowitz and Stegun's 26.2.17. It is right to seven places.
_P, _B1, _B2, _B3, _B4, _B5 = 0.2316419, 0.319381530, -0.356563782, 1.781477937, -1.821255978, 1.330274429
_DENSITY = 1 / math.sqrt(2 * math.pi)
# SiLU is ReLU less a bump that depends on the input's size alone. This polynomial is within 0.01 of that.
_SIZES = np.linspace(0, 7, 100)
_S1, _S2, _S3, _S4, _S5, _S6 = np.polynomial.polynomial.polyfit(
    _SIZES, _SIZES / (1 + np.exp(_SIZES)), range(1, 7)
)[1:]


@subroutine
def activate(x: Vector, activation: int, roughly: bool) -> Vector:
    """`roughly` allows an error below the step of a 7-bit integer."""
    if activation == _HARDSWISH:
        return x * at_most(at_least(x * (1 / 6) + 0.5, 0), 1)
    if activation == _RELU:
        return at_least(x, 0)
    if activation == _SILU and roughly:
        s = at_most(size_of(x), 7)
        return at_least(x, 0) - s * (_S1 + s * (_S2 + s * (_S3 + s * (_S4 + s * (_S5 + s * _S6)))))
    if activation == _SILU:
        return x / (1 + _exp2(x * -_LOG2_E))
    if activation == _TANH:
        return 2 / (1 + _exp2(x * (-2 * _LOG2_E))) - 1
    size = size_of(x)
    t = 1 / (1 + _P * size)
    tail = _exp2(x * x * (-_LOG2_E / 2)) * t * (_B1 + t * (_B2 + t * (_B3 + t * (_B4 + t * _B5))))
    return at_least(x, 0) - size * tail * _DENSITY


@subroutine
def _exp2(x: Vector) -> Vector:
    x = at_most(at_least(x, -60), 60)
    whole = rounded(x)
    f = x - whole
    return power_of_two(whole) * (1 + f * (_C1 + f * (_C2 + f * (_C3 + f * (_C4 + f * (_C5 + f * _C6))))))
