"""The network and its optimizers: all that an update changes, and so all that a rollback restores."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from big2.agents.networks.building import NetworkClass, build_network, sees_hands
from big2.agents.networks.bundle import WEIGHTS
from big2.agents.networks.hardware import fastest_precision
from big2.agents.networks.inputs import Encoder, Inputs, unpack_bits
from big2.agents.networks.network import Network
from big2.agents.networks.outputs import one_for_each_move, products_in
from big2.cards import DECK_SIZE
from big2.engine.deals import MAX_SEED
from big2.errors import Big2Error
from big2.observations import EXTENDED, get_layout

from ..settings import Settings
from .loss import Loss, ppo_loss
from .optimizers import Adam, Muon, views_like

Snapshot: TypeAlias = dict[str, Tensor]
OPTIMIZER = "optimizer/"
_UNSAVED = "buffers/"  # those that a user's network leaves out of its state_dict
_PRECISIONS = {"float32": torch.float32, "bfloat16": torch.bfloat16}


class Learner:
    """Muon trains the hidden matrices; Adam trains all else. `network` and `loss` are the user's own."""

    def __init__(
        self,
        settings: Settings,
        device: torch.device,
        network: NetworkClass | None = None,
        loss: Loss | None = None,
    ) -> None:
        torch.manual_seed(settings.seed or 0)
        self.device, self.loss = device, loss or ppo_loss
        self.network = build_network(settings.architecture, network).to(device)
        self.encoder, self.sees_hands = Encoder.of(self.network), sees_hands(self.network)
        self.precision = _PRECISIONS.get(settings.precision) or fastest_precision(device)
        get_layout(self.encoder.layout.name, settings.game_rules)
        if settings.random_rules and self.encoder.layout is not EXTENDED:
            raise Big2Error("random_rules needs the observation extended, which shows the network the rules")

        groups = _group_weights(self.network)
        self.weights = {name: weight for group in groups.values() for name, weight in group.items()}
        if not self.weights:
            raise Big2Error(f"{type(self.network).__name__} has no parameters to train")
        # Gradients are views of one buffer, which crosses between ranks in one call.
        sizes = [sum(weight.numel() for weight in group.values()) for group in groups.values()]
        self.shared = torch.zeros(sum(sizes) + 1, device=device)
        self.gradients, self.alarm = self.shared[:-1], self.shared[-1]
        self._optimizers: list[Adam | Muon] = []
        self._optimizer_state: Snapshot = {}
        for (shape, group), gradients in zip(groups.items(), torch.split(self.gradients, sizes), strict=True):
            weights = list(group.values())
            for weight, gradient in zip(weights, views_like(gradients, weights), strict=True):
                weight.grad = gradient
            optimizer = (
                Muon(weights, gradients, self.precision, settings.weight_decay)
                if shape
                else Adam(weights, gradients, settings.adam_share)
            )
            self._optimizers.append(optimizer)
            for name, state in zip(group, optimizer.state, strict=True):
                self._optimizer_state |= {
                    f"{OPTIMIZER}{name}/{part}": tensor for part, tensor in state.items()
                }
        # Such as an attention mask, which the guard must let be.
        self.infinite_by_design = {name for name, tensor in self.tensors.items() if tensor.isinf().any()}

    @property
    def tensors(self) -> Snapshot:
        """The live tensors, looked up anew since a network may replace a buffer."""
        saved = self.network.state_dict()
        tensors = {WEIGHTS + name: tensor for name, tensor in saved.items()}
        if type(self.network) is not Network:
            tensors |= {
                _UNSAVED + name: one for name, one in self.network.named_buffers() if name not in saved
            }
        return tensors | self._optimizer_state

    def seed_torch(self, random: np.random.Generator) -> None:
        """A user's network may draw from torch, as dropout does. A resume or a replay must repeat that."""
        torch.manual_seed(int(random.integers(MAX_SEED)))

    def values_with_hands(self, inputs: Inputs, hands: Tensor) -> Tensor:
        """The only way by which hidden cards reach a network. It runs after `forward`, and gives no logit."""
        with products_in(self.precision, self.device):
            values = self.network.values_with_hands(inputs, unpack_bits(hands, DECK_SIZE))  # type: ignore[operator]
        return one_for_each_move(values, inputs, "the result of values_with_hands")

    @torch.no_grad()
    def step(self, learning_rate: float, go: Tensor) -> None:
        for optimizer in self._optimizers:
            optimizer.step(learning_rate, go)

    def snapshot(self) -> Snapshot:
        copies = {name: one.to("cpu", copy=True, non_blocking=True) for name, one in self.tensors.items()}
        if self.device.type == "cuda":
            torch.cuda.synchronize(self.device)
        return copies

    def restore(self, snapshot: Snapshot) -> None:
        tensors = self.tensors
        if shapes_of(snapshot) != shapes_of(tensors):
            raise Big2Error("the saved tensors do not fit the network to be trained")
        for name, tensor in tensors.items():
            tensor.copy_(snapshot[name])


def weights_of(snapshot: Snapshot) -> dict[str, Tensor]:
    return {
        name.removeprefix(WEIGHTS): tensor for name, tensor in snapshot.items() if name.startswith(WEIGHTS)
    }


def shapes_of(snapshot: Mapping[str, Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in snapshot.items()}


def _group_weights(network: nn.Module) -> dict[tuple[int, ...], dict[str, Tensor]]:
    """The hidden matrices by their shape, and under the empty shape the weights left for Adam."""
    if type(network) is Network:
        for_adam = {id(network.head.weight)}
    else:  # embeddings, and layers so narrow that they must give the logit or the value
        for_adam = {
            id(one.weight) for one in network.modules() if isinstance(one, nn.Embedding | nn.EmbeddingBag)
        }
        for_adam |= {
            id(weight) for weight in network.parameters() if weight.ndim == 2 and min(weight.shape) <= 2
        }
    groups: dict[tuple[int, ...], dict[str, Tensor]] = defaultdict(dict)
    for name, weight in network.named_parameters():
        if weight.requires_grad:
            groups[tuple(weight.shape) if weight.ndim == 2 and id(weight) not in for_adam else ()][name] = (
                weight
            )
    return groups
