"""The 95% interval of a mean."""

import functools
import math

import numpy as np


@functools.cache
def t_95(samples: float) -> float:
    """The half-width in standard errors, for a mean of so many samples, by Student's t."""
    # With t = sqrt(freedom) * tan(angle), the density of the angle is cos(angle) ** (freedom - 1).
    freedom = samples - 1
    edges = np.linspace(0, min(math.pi / 2, 8 / math.sqrt(freedom)), 20_001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * mass[-1], mass, edges[1:]))
