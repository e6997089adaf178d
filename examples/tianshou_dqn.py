"""Tianshou's double DQN with prioritized replay learns one seat of `SoloEnv`, with `MoveScorer` for Q."""

import argparse
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Discrete
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory, LRSchedulerFactoryLinear
from tianshou.data import Batch, Collector, PrioritizedVectorReplayBuffer
from tianshou.utils.torch_utils import policy_within_training_step
from tianshou_env import MAX_MOVES, OBSERVATION, make_envs

import big2

ENVS = 64
STEPS_PER_UPDATE = 64


class DuelingQ(torch.nn.Module):
    """A move's Q is the value of the position, plus how far its score lies above the mean score."""

    def __init__(self) -> None:
        super().__init__()
        self.scorer = big2.MoveScorer(OBSERVATION)

    def forward(self, seen: Batch, **_: Any) -> tuple[torch.Tensor, None]:
        scores, values = self.scorer(seen.observation, seen.moves, seen.action_mask)
        mask = torch.as_tensor(seen.action_mask)
        mean = (scores * mask).sum(dim=1) / mask.sum(dim=1)
        return scores + (values - mean).unsqueeze(1), None


def make_algorithm(updates: int) -> DQN:
    policy = DiscreteQLearningPolicy(model=DuelingQ(), action_space=Discrete(MAX_MOVES), eps_training=0.15)
    falling = LRSchedulerFactoryLinear(max_epochs=1, epoch_num_steps=updates, collection_step_num_env_steps=1)
    return DQN(
        policy=policy,
        optim=AdamOptimizerFactory(lr=2e-3).with_lr_scheduler_factory(falling),
        gamma=1.0,
        n_step_return_horizon=1,
        target_update_freq=50,
    )


def make_buffer(size: int) -> PrioritizedVectorReplayBuffer:
    # Tianshou adds an epsilon to every priority, and gives an unfilled slot none, so neither needs a setting.
    # A large error is mostly the luck of the deal, so priorities are weak and fully corrected for.
    return PrioritizedVectorReplayBuffer(size, ENVS, alpha=0.3, beta=1.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100_000, help="decisions to learn from")
    parser.add_argument("--deals", type=int, default=1000, help="duplicate deals in each match")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)
    np.random.seed(1)  # noqa: NPY002 (Tianshou draws from the global generator)

    updates = max(1, options.steps // STEPS_PER_UPDATE)
    dqn, buffer = make_algorithm(updates), make_buffer(200_000)
    collector = Collector(dqn, make_envs(ENVS), buffer, exploration_noise=True)
    collector.reset()
    # Not Tianshou's trainer, which copies the whole buffer after each collection to look for NaNs.
    with policy_within_training_step(dqn.policy):
        for _ in range(updates):
            collector.collect(n_step=STEPS_PER_UPDATE)
            dqn.update(buffer, sample_size=256)

    agent = dqn.policy.model.scorer.as_agent(MAX_MOVES)  # the highest score is the highest Q
    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(agent, baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
