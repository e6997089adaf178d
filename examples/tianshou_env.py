"""`SoloEnv` as the two Tianshou examples need it."""

from typing import Any

import gymnasium
import numpy as np
from tianshou.env import DummyVectorEnv

import big2

OBSERVATION = "classic"
INPUTS = big2.LAYOUTS[OBSERVATION].size
POINTS_PER_REWARD = 10


class MaskedObservation(gymnasium.Wrapper):
    """Tianshou reads the keys `obs` and `mask`. Its buffers keep every info, so that is left empty."""

    def __init__(self, env: big2.SoloEnv) -> None:
        super().__init__(env)
        mask = gymnasium.spaces.Box(0, 1, (big2.NUM_ACTIONS,), np.bool_)
        self.observation_space = gymnasium.spaces.Dict(obs=env.observation_space, mask=mask)

    def reset(self, **options: Any) -> tuple[Any, ...]:
        observation, info = self.env.reset(**options)
        return {"obs": observation, "mask": info["action_mask"] == 1}, {}

    def step(self, action: int) -> tuple[Any, ...]:
        observation, points, terminated, truncated, info = self.env.step(action)
        masked = {"obs": observation, "mask": info["action_mask"] == 1}
        return masked, points / POINTS_PER_REWARD, terminated, truncated, {}


def make_envs(number: int) -> DummyVectorEnv:
    envs = DummyVectorEnv(
        [lambda: MaskedObservation(big2.SoloEnv("greedy", observation=OBSERVATION, illegal="raise"))] * number
    )
    envs.seed(1)  # 1, 2, 3 and so on; `reset(seed=1)` would deal the same cards in all
    return envs
