"""Moving a trained network into a larger one that plays just as it does, so that training can go on."""

import itertools
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from big2.agents.networks.architecture import Architecture
from big2.observations import NESTED_LAYOUTS

_WIDTHS = ("state_width", "move_width")
_READ_CELLS = "state_input.weight"  # its new columns are new inputs, and not copies of old ones
_UNEVENNESS = 1.5  # of the copies' shares, beside the size of an even share


def grown(architecture: Architecture, wanted: Mapping[str, Any]) -> Architecture:
    """`architecture` with as much of `wanted` as it can grow into."""
    changes = {name: max(getattr(architecture, name), wanted.get(name, 0)) for name in _WIDTHS}
    nested = [layout.name for layout in NESTED_LAYOUTS]
    if (architecture.observation, wanted.get("observation")) in list(itertools.combinations(nested, 2)):
        changes["observation"] = wanted["observation"]
    return architecture.model_copy(update=changes)


def copy_into(larger: Mapping[str, Tensor], weights: Mapping[str, Tensor]) -> None:
    """Each new unit is a copy of an old one, and new inputs are ignored.

    A new unit that nothing reads would get almost no gradient, and stay idle for millions of games.
    """
    random = torch.Generator().manual_seed(0)
    for name, old in weights.items():
        new = larger[name]
        if new.shape == old.shape:
            new.copy_(old)
            continue
        rows = old[torch.arange(len(new)) % len(old)].float()
        if name == _READ_CELLS:
            new.zero_()[:, : old.shape[1]] = rows
        else:
            new.copy_(rows if new.shape == rows.shape else _shared_out(rows, new.shape[1], random))


def _shared_out(weight: Tensor, columns: int, random: torch.Generator) -> Tensor:
    """Split each column among its unit's copies. Unequal shares are what lets the copies learn apart."""
    source = torch.arange(columns) % weight.shape[1]
    copies = source.bincount()
    spread = (weight / copies).square().mean(1, keepdim=True).sqrt()
    noise = torch.randn(len(weight), columns, generator=random) * spread * _UNEVENNESS
    return noise + (weight.index_add(1, source, noise, alpha=-1) / copies)[:, source]
