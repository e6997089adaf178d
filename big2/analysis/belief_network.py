"""The belief model as a torch network, to train."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from big2.agents.networks.tensor_file import write_tensors
from big2.agents.search.belief_model import (
    FORMAT,
    KEY,
    LARGEST_LOGIT,
    SCALE,
    TERMS,
    BeliefDescription,
    BeliefModel,
)
from big2.agents.search.dealing import NUM_RANKS, PLACES
from big2.agents.search.tells import TELLS


class BeliefNetwork(nn.Module):
    """It computes what `BeliefModel` does."""

    scale: Tensor
    terms: Tensor

    def __init__(self, description: BeliefDescription) -> None:
        super().__init__()
        self.description, width = description, description.width
        self.first, self.second = nn.Linear(TELLS.size, width), nn.Linear(width, width)
        self.head = nn.Linear(width, NUM_RANKS * len(TERMS))
        nn.init.zeros_(self.head.weight)  # so an untrained network deals uniformly
        nn.init.zeros_(self.head.bias)
        self.register_buffer("terms", torch.tensor(TERMS), persistent=False)
        self.register_buffer("scale", torch.tensor(SCALE), persistent=False)

    def forward(self, tells: Tensor, opponents: Tensor) -> Tensor:
        """The log weight of each holding: views × places × ranks × 16. Undealt cards favour none."""
        hidden = functional.linear(tells.float(), self.first.weight * self.scale, self.first.bias).relu()
        is_opponent = torch.arange(PLACES, device=tells.device) < opponents[:, None]
        terms = self.head(hidden + self.second(hidden).relu()) * is_opponent[..., None]
        logits: Tensor = terms.unflatten(-1, (NUM_RANKS, len(TERMS))) @ self.terms
        return logits.clamp(-LARGEST_LOGIT, LARGEST_LOGIT)


def save_belief_network(path: Path, network: BeliefNetwork) -> None:
    weights = {name: tensor.half() for name, tensor in network.state_dict().items()}
    write_tensors(path, weights, KEY, {"version": FORMAT.version, **network.description.model_dump()})


def new_belief_network(description: BeliefDescription, seed: int = 0) -> BeliefNetwork:
    with torch.random.fork_rng(devices=[]):  # a caller's seeded stream must not be disturbed
        torch.default_generator.manual_seed(seed)
        return BeliefNetwork(description)


def load_belief_network(path: Path) -> BeliefNetwork:
    model = BeliefModel(path)
    network = new_belief_network(model.description)
    network.load_state_dict({name: torch.from_numpy(array) for name, array in model.arrays.items()})
    return network
