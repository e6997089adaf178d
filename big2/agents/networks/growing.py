"""Moving a trained network into a larger one that plays just as it does, so that training can go on."""

import itertools
from collections.abc import Mapping
from typing import Any

from torch import Tensor

from big2.agents.networks.architecture import Architecture
from big2.observations import NESTED_LAYOUTS

_WIDTHS = ("state_width", "move_width")


def grown(architecture: Architecture, wanted: Mapping[str, Any]) -> Architecture:
    """`architecture` with as much of `wanted` as it can grow into."""
    changes = {name: max(getattr(architecture, name), wanted.get(name, 0)) for name in _WIDTHS}
    nested = [layout.name for layout in NESTED_LAYOUTS]
    if (architecture.observation, wanted.get("observation")) in list(itertools.combinations(nested, 2)):
        changes["observation"] = wanted["observation"]
    return architecture.model_copy(update=changes)


def copy_into(larger: Mapping[str, Tensor], weights: Mapping[str, Tensor]) -> None:
    """The old units ignore all that is new. New units keep their random inputs, so that they can learn."""
    for name, old in weights.items():
        block = tuple(map(slice, old.shape))
        larger[name][block[:1]].zero_()
        larger[name][block].copy_(old)
