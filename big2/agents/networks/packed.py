"""Our network's forward pass for play on a CPU: packed weights, fused activations, and chunks of moves.

It calls oneDNN as torch's own compiler does. torch's plain `linear` packs its weights anew at every call.
In float32, compiled.py is faster still for the networks that it can run.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from big2.agents.networks.compiled import CompiledNetwork, can_compile
from big2.agents.networks.hardware import has_bfloat16
from big2.agents.networks.inputs import Inputs
from big2.agents.networks.network import Network, pad_cells

_CHUNK = 1024  # rows; a chunk's way through all the layers stays in a core's cache
_FUSED = {"relu": "relu", "tanh": "tanh", "silu": "swish", "gelu": "gelu", "hardswish": "hardswish"}


def fastest_forward(network: nn.Module, precision: torch.dtype) -> Callable[[Inputs], Any]:
    """`network` as it is now, for inference. What can be neither compiled nor packed runs as it is."""
    if type(network) is not Network or network.head.weight.device.type != "cpu":
        return network
    if precision == torch.float32 and can_compile(network):
        return CompiledNetwork(network)
    packable = (
        torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
        and torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]
        and (precision == torch.float32 or has_bfloat16(network.head.weight.device))
    )
    return _PackedNetwork(network, precision) if packable else network


class _PackedLayer:
    def __init__(self, weight: Tensor, bias: Tensor | None, activation: str, precision: torch.dtype) -> None:
        self._weight = torch.ops.mkldnn._reorder_linear_weight(weight.detach().to(precision), _CHUNK)
        self._bias = None if bias is None else bias.detach().to(precision, copy=True)
        self._activation = activation
        self._variant = "none" if activation == "gelu" else ""  # the exact GELU, not the one by tanh

    def __call__(self, rows: Tensor) -> Tensor:
        product = torch.ops.mkldnn._linear_pointwise.default
        result: Tensor = product(rows, self._weight, self._bias, self._activation, [], self._variant)
        return result


class _PackedNetwork:
    def __init__(self, network: Network, precision: torch.dtype) -> None:
        fused = _FUSED[network.architecture.activation]

        def pack(layer: Any, activation: str = fused) -> _PackedLayer:
            weight = layer.weight_for_cells() if hasattr(layer, "weight_for_cells") else layer.weight
            return _PackedLayer(weight, layer.bias, activation, precision)

        self._precision, self._activation = precision, network.activation
        self._state = [
            pack(network.state_input),
            *map(pack, network.state_layers),
            pack(network.context, "none"),
        ]
        self._move_input = pack(network.move_input, "none")
        self._move = [*map(pack, network.move_layers), pack(network.head, "none")]

    def __call__(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        contexts = torch.cat([self._embed(states) for states in torch.split(inputs.states, _CHUNK)])
        chunks = zip(torch.split(inputs.moves, _CHUNK), torch.split(inputs.owners, _CHUNK), strict=True)
        scores = torch.cat([self._score(moves, contexts.index_select(0, owners)) for moves, owners in chunks])
        logits, values = scores[: len(inputs.moves)].float().unbind(1)
        return logits, values

    def _embed(self, states: Tensor) -> Tensor:
        rows = pad_cells(states, self._precision)
        for layer in self._state:
            rows = layer(rows)
        return rows

    def _score(self, moves: Tensor, contexts: Tensor) -> Tensor:
        rows = self._move_input(pad_cells(moves, self._precision))
        rows[: len(contexts)].add_(contexts)
        rows = self._activation(rows)
        for layer in self._move:
            rows = layer(rows)
        return rows
