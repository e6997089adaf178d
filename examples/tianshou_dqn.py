"""Tianshou's double DQN with prioritized replay learns one seat of `SoloEnv`."""

import argparse

import numpy as np
import torch
from gymnasium.spaces import Discrete
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, Collector, PrioritizedVectorReplayBuffer
from tianshou.utils.net.common import Net
from tianshou.utils.torch_utils import policy_within_training_step
from tianshou_env import INPUTS, OBSERVATION, make_envs

import big2

ENVS = 32
STEPS_PER_ROUND = 256
UPDATES_PER_ROUND = 16


def make_algorithm() -> DQN:
    network = Net(state_shape=INPUTS, action_shape=big2.NUM_ACTIONS, hidden_sizes=[128, 64])
    policy = DiscreteQLearningPolicy(model=network, action_space=Discrete(big2.NUM_ACTIONS), eps_training=0.1)
    return DQN(
        policy=policy,
        optim=AdamOptimizerFactory(lr=5e-4),
        gamma=1.0,
        n_step_return_horizon=4,
        target_update_freq=100,
        huber_loss_delta=1.0,
    )


def make_buffer(size: int) -> PrioritizedVectorReplayBuffer:
    # Tianshou adds an epsilon to every priority, and gives an unfilled slot none, so neither needs a setting.
    return PrioritizedVectorReplayBuffer(size, ENVS, alpha=0.6, beta=0.4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=70_000, help="moves to learn from")
    parser.add_argument("--deals", type=int, default=1000, help="of each match")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)
    np.random.seed(1)  # noqa: NPY002 (Tianshou draws from the global generator)

    dqn = make_algorithm()
    buffer = make_buffer(50_000)
    collector = Collector(dqn, make_envs(ENVS), buffer, exploration_noise=True)
    collector.reset()
    # Not Tianshou's trainer, which copies the whole buffer after each collection to look for NaNs.
    with policy_within_training_step(dqn.policy):
        for _ in range(options.steps // STEPS_PER_ROUND):
            collector.collect(n_step=STEPS_PER_ROUND)
            for _ in range(UPDATES_PER_ROUND):
                dqn.update(buffer, sample_size=128)

    @torch.no_grad()
    def policy(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return dqn.policy(Batch(obs=Batch(obs=observations, mask=masks), info={})).act

    agent = big2.PolicyAgent(policy, OBSERVATION, batched=True)
    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(agent, baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
