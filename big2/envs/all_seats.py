"""What the two PettingZoo environments share: the agents' names, their spaces and their observations."""

from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from big2.engine.actions import NUM_ACTIONS
from big2.engine.jit import Floats
from big2.envs import PETTINGZOO_NAME
from big2.envs.arrays import STATE, encode_states, masked_space, space_of
from big2.envs.one_seat import learner_masks
from big2.envs.single_game import RENDER_FPS, RENDER_MODES, SingleGame, SingleGameEnv
from big2.errors import Big2Error, unknown

Observation: TypeAlias = dict[str, NDArray[Any]]
Infos: TypeAlias = dict[str, dict[str, Any]]


class AllSeats(SingleGameEnv):
    metadata: dict[str, Any] = {  # noqa: RUF012 (PettingZoo reads it from the class)
        "name": PETTINGZOO_NAME,
        "render_modes": RENDER_MODES,
        "render_fps": RENDER_FPS,
        "is_parallelizable": False,  # by PettingZoo's converter, which needs every seat to move each round
    }
    state_layout = STATE

    def __init__(self, single: SingleGame) -> None:
        self._single = single
        self._names = tuple(f"player_{seat}" for seat in range(single.rules.players))
        self.render_mode = single.render_mode
        self.possible_agents = list(self._names)
        self.agents: list[str] = []
        self.state_space = space_of(STATE)
        # A space of its own for each agent, since each is seeded apart.
        self.action_spaces = {name: spaces.Discrete(single.max_moves or NUM_ACTIONS) for name in self._names}
        self.observation_spaces = {name: masked_space(self.layout, single.max_moves) for name in self._names}

    def observation_space(self, agent: str) -> spaces.Dict:
        self._seat_of(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[np.int64]:
        self._seat_of(agent)
        return self.action_spaces[agent]

    def observe(self, agent: str) -> Observation:
        """What any seat sees at any time. When it is not that seat's turn, its mask is all zero."""
        seat = self._seat_of(agent)
        offer = self._single.offer(seat)
        if self._single.awaits_payment and seat == self.game.seat:
            offer.mask[:] = learner_masks(offer)
        seen = offer.observations(self._single.layout)
        if isinstance(seen, dict):
            return {name: array[0] for name, array in seen.items()}
        return {"observation": seen[0], "action_mask": offer.mask[0].astype(np.int8)}

    def state(self) -> Floats:
        """All hands and the play to beat, as `state_layout` names them. An empty seat is all zero."""
        state: Floats = encode_states(self._single.games)[0]
        return state

    def _seat_of(self, agent: str) -> int:
        if agent not in self._names:
            raise Big2Error(unknown("agent", agent, self._names))
        return self._names.index(agent)

    def _rewards(self) -> dict[str, float]:
        return dict(zip(self._names, map(float, self._single.rewards), strict=True))

    def _infos(self) -> Infos:
        """With a list of moves, each seat is told how many legal moves did not fit in its list."""
        single = self._single
        if single.max_moves is None:
            return {name: {} for name in self._names}
        listed = None if single.to_move is None else single.offer(single.to_move).moves
        return {
            name: {"dropped_moves": int(listed.dropped[0]) if listed and seat == single.to_move else 0}
            for seat, name in enumerate(self._names)
        }
