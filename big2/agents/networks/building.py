"""Making a network, ours or a user's."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from big2.agents.networks.agent_file import check_fit
from big2.agents.networks.architecture import Architecture
from big2.agents.networks.encoding import Encoded, Encoder
from big2.agents.networks.hardware import CPU, plain_torch
from big2.agents.networks.inputs import inputs_on, unpack_bits
from big2.agents.networks.network import Network
from big2.agents.networks.outputs import one_for_each_move, run_network
from big2.agents.networks.tensor_file import StoredTensors
from big2.cards import DECK_SIZE, SEATS
from big2.engine.batch import GameBatch
from big2.engine.deals import seeded_deals
from big2.engine.jit import Floats
from big2.engine.turns import MAX_TURNS
from big2.errors import AgentError, Big2Error
from big2.rules import Rules

NetworkClass = type[nn.Module]


def build_network(architecture: Architecture, own: NetworkClass | None = None) -> nn.Module:
    """Our network of that architecture, or else the user's `own`, which has then passed a trial."""
    if own is None:
        return Network(architecture).eval()
    if not (isinstance(own, type) and issubclass(own, nn.Module)):
        raise AgentError(f"a network is a subclass of torch.nn.Module, given as the class, not {own!r:.200}")
    network = (own(architecture) if issubclass(own, Network) else own()).eval()
    length = getattr(network, "history_length", 0)
    if isinstance(length, bool) or not isinstance(length, int) or not 0 <= length <= MAX_TURNS:
        raise AgentError(
            f"{own.__name__}.history_length must be a number of turns up to {MAX_TURNS}, "
            f"which holds any game whole, not {length!r:.80}"
        )
    _try_out(network)
    return network


@contextmanager
def _apart_from_the_caller() -> Iterator[None]:
    with plain_torch(), torch.random.fork_rng(devices=[]):
        yield


@_apart_from_the_caller()
def our_network(architecture: Architecture, weights: Mapping[str, Floats]) -> nn.Module:
    network = build_network(architecture)
    network.load_state_dict({name: torch.from_numpy(weight) for name, weight in weights.items()})
    return network


@_apart_from_the_caller()
def own_network(
    own: NetworkClass, architecture: Architecture, weights: StoredTensors, path: Path
) -> nn.Module:
    network = build_network(architecture, own)
    shapes = {name: tensor.shape for name, tensor in network.state_dict().items()}
    check_fit(path, weights.shapes, shapes, f"the class {own.__name__}")
    network.load_state_dict(dict(weights))
    return network


def check_storable(network: nn.Module) -> None:
    """Our files hold plain tensors only, and the optimizers take real numbers."""
    for name, value in (network.state_dict() | dict(network.named_buffers())).items():
        if not isinstance(value, Tensor):
            raise Big2Error(
                f"the network's {name} is a {type(value).__name__}, and our files hold only tensors. "
                "Keep that state in buffers, or have get_extra_state return one tensor"
            )
        try:
            safetensors.torch.load(safetensors.torch.save({name: value.new_zeros(1, layout=value.layout)}))
        except (KeyError, ValueError, RuntimeError, safetensors.SafetensorError):
            raise Big2Error(
                f"our files cannot hold the network's {name}, which is {value.layout} and {value.dtype}. "
                "Make it a dense tensor of real numbers"
            ) from None
    for name, weight in network.named_parameters():
        if weight.requires_grad and weight.is_complex():
            raise Big2Error(f"the parameter {name} is complex: keep it as torch.view_as_real gives it")


def sees_hands(network: nn.Module) -> bool:
    return hasattr(network, "values_with_hands")


def trial_positions(network: nn.Module) -> tuple[GameBatch, Encoded]:
    games = GameBatch(Rules(), seeded_deals(0, 0, 3))
    views = games.views(np.arange(len(games)))
    return games, Encoder.of(network).encode(views, views.choices())


@torch.no_grad()
def _try_out(network: nn.Module) -> None:
    """Show a wrong shape now, and let lazy layers find theirs."""
    games, encoded = trial_positions(network)
    inputs = inputs_on(CPU, encoded)
    run_network(network, inputs, torch.float32)
    if sees_hands(network):
        hands = unpack_bits(torch.from_numpy(games.hands[:, 1:SEATS]), DECK_SIZE)
        values = network.values_with_hands(inputs, hands)  # type: ignore[operator]
        one_for_each_move(values, inputs, f"the result of {type(network).__name__}.values_with_hands")
