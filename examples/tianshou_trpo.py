"""Tianshou's TRPO learns one seat of `SoloEnv`."""

import argparse
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Discrete
from tianshou.algorithm import TRPO
from tianshou.algorithm.modelfree.reinforce import DiscreteActorPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, Collector, VectorReplayBuffer
from tianshou.trainer import OnPolicyTrainerParams
from tianshou.utils.net.common import MLP
from tianshou_env import INPUTS, OBSERVATION, make_envs
from torch import nn

import big2

ENVS = 32
STEPS_PER_UPDATE = 1024


class Actor(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = MLP(input_dim=INPUTS, output_dim=big2.NUM_ACTIONS, hidden_sizes=[32])

    def forward(self, seen: Batch, **_: Any) -> tuple[torch.Tensor, None]:
        return self.layers(seen.obs).masked_fill(torch.as_tensor(~seen.mask), -1e9), None


class Critic(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = MLP(input_dim=INPUTS, output_dim=1, hidden_sizes=[64])

    def forward(self, seen: Batch) -> torch.Tensor:
        return self.layers(seen.obs)


class FiniteTRPO(TRPO):
    """A zero gradient or a negative curvature makes TRPO's step NaN; then its line search must fail."""

    def _set_from_flat_params(self, model: nn.Module, flat_params: torch.Tensor) -> nn.Module:
        return super()._set_from_flat_params(model, flat_params) if flat_params.isfinite().all() else model


def make_algorithm(kind: type[TRPO] = FiniteTRPO) -> TRPO:
    return kind(
        policy=DiscreteActorPolicy(actor=Actor(), action_space=Discrete(big2.NUM_ACTIONS)),
        critic=Critic(),
        optim=AdamOptimizerFactory(lr=2e-3),
        optim_critic_iters=20,
        max_kl=0.05,
        gamma=1.0,
        gae_lambda=0.9,
        advantage_normalization=False,  # it divides by a deviation that may be zero
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=50_000, help="moves to learn from")
    parser.add_argument("--deals", type=int, default=1000, help="of each match")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)
    np.random.seed(1)  # noqa: NPY002 (Tianshou draws from the global generator)

    trpo = make_algorithm()
    trpo.run_training(
        OnPolicyTrainerParams(
            training_collector=Collector(trpo, make_envs(ENVS), VectorReplayBuffer(STEPS_PER_UPDATE, ENVS)),
            max_epochs=1,
            epoch_num_steps=options.steps,
            collection_step_num_env_steps=STEPS_PER_UPDATE,
            batch_size=None,
            verbose=False,
            show_progress=False,
        )
    )

    @torch.no_grad()
    def policy(observations: np.ndarray, masks: np.ndarray) -> torch.Tensor:
        return trpo.policy.actor(Batch(obs=observations, mask=masks))[0].argmax(dim=1)

    agent = big2.PolicyAgent(policy, OBSERVATION, batched=True)
    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(agent, baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
