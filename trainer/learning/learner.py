"""The network and its optimizers: all that an update changes, and so all that an undo restores."""

from typing import TypeAlias

import torch
from torch import Tensor

from big2.agents.networks.network import Network
from big2.errors import Big2Error

from ..settings import Settings
from .optimizers import Adam, Muon

Snapshot: TypeAlias = dict[str, Tensor]
WEIGHTS = "weights/"
_ADAM_SHARE = 0.1  # of the learning rate, which is Muon's


class Learner:
    """Muon trains the hidden matrices; Adam trains the biases and the output layer."""

    def __init__(self, settings: Settings, device: torch.device) -> None:
        torch.manual_seed(settings.seed or 0)
        self.network = Network(settings.architecture).to(device)
        self.precision = _choose_precision(settings.precision, device)
        self._weight_decay = settings.weight_decay
        named = dict(self.network.named_parameters())
        matrices = {
            name: weight for name, weight in named.items() if weight.ndim == 2 and name != "head.weight"
        }
        others = [weight for name, weight in named.items() if name not in matrices]
        self._muon = Muon(matrices.values(), self.precision)
        self._adam = Adam(others)

        # Gradients are views of one buffer, which crosses between ranks in one call.
        sizes = [weight.numel() for weight in named.values()]
        self.shared = torch.zeros(sum(sizes) + 1, device=device)
        self.gradients, self.alarm = self.shared[:-1], self.shared[-1:]
        for weight, gradient in zip(named.values(), torch.split(self.gradients, sizes), strict=True):
            weight.grad = gradient.view_as(weight)

        self.tensors = {WEIGHTS + name: weight.detach() for name, weight in named.items()}
        for name, weight in named.items():
            state = (self._muon if name in matrices else self._adam).state[weight]
            self.tensors |= {f"optimizer/{name}/{part}": tensor for part, tensor in state.items()}

    def step(self, learning_rate: float) -> None:
        self._muon.step(learning_rate, self._weight_decay)
        self._adam.step(learning_rate * _ADAM_SHARE)

    def snapshot(self) -> Snapshot:
        return {name: tensor.to("cpu", copy=True) for name, tensor in self.tensors.items()}

    def restore(self, snapshot: Snapshot) -> None:
        if {name: tensor.shape for name, tensor in snapshot.items()} != {
            name: tensor.shape for name, tensor in self.tensors.items()
        }:
            raise Big2Error("the saved tensors do not fit the network that their settings describe")
        for name, tensor in self.tensors.items():
            tensor.copy_(snapshot[name])


def weights_of(snapshot: Snapshot) -> dict[str, Tensor]:
    return {
        name.removeprefix(WEIGHTS): tensor for name, tensor in snapshot.items() if name.startswith(WEIGHTS)
    }


def _choose_precision(setting: str, device: torch.device) -> torch.dtype:
    if setting == "auto" and device.type == "cuda":
        setting = "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float32"
    elif setting == "auto":  # emulated bfloat16 is many times slower than float32
        setting = "bfloat16" if torch.cpu.get_capabilities().get("avx512_bf16") else "float32"
    return torch.bfloat16 if setting == "bfloat16" else torch.float32
