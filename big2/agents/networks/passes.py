"""Running a network for play: by our kernel wherever that computes the same, and otherwise by torch."""

from typing import TYPE_CHECKING, Any

import numpy as np

from big2.agents.networks.architecture import Architecture
from big2.agents.networks.conventions import BONUS
from big2.agents.networks.encoding import Encoded, Encoder
from big2.agents.networks.kernel.forward import run_packed
from big2.agents.networks.kernel.packing import Packed, pack
from big2.agents.networks.kernel.vectors import FAST_INTEGERS
from big2.agents.networks.tensor_file import StoredTensors
from big2.engine.jit import Floats

if TYPE_CHECKING:
    from torch import nn


class Passes:
    """From a torch module, or from our network's architecture and stored weights, which need no torch."""

    def __init__(
        self, network: "nn.Module | tuple[Architecture, StoredTensors]", bonus: float = BONUS
    ) -> None:
        self.bonus = bonus
        self._module: nn.Module | None = None
        self._weights: dict[str, Floats] = {}
        self._packed: dict[bool, Packed] = {}
        if isinstance(network, tuple):
            self._architecture, self._weights = network[0], network[1].floats()
        else:
            self._module = network
        self.encoder = Encoder.of(self._architecture if self._module is None else self._module)

    @property
    def module(self) -> "nn.Module":
        """Whoever has this may change it in any way, so from now on it is checked before each use."""
        if self._module is None:
            from big2.agents.networks.building import our_network

            self._module = our_network(self._architecture, self._weights)
        return self._module

    def packed(self, *, rough: bool) -> Packed | None:
        """The network as it is now, if the kernel can run it. `rough` allows products of integers."""
        if self._module is not None and not self._follow(self._module):
            return None
        integers = rough and FAST_INTEGERS
        if integers not in self._packed:
            self._packed[integers] = pack(
                self._architecture, self._weights, integers=integers, bonus=self.bonus
            )
        return self._packed[integers]

    def run(self, encoded: Encoded, *, rough: bool) -> tuple[Floats, Floats]:
        """Each move's log-probability, and its value in rewards."""
        if not len(encoded.moves):
            return np.zeros(0, np.float32), np.zeros(0, np.float32)
        if packed := self.packed(rough=rough):
            return run_packed(packed, encoded.states, encoded.moves, encoded.starts)
        from big2.agents.networks.outputs import run_for_play

        return run_for_play(self.module, encoded, self.bonus)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_packed": {}}  # they suit this CPU only

    def _follow(self, module: Any) -> bool:
        """Torch keeps no full account of changes to a weight, so the numbers themselves are compared."""
        from big2.agents.networks.network import plain_weights

        if (live := plain_weights(module)) is None:
            return False
        if not all(np.array_equal(weight, self._weights.get(name, ())) for name, weight in live.items()):
            self._architecture, self._packed = module.architecture, {}
            self._weights = {name: weight.copy() for name, weight in live.items()}
        return True
