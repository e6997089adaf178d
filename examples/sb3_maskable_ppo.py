"""sb3-contrib's MaskablePPO learns one seat of `SoloEnv`."""

import argparse

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

import big2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=80_000, help="moves to learn from")
    parser.add_argument("--deals", type=int, default=1000, help="of each match")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)  # slow over 1,695 actions

    # MaskablePPO finds the environment's `action_masks` method by itself.
    envs = make_vec_env(lambda: big2.SoloEnv("greedy", observation="classic", illegal="raise"), n_envs=32)
    model = MaskablePPO(
        "MlpPolicy",
        VecNormalize(envs, norm_obs=False),  # scales the rewards
        n_steps=64,
        batch_size=256,
        n_epochs=3,
        learning_rate=2e-3,
        gamma=1.0,
        seed=1,
        device="cpu",
    )
    model.learn(options.steps)

    agent = big2.PolicyAgent(
        lambda observations, masks: model.predict(observations, action_masks=masks, deterministic=True)[0],
        "classic",
        batched=True,
    )
    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(agent, baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
