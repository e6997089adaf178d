"""A network, ours or a user's, as an agent."""

import copy
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
from numpy.typing import NDArray

from big2.agents.base import Inspection, ScoringAgent
from big2.agents.networks.agent_file import check_fit, read_agent
from big2.agents.networks.architecture import Architecture
from big2.agents.networks.conventions import BONUS, points_per_reward, weight_shapes
from big2.agents.networks.encoding import Encoded
from big2.agents.networks.kernel.self_play import play_packed
from big2.agents.networks.passes import Passes
from big2.agents.networks.tensor_file import StoredTensors
from big2.engine.batch import GameBatch
from big2.engine.jit import Floats, Ints
from big2.engine.views import Choices, ViewBatch
from big2.errors import AgentError, Big2Error
from big2.game import View, batch_of_views
from big2.language import cause, phrase
from big2.moves import legal_moves_of
from big2.observations import HISTORY, MOVES, NESTED_LAYOUTS, check_playable
from big2.rules import Rules

if TYPE_CHECKING:
    from torch import nn

_MOST_DECISIONS = 4096  # in one forward pass, which bounds its memory


class NetworkAgent(ScoringAgent):
    """Plays in float32, under any rules; it is strongest under those that it was trained for."""

    def __init__(
        self,
        name: str,
        network: "nn.Module | tuple[Architecture, StoredTensors]",
        points_per_reward: float,
        *,
        sample: bool = False,
        seed: int | None = None,
        sure_win_bonus: bool = True,
        relative_scale: float = 1.0,
    ) -> None:
        """The last two are as in an agent file's `Description`."""
        super().__init__(name, sample=sample, seed=seed)
        self.points_per_reward, self._relative_scale = points_per_reward, relative_scale
        self._passes, self._rough = Passes(network, BONUS * sure_win_bonus), False

    @classmethod
    def from_file(
        cls,
        name: str,
        path: Path,
        *,
        sample: bool = False,
        seed: int | None = None,
        network: type[Any] | None = None,
    ) -> "NetworkAgent":
        """`network` is the user's class, if the file holds the weights of one."""
        weights, description = read_agent(path)
        architecture = description.architecture
        source: nn.Module | tuple[Architecture, StoredTensors]
        if description.network and network is None:
            raise AgentError(
                f"{path} holds the weights of a network of the class {description.network}, and a file never "
                "imports code. Name it python:MODULE:CLASS@PATH, or call load_agent(path, network=CLASS)"
            )
        if network is None:
            found = {name: weight.shape for name, weight in weights.floats().items()}
            check_fit(
                path,
                dict.fromkeys(weights, ()) | found,
                weight_shapes(architecture),
                "the architecture that it declares",
            )
            source = architecture, weights
        elif not description.network:
            raise AgentError(f"{path} holds the built-in network, so it takes no class: name the path alone")
        else:
            from big2.agents.networks.building import own_network

            source = own_network(network, architecture, weights, path)
        return cls(
            name,
            source,
            description.points_per_reward,
            sample=sample,
            seed=seed,
            sure_win_bonus=description.sure_win_bonus,
            relative_scale=description.relative_scale,
        )

    @property
    def network(self) -> "nn.Module":
        """The torch module. The agent follows any change to it."""
        return self._passes.module

    @network.setter
    def network(self, network: "nn.Module") -> None:
        self._passes = Passes(network, self._passes.bonus)

    def check_rules(self, rules: Rules) -> None:
        try:
            check_playable(self.name, self._passes.encoder.layout, rules)
        except Big2Error as error:
            raise AgentError(
                phrase("{agent} cannot play: {error}", agent=self.name, error=cause(error))
            ) from None

    def for_rollouts(self) -> Self:
        agent = copy.copy(self)
        agent._rough = True
        return agent

    def play_alone(self, games: GameBatch, rows: Ints, seated: NDArray[np.bool_]) -> bool:
        """Play on in the `seated` seats (games × seats) without Python. Returns False if it cannot."""
        if self.sample or self._passes.encoder.layout not in NESTED_LAYOUTS:
            return False
        if not (packed := self._passes.packed(rough=self._rough)):
            return False
        play_packed(packed, games, rows, seated)
        return True

    def score(self, views: ViewBatch, choices: Choices) -> Floats:
        return self.outputs(views, choices)[0]

    def outputs(self, views: ViewBatch, choices: Choices) -> tuple[Floats, Floats]:
        """For each of `choices`, its log-probability and the points that its seat can expect after it."""
        count = len(views.seats)
        if count <= _MOST_DECISIONS:
            return self._run(self._passes.encoder.encode(views, choices), views.rules)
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

    def _inspect(self, views: list[View]) -> list[Inspection]:
        batch = batch_of_views(views)
        self.check_rules(batch.rules)
        choices = batch.choices()
        encoded, on_turn = self._passes.encoder.encode(batch, choices), choices.counts > 0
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
            given = self._passes.encoder.layout, encoded.states[row], moves, MOVES, encoded.moves[own]
            inspections.append(Inspection(*given, probabilities[own], value, move_values=points[own]))
            if bits is not None:
                turns = bits[row, :, None] >> np.arange(HISTORY.size) & 1
                inspections[row].extras = ((HISTORY, turns.astype(np.int8)),)
        return inspections

    def _run(self, encoded: Encoded, rules: Rules) -> tuple[Floats, Floats]:
        log_probabilities, values = self._passes.run(encoded, rough=self._rough)
        scale = self.points_per_reward
        if self._passes.encoder.layout.shows_rules:  # then its values are on the scale of the rules in force
            scale = self._relative_scale * points_per_reward(rules)
        return log_probabilities, values * np.float32(scale)
