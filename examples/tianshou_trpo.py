"""Tianshou's TRPO learns one seat of `SoloEnv`, with one `MoveScorer` as its actor and one as its critic."""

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
from tianshou_env import MAX_MOVES, OBSERVATION, make_envs
from torch import nn

import big2

ENVS = 32
STEPS_PER_UPDATE = 2048


class Actor(big2.MoveScorer):
    def forward(self, seen: Batch, **_: Any) -> tuple[torch.Tensor, None]:
        return super().forward(**seen.obs)[0], None


class Critic(big2.MoveScorer):
    """A network of its own, since TRPO limits each step of the actor's weights."""

    def forward(self, seen: Batch) -> torch.Tensor:
        return super().forward(**seen.obs)[1]


class FiniteTRPO(TRPO):
    """A zero gradient or a negative curvature makes TRPO's step NaN; then its line search must fail."""

    def _set_from_flat_params(self, model: nn.Module, flat_params: torch.Tensor) -> nn.Module:
        return super()._set_from_flat_params(model, flat_params) if flat_params.isfinite().all() else model


def make_algorithm(kind: type[TRPO] = FiniteTRPO) -> TRPO:
    return kind(
        policy=DiscreteActorPolicy(actor=Actor(OBSERVATION), action_space=Discrete(MAX_MOVES)),
        critic=Critic(OBSERVATION),
        optim=AdamOptimizerFactory(lr=2e-3),
        optim_critic_iters=5,
        max_kl=0.02,
        gamma=1.0,
        gae_lambda=0.7,
        advantage_normalization=False,  # it divides by a deviation that may be zero
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100_000, help="decisions to learn from")
    parser.add_argument("--deals", type=int, default=1000, help="duplicate deals in each match")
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

    agent = trpo.policy.actor.as_agent(MAX_MOVES)
    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(agent, baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
