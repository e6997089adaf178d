"""The network that weighs an opponent's possible holdings, and its file."""

from pathlib import Path

import torch
from pydantic import BaseModel, Field, ValidationError
from torch import Tensor, nn
from torch.nn import functional

from big2.agents.networks.architecture import first_problem
from big2.agents.networks.hardware import one_thread
from big2.agents.networks.tensor_file import parse_tensors, write_tensors
from big2.agents.search.dealing import HOLDINGS, NUM_RANKS, PLACES
from big2.agents.search.tells import TELLS
from big2.engine.jit import Bytes, Floats
from big2.errors import Big2Error
from big2.plumbing.files import read_bytes
from big2.plumbing.formats import Format

FORMAT = Format[dict[str, object]]("belief file")
MAX_BYTES = 100_000_000
MAX_WIDTH = 2048
_KEY = "big2.beliefs"
_LARGEST_LOGIT = 12.0  # the product of a deal's 39 weights then stays within float64
_TERMS = 8  # for each rank: one for each card, and one for each number of cards


class BeliefStage(BaseModel):
    """One command that trained the model."""

    command: str
    games: int


class BeliefDescription(BaseModel):
    width: int = Field(default=256, ge=1, le=MAX_WIDTH)
    history: list[BeliefStage] = []


class BeliefNetwork(nn.Module):
    """Reads each opponent's tells apart, since a seat's moves depend on no hand but its own."""

    scale: Tensor
    terms: Tensor

    def __init__(self, description: BeliefDescription) -> None:
        super().__init__()
        self.description, width = description, description.width
        self.first, self.second = nn.Linear(TELLS.size, width), nn.Linear(width, width)
        self.head = nn.Linear(width, NUM_RANKS * _TERMS)
        nn.init.zeros_(self.head.weight)  # so an untrained network deals uniformly
        nn.init.zeros_(self.head.bias)
        cards = torch.arange(HOLDINGS) >> torch.arange(4)[:, None] & 1
        terms = torch.cat([cards, cards.sum(0) == torch.arange(1, 5)[:, None]])
        self.register_buffer("terms", terms.float(), persistent=False)
        self.register_buffer("scale", 1 / torch.tensor(TELLS.high, dtype=torch.float32), persistent=False)

    def forward(self, tells: Tensor, opponents: Tensor) -> Tensor:
        """The log weight of each holding: views × places × ranks × 16. Undealt cards favour none."""
        hidden = functional.linear(tells.float(), self.first.weight * self.scale, self.first.bias).relu()
        is_opponent = torch.arange(PLACES, device=tells.device) < opponents[:, None]
        terms = self.head(hidden + self.second(hidden).relu()) * is_opponent[..., None]
        logits: Tensor = terms.unflatten(-1, (NUM_RANKS, _TERMS)) @ self.terms
        return logits.clamp(-_LARGEST_LOGIT, _LARGEST_LOGIT)

    def weights(self, tells: Bytes, players: int) -> Floats:
        with one_thread(), torch.no_grad():
            weights: Floats = self(torch.from_numpy(tells), torch.tensor([players - 1])).exp().numpy()
        return weights


def save_belief_network(path: Path, network: BeliefNetwork) -> None:
    weights = {name: tensor.half() for name, tensor in network.state_dict().items()}
    write_tensors(path, weights, _KEY, {"version": FORMAT.version, **network.description.model_dump()})


def new_belief_network(description: BeliefDescription, seed: int = 0) -> BeliefNetwork:
    with torch.random.fork_rng(devices=[]):  # a caller's seeded stream must not be disturbed
        torch.default_generator.manual_seed(seed)
        return BeliefNetwork(description)


def load_belief_network(path: Path) -> BeliefNetwork:
    data = read_bytes(path, "belief file", MAX_BYTES)
    try:
        weights, fields = parse_tensors(data, _KEY, FORMAT)
        network = new_belief_network(BeliefDescription.model_validate(fields))
    except (Big2Error, ValidationError) as error:
        problem = first_problem(error) if isinstance(error, ValidationError) else error
        raise Big2Error(f"{path} is not a usable belief model: {problem}") from None
    expected = {name: tensor.shape for name, tensor in network.state_dict().items()}
    if {name: tensor.shape for name, tensor in weights.items()} != expected:
        raise Big2Error(f"{path} is not a usable belief model: its weights do not fit its width")
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise Big2Error(f"{path} is not a usable belief model: some of its weights are not finite")
    network.load_state_dict(weights)
    return network
