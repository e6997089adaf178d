"""Thin PettingZoo and Gymnasium adapters over the engine. Importing this package registers them."""

import gymnasium
import pettingzoo

PETTINGZOO_NAME = "big2_v0"
GYMNASIUM_ID = "Big2Solo-v0"

gymnasium.register(
    GYMNASIUM_ID,
    entry_point="big2.envs.solo:SoloEnv",
    vector_entry_point="big2.envs.solo_vector:SoloVectorEnv",
    order_enforce=False,  # the environment does so itself
    disable_env_checker=True,  # so no wrapper hides `action_masks`
)
if hasattr(pettingzoo, "register"):  # from PettingZoo 1.27
    pettingzoo.register("aec", PETTINGZOO_NAME, entry_point="big2.envs.aec:env")
    pettingzoo.register("parallel", PETTINGZOO_NAME, entry_point="big2.envs.parallel:parallel_env")
