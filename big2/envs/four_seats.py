"""What the two PettingZoo environments share: the agents' names, their spaces and their observations."""

from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from big2.cards import SEATS
from big2.engine.actions import NUM_ACTIONS
from big2.engine.jit import Floats
from big2.envs import PETTINGZOO_NAME
from big2.envs.arrays import STATE, space_of
from big2.envs.table import RENDER_FPS, RENDER_MODES, AtTable, Table
from big2.errors import Big2Error, unknown

Observation: TypeAlias = dict[str, NDArray[Any]]
AGENTS = tuple(f"player_{seat}" for seat in range(SEATS))


class FourSeats(AtTable):
    metadata: dict[str, Any] = {  # noqa: RUF012 (PettingZoo reads it from the class)
        "name": PETTINGZOO_NAME,
        "render_modes": RENDER_MODES,
        "render_fps": RENDER_FPS,
        "is_parallelizable": False,  # by PettingZoo's converter, which needs every seat to move each round
    }
    state_layout = STATE

    def __init__(self, table: Table) -> None:
        self._table = table
        self.render_mode = table.render_mode
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        self.state_space = space_of(STATE)
        # A space of its own for each agent, since each is seeded apart.
        self.action_spaces = {agent: spaces.Discrete(NUM_ACTIONS) for agent in AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=space_of(table.layout), action_mask=spaces.Box(0, 1, (NUM_ACTIONS,), np.int8)
            )
            for agent in AGENTS
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[check_agent(agent)]

    def action_space(self, agent: str) -> spaces.Space[np.int64]:
        return self.action_spaces[check_agent(agent)]

    def observe(self, agent: str) -> Observation:
        """What any seat sees at any time. Off turn its mask is all zero."""
        observation, mask = self._table.observe(AGENTS.index(check_agent(agent)))
        return {"observation": observation, "action_mask": mask}

    def state(self) -> Floats:
        """All four hands and the table, as `state_layout` names them."""
        return self._table.state()

    def _rewards(self) -> dict[str, float]:
        return dict(zip(AGENTS, map(float, self._table.rewards), strict=True))


def check_agent(agent: str) -> str:
    if agent not in AGENTS:
        raise Big2Error(unknown("agent", agent, AGENTS))
    return agent
