"""`SoloEnv` as the two Tianshou examples need it."""

from typing import Any

import gymnasium
import numpy as np
from tianshou.env import DummyVectorEnv

import big2

OBSERVATION = "compact"
MAX_MOVES = 16  # a short list keeps the replay buffer small
POINTS_PER_REWARD = 10


def for_tianshou(seen: dict[str, np.ndarray]) -> dict[str, Any]:
    """Tianshou reads the keys `obs` and `mask`. Every cell is a small integer, so int8 loses nothing."""
    return {
        "obs": {name: part.astype(np.int8) for name, part in seen.items()},
        "mask": seen["action_mask"] == 1,
    }


class TianshouEnv(gymnasium.Wrapper):
    """Tianshou's buffers keep every info, so that is left empty."""

    def __init__(self) -> None:
        settings = {"observation": OBSERVATION, "actions": "moves", "max_moves": MAX_MOVES}
        super().__init__(big2.SoloEnv("heuristic", skip_forced=True, illegal="raise", **settings))
        mask = gymnasium.spaces.Box(0, 1, (MAX_MOVES,), np.bool_)
        self.observation_space = gymnasium.spaces.Dict(obs=self.env.observation_space, mask=mask)

    def reset(self, **options: Any) -> tuple[Any, ...]:
        return for_tianshou(self.env.reset(**options)[0]), {}

    def step(self, action: int) -> tuple[Any, ...]:
        seen, points, terminated, truncated, _ = self.env.step(action)
        return for_tianshou(seen), points / POINTS_PER_REWARD, terminated, truncated, {}


def make_envs(number: int) -> DummyVectorEnv:
    envs = DummyVectorEnv([TianshouEnv] * number)
    envs.seed(1)  # 1, 2, 3 and so on; `reset(seed=1)` would deal the same cards in all
    return envs
