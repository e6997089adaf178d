"""`MoveScorer`: a small torch network for `actions="moves"`, to train with any library."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from big2.agents.networks.hardware import plain_torch
from big2.agents.networks.network import Network
from big2.agents.policy import PolicyAgent
from big2.errors import Big2Error
from big2.observations import MOVES, Layout, get_layout

_MASKED = -1e9  # finite, so that an entropy or a KL divergence over the padding is 0 and not NaN


class MoveScorer(nn.Module):
    """Scores every move of a padded list with the same weights, so what it learns of one holds for all.

    `observation` names the layout that the environment shows. The weights do not depend on `max_moves`.
    """

    def __init__(self, observation: str = "full", width: int = 64) -> None:
        super().__init__()
        self.layout = get_layout(observation)
        self._state = nn.Sequential(_Scale(self.layout), nn.Linear(self.layout.size, width), nn.SiLU())
        self._context = nn.Linear(width, width)
        self._move = nn.Sequential(_Scale(MOVES), nn.Linear(MOVES.size, width, bias=False))
        self._both = nn.Sequential(nn.SiLU(), nn.Linear(width, width), nn.SiLU())
        self._head = nn.Linear(width, 2)  # a score and a value for each move
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                nn.init.kaiming_normal_(layer.weight)
        nn.init.normal_(self._head.weight, std=0.005)  # so that the first policy is almost uniform
        nn.init.zeros_(self._head.bias)

    def forward(self, observation: Any, moves: Any, action_mask: Any) -> tuple[Tensor, Tensor]:
        """A score for each row of `moves`, and the value of the position.

        The arguments are the three entries of an observation, as tensors or arrays of any number type, with
        any batch dimensions. Use the scores as logits, or as advantages. A padding row scores -1e9.
        """
        weights = self._head.weight
        observation, moves, mask = (
            torch.as_tensor(part, device=weights.device) for part in (observation, moves, action_mask)
        )
        if observation.shape[-1] != self.layout.size:
            raise Big2Error(
                f"this scorer reads the {self.layout.name!r} observation of {self.layout.size} cells, not "
                f"{observation.shape[-1]}: give MoveScorer the same `observation` as the environment"
            )
        shape = mask.shape
        # Most rows are padding, so only the others go through the network.
        owners, rows = mask.reshape(-1, shape[-1]).nonzero(as_tuple=True)
        contexts = self._context(self._state(observation.reshape(-1, observation.shape[-1])))
        listed = self._move(moves.reshape(-1, *moves.shape[-2:])[owners, rows])
        outputs = self._head(self._both(listed + contexts.index_select(0, owners)))
        padding = outputs.new_zeros(len(contexts), shape[-1])
        scores = (padding + _MASKED).index_put((owners, rows), outputs[:, 0])
        values = padding.index_put((owners, rows), outputs[:, 1]) * scores.detach().softmax(dim=1)
        return scores.reshape(shape), values.sum(dim=1).reshape(shape[:-1])

    def as_agent(self, max_moves: int | None = None, name: str = "scorer") -> PolicyAgent:
        """An agent that plays the move with the highest score. It follows any further training."""
        return PolicyAgent(self, max_moves=max_moves, name=name)

    def _best_rows(self, seen: dict[str, NDArray[Any]], _: NDArray[np.bool_]) -> Tensor:
        with torch.no_grad():  # a subclass may have given `forward` the arguments that its library passes
            return MoveScorer.forward(self, **seen)[0].argmax(dim=-1)


def as_network(scorer: MoveScorer) -> Network:
    """The built-in network that gives every move the same score and value."""
    width = scorer._context.in_features
    with plain_torch(), torch.random.fork_rng(devices=[]):
        network = Network(
            observation=scorer.layout.name,
            state_width=width,
            state_layers=1,
            move_width=width,
            move_layers=2,
            activation="silu",
        )
    layers = {
        "state_input": scorer._state[1],
        "context": scorer._context,
        "move_input": scorer._move[1],
        "move_layers.0": scorer._both[1],
        "head": scorer._head,
    }
    for name, layer in layers.items():
        # Not its `state_dict`, which has other names once a layer is pruned or normalised.
        own = network.get_submodule(name)
        own.load_state_dict({key: getattr(layer, key) for key in own.state_dict()})
    return network


class _Scale(nn.Module):
    """Brings each cell of a layout into the range from 0 to 1."""

    high: Tensor

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.register_buffer("high", torch.tensor(layout.high, dtype=torch.float32), persistent=False)

    def forward(self, cells: Tensor) -> Tensor:
        return cells.to(self.high.dtype) / self.high
