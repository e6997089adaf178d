"""Making a network, ours or a user's."""

import numpy as np
import torch
from torch import nn

from big2.agents.networks.architecture import Architecture
from big2.agents.networks.hardware import CPU
from big2.agents.networks.inputs import Encoder, unpack_bits
from big2.agents.networks.network import Network
from big2.agents.networks.outputs import one_for_each_move, run_network
from big2.cards import DECK_SIZE, SEATS
from big2.engine.batch import GameBatch
from big2.engine.deals import seeded_deals
from big2.engine.turns import MAX_TURNS
from big2.errors import AgentError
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


def sees_hands(network: nn.Module) -> bool:
    return hasattr(network, "values_with_hands")


@torch.no_grad()
def _try_out(network: nn.Module) -> None:
    """Show a wrong shape now, and let lazy layers find theirs."""
    games = GameBatch(Rules(), seeded_deals(0, 0, 3))
    views = games.views(np.arange(len(games)))
    inputs = Encoder.of(network).encode(views, views.choices()).on(CPU)
    run_network(network, inputs, torch.float32)
    if sees_hands(network):
        hands = unpack_bits(torch.from_numpy(games.hands[:, 1:SEATS]), DECK_SIZE)
        values = network.values_with_hands(inputs, hands)  # type: ignore[operator]
        one_for_each_move(values, inputs, f"the result of {type(network).__name__}.values_with_hands")
