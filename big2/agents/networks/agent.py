"""Our network as an agent."""

from pathlib import Path

import numpy as np
import torch

from big2.agents.base import Inspection, ScoringAgent
from big2.agents.networks.agent_file import load_network
from big2.agents.networks.network import Inputs, Network, Outputs
from big2.engine.jit import Bytes, Floats, Ints
from big2.engine.views import Choices, ViewBatch
from big2.observations import COMPACT, MOVES, encode, move_features
from big2.view import View


class NetworkAgent(ScoringAgent):
    """Plays in float32, under any rules; it is strongest under those that it was trained for."""

    def __init__(
        self,
        name: str,
        network: Network,
        points_per_reward: float,
        *,
        sample: bool = False,
        seed: int | None = None,
    ) -> None:
        super().__init__(name, sample=sample, seed=seed)
        self.network = network
        self.points_per_reward = points_per_reward

    @classmethod
    def from_file(
        cls, name: str, path: Path, *, sample: bool = False, seed: int | None = None
    ) -> "NetworkAgent":
        network, description = load_network(path)
        return cls(name, network, description.points_per_reward, sample=sample, seed=seed)

    def score(self, views: ViewBatch, choices: Choices) -> Floats:
        outputs = self._run(encode(COMPACT, views), move_features(views, choices), choices.starts)
        return outputs.log_probabilities.cpu().numpy()

    def inspect(self, view: View) -> Inspection:
        state, features, moves = view.observe(COMPACT.name), view.move_features(), view.legal_moves()
        if not moves:
            return Inspection(COMPACT, state, moves, MOVES, features, np.zeros(0, np.float32), None)
        outputs = self._run(state[None], features, np.array([0, len(moves)]))
        probabilities = outputs.log_probabilities.exp().cpu().numpy()
        value = float(outputs.values[0]) * self.points_per_reward
        return Inspection(COMPACT, state, moves, MOVES, features, probabilities, value)

    def _run(self, states: Bytes, moves: Bytes, starts: Ints) -> Outputs:
        with torch.inference_mode():
            outputs: Outputs = self.network(Inputs.from_arrays(states, moves, starts, self.network.device))
        return outputs
