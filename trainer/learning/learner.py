"""The network and its optimizers: all that an update changes, and so all that a rollback restores."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from big2.agents.networks import devices
from big2.agents.networks.building import NetworkClass, build_network, check_storable, sees_hands
from big2.agents.networks.bundle import WEIGHTS
from big2.agents.networks.encoding import Encoder
from big2.agents.networks.hardware import fastest_precision
from big2.agents.networks.inputs import Inputs, unpack_bits
from big2.agents.networks.network import Network
from big2.agents.networks.outputs import one_for_each_move, products_in
from big2.cards import DECK_SIZE
from big2.engine.deals import MAX_SEED
from big2.errors import Big2Error
from big2.observations import get_layout

from ..settings import Settings
from . import own_code
from .loss import Loss, ppo_loss
from .optimizers import Adam, Muon, views_like

Snapshot: TypeAlias = dict[str, Tensor]
OPTIMIZER = "optimizer/"
_UNSAVED = "buffers/"  # those that a user's network leaves out of its state_dict
_PRECISIONS = {"float32": torch.float32, "bfloat16": torch.bfloat16}
_LARGE_MINIBATCH = 8192  # beside which Muon's own arithmetic costs little


class Learner:
    """Muon trains the hidden matrices; Adam trains all else. `network` and `loss` are the user's own."""

    def __init__(
        self,
        settings: Settings,
        device: torch.device,
        network: NetworkClass | None = None,
        loss: Loss | None = None,
    ) -> None:
        devices.seed(device, settings.seed or 0)
        self.device, self.loss = device, loss or ppo_loss
        self.network = build_network(settings.architecture, network).to(device)
        self.encoder, self.sees_hands = Encoder.of(self.network), sees_hands(self.network)
        self.precision = _PRECISIONS.get(settings.precision) or fastest_precision(device)
        get_layout(self.encoder.layout.name, settings.game_rules)
        if settings.random_rules and not self.encoder.layout.shows_rules:
            raise Big2Error("random_rules needs the observation extended or general, to show the rules")
        check_storable(self.network)
        self.network.zero_grad()  # its __init__ may have left gradients
        self.outside_parameters: int | None = None  # counted at the first backward pass

        groups = _group_weights(self.network)
        self.weights = {name: weight for group in groups.values() for name, weight in group.items()}
        if not self.weights:
            raise Big2Error(f"{type(self.network).__name__} has no parameters to train")
        # One buffer crosses between ranks in one call: the gradients, which weights have one, and the alarm.
        sizes = [sum(weight.numel() for weight in group.values()) for group in groups.values()]
        self.shared = torch.zeros(sum(sizes) + len(self.weights) + 1, device=device)
        self.gradients, self.used = self.shared[: sum(sizes)], self.shared[sum(sizes) : -1].fill_(1)
        self.alarm = self.shared[-1]
        self._gradient_views = views_like(self.gradients, list(self.weights.values()))
        self._group_sizes = [len(group) for group in groups.values()]
        self._optimizers: list[Adam | Muon] = []
        self._optimizer_state: Snapshot = {}
        thorough = settings.minibatch_size >= _LARGE_MINIBATCH
        for (shape, group), gradients in zip(groups.items(), torch.split(self.gradients, sizes), strict=True):
            weights = list(group.values())
            optimizer = (
                Muon(weights, gradients, self.precision, settings.weight_decay, thorough)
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
        """Looked up anew, since a network may replace a buffer. After changing them, call `reload`."""
        saved = self.network.state_dict()
        tensors = {WEIGHTS + name: tensor for name, tensor in saved.items()}
        if type(self.network) is not Network:
            tensors |= {
                _UNSAVED + name: one for name, one in self.network.named_buffers() if name not in saved
            }
        return tensors | self._optimizer_state

    def seed_torch(self, random: np.random.Generator) -> None:
        """A user's network may draw from torch, as dropout does. A resume or a replay must repeat that."""
        devices.seed(self.device, int(random.integers(MAX_SEED)))

    def values_with_hands(self, inputs: Inputs, hands: Tensor) -> Tensor:
        """The only way by which hidden cards reach a network. It runs after `forward`, and gives no logit."""
        with products_in(self.precision, self.device):
            values = self.network.values_with_hands(inputs, unpack_bits(hands, DECK_SIZE))  # type: ignore[operator]
        return one_for_each_move(values, inputs, "the result of values_with_hands")

    def backward(self, loss: Tensor) -> Tensor:
        """Put the gradients of `loss` into `shared`, and return the size of each.

        They are copied from each weight's `.grad` afterwards, so a user's code may do as it likes with that.
        """
        if self.outside_parameters is None:
            self.outside_parameters = own_code.outside_parameters(loss, self.network)
        own_code.backward(loss)
        self.used.fill_(1)
        gradients = []
        for index, weight in enumerate(self.weights.values()):
            if weight.grad is None:
                self.used[index].zero_()
            gradients.append(torch.zeros_like(weight) if weight.grad is None else weight.grad.to_dense())
            weight.grad = None
        with torch.no_grad():
            torch._foreach_copy_(self._gradient_views, gradients)
        return torch.stack(torch._foreach_norm(self._gradient_views))

    @torch.no_grad()
    def step(self, learning_rate: float, go: Tensor) -> None:
        """As in torch's own optimizers, a weight is left alone unless some rank has a gradient for it."""
        by_group = torch.split(go * (self.used > 0), self._group_sizes)
        for optimizer, weights_go in zip(self._optimizers, by_group, strict=True):
            optimizer.step(learning_rate, weights_go)

    def snapshot(self) -> Snapshot:
        copies = {name: one.to("cpu", copy=True, non_blocking=True) for name, one in self.tensors.items()}
        devices.synchronize(self.device)
        return copies

    def restore(self, snapshot: Snapshot) -> None:
        tensors = self.tensors
        if misfits := shapes_of(snapshot).items() ^ shapes_of(tensors).items():
            raise Big2Error(
                f"the saved tensors do not fit the network to be trained, at {min(misfits)[0]}. "
                "A network must keep the parameters and buffers that it was built with, and their shapes"
            )
        for name, tensor in tensors.items():
            tensor.copy_(snapshot[name])
        self.reload(tensors)

    def reload(self, tensors: Snapshot) -> None:
        """A user's state_dict may hold copies, as from get_extra_state, which have to be handed back."""
        if type(self.network) is not Network:
            self.network.load_state_dict(weights_of(tensors), strict=False)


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
