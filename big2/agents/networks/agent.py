"""A network, ours or a user's, as an agent."""

import copy
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self, overload

import numpy as np
import torch
from torch import nn

from big2.agents.base import Inspection, ScoringAgent
from big2.agents.networks.agent_file import load_network
from big2.agents.networks.building import NetworkClass
from big2.agents.networks.hardware import CPU, fastest_precision, one_thread
from big2.agents.networks.inputs import Encoded, Encoder, Inputs, unpack_bits
from big2.agents.networks.network import Network
from big2.agents.networks.outputs import points_per_reward, run_network
from big2.agents.networks.packed import fastest_forward
from big2.engine.jit import Floats
from big2.engine.views import Choices, ViewBatch
from big2.errors import AgentError, Big2Error
from big2.game import View, batch_of_views
from big2.moves import legal_moves_of
from big2.observations import HISTORY, MOVES, get_layout
from big2.rules import Rules

_MOST_DECISIONS = 4096  # in one forward pass, which bounds its memory


class NetworkAgent(ScoringAgent):
    """Plays in float32, under any rules; it is strongest under those that it was trained for."""

    def __init__(
        self,
        name: str,
        network: nn.Module,
        points_per_reward: float,
        *,
        sample: bool = False,
        seed: int | None = None,
    ) -> None:
        super().__init__(name, sample=sample, seed=seed)
        self.network = network
        self.points_per_reward = points_per_reward
        self._encoder = Encoder.of(network)
        self._weights = list(network.parameters())
        self._precision = torch.float32
        self._forwards: dict[torch.dtype, tuple[object, Callable[[Inputs], Any]]] = {}

    @classmethod
    def from_file(
        cls,
        name: str,
        path: Path,
        *,
        sample: bool = False,
        seed: int | None = None,
        network: NetworkClass | None = None,
    ) -> "NetworkAgent":
        module, description = load_network(path, network)
        return cls(name, module, description.points_per_reward, sample=sample, seed=seed)

    def check_rules(self, rules: Rules) -> None:
        try:
            get_layout(self._encoder.layout.name, rules)
        except Big2Error as error:
            raise AgentError(f"{self.name} cannot play: {error}") from None

    def for_rollouts(self) -> Self:
        agent = copy.copy(self)
        agent._forwards = self._forwards
        if type(self.network) is Network:  # a user's network may not stand a lower precision
            agent._precision = fastest_precision(self._device)
        return agent

    def score(self, views: ViewBatch, choices: Choices) -> Floats:
        return self.outputs(views, choices)[0]

    def outputs(self, views: ViewBatch, choices: Choices) -> tuple[Floats, Floats]:
        """For each of `choices`, its log-probability and the points that its seat can expect after it."""
        count = len(views.seats)
        if count <= _MOST_DECISIONS:
            return self._run(self._encoder.encode(views, choices), views.rules)
        halves = [np.arange(count) < count // 2, np.arange(count) >= count // 2]
        parts = [self.outputs(views.take(np.flatnonzero(half)), choices.of_views(half)) for half in halves]
        log_probabilities, points = np.concatenate(parts, axis=1)
        return log_probabilities, points

    @overload
    def inspect(self, view: View) -> Inspection: ...
    @overload
    def inspect(self, view: Iterable[View]) -> list[Inspection]: ...
    def inspect(self, view: View | Iterable[View]) -> Inspection | list[Inspection]:
        """The network's inputs and outputs for a view, or for each of a list of views, which is faster."""
        if isinstance(view, View):
            return self._inspect([view])[0]
        views = list(view) if isinstance(view, Iterable) else [view]
        firsts = range(0, len(views), _MOST_DECISIONS)
        return [one for first in firsts for one in self._inspect(views[first : first + _MOST_DECISIONS])]

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_forwards": {}}  # packed weights can be neither copied nor pickled

    @property
    def _device(self) -> torch.device:
        return self._weights[0].device if self._weights else CPU

    def _inspect(self, views: list[View]) -> list[Inspection]:
        batch = batch_of_views(views)
        self.check_rules(batch.rules)
        choices = batch.choices()
        encoded, on_turn = self._encoder.encode(batch, choices), choices.counts > 0
        bits = encoded.history_bits
        asked = Encoded(
            encoded.states[on_turn],
            encoded.moves,
            np.unique(choices.starts),
            bits if bits is None else bits[on_turn],
        )
        log_probabilities, points = self._run(asked, batch.rules)
        probabilities, starts = np.exp(log_probabilities), choices.starts.tolist()
        values = np.bincount(choices.owners, probabilities * points, len(views)).tolist()
        inspections = []
        for row, moves in enumerate(legal_moves_of(batch, choices)):
            own, value = slice(starts[row], starts[row + 1]), values[row] if moves else None
            given = self._encoder.layout, encoded.states[row], moves, MOVES, encoded.moves[own]
            inspections.append(Inspection(*given, probabilities[own], value, move_values=points[own]))
            if bits is not None:
                inspections[row].extras = (
                    (HISTORY, unpack_bits(torch.from_numpy(bits[row]), HISTORY.size).numpy()),
                )
        return inspections

    def _run(self, encoded: Encoded, rules: Rules) -> tuple[Floats, Floats]:
        if not len(encoded.moves):
            return np.zeros(0, np.float32), np.zeros(0, np.float32)
        with one_thread(), torch.no_grad():
            outputs = run_network(self.network, encoded.on(self._device), self._precision, self._forward())
            log_probabilities, values = torch.stack(outputs).cpu().numpy()
        # A network that reads the switches gives its values on the scale of the rules in force.
        scale = points_per_reward(rules) if self._encoder.layout.shows_rules else self.points_per_reward
        return log_probabilities, values * np.float32(scale)

    def _forward(self) -> Callable[[Inputs], Any]:
        """Packed again whenever the weights have changed."""
        stamp = [(weight.data_ptr(), weight._version) for weight in self._weights]
        if self._forwards.get(self._precision, (None,))[0] != stamp:
            self._forwards[self._precision] = stamp, fastest_forward(self.network, self._precision)
        return self._forwards[self._precision][1]
