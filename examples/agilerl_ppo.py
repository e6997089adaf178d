"""AgileRL's PPO learns one seat of `SoloVectorEnv`, with a `MoveScorer` as actor and another as critic."""

import argparse
from typing import Any

import numpy as np
import torch
from agilerl.algorithms import PPO
from agilerl.modules import EvolvableModule
from agilerl.modules.dummy import DummyEvolvable
from agilerl.networks import StochasticActor, ValueNetwork

import big2

GAMES = 256
MAX_MOVES = 32
STEPS_PER_UPDATE = 16 * GAMES
POINTS_PER_REWARD = 10
LEARNING_RATE = 4e-3


class Encoder(EvolvableModule):
    """Gives the scorer's logit for each row of the list or, with one output, its value."""

    def __init__(self, num_outputs: int) -> None:
        super().__init__("cpu")
        self.num_outputs = num_outputs
        self.scorer = big2.MoveScorer("compact")

    def forward(self, seen: dict[str, torch.Tensor]) -> torch.Tensor:
        logits, values = self.scorer(**seen)
        return values.unsqueeze(-1) if self.num_outputs == 1 else logits


class NoHead:
    """Uses the encoder's outputs as they are. The stock head is an MLP, which would mix up the rows."""

    def create_mlp(self, **_: Any) -> EvolvableModule:
        return DummyEvolvable("cpu", torch.nn.Identity())


class Actor(NoHead, StochasticActor):
    pass


class Critic(NoHead, ValueNetwork):
    pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=400_000, help="decisions to learn from")
    parser.add_argument("--deals", type=int, default=1000, help="duplicate deals in each match")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)
    np.random.seed(1)  # noqa: NPY002 (AgileRL shuffles with the global generator)

    settings = {"observation": "compact", "actions": "moves", "max_moves": MAX_MOVES, "skip_forced": True}
    games = big2.SoloVectorEnv(GAMES, "heuristic", autoreset_mode="SameStep", **settings)
    spaces = games.single_observation_space, games.single_action_space
    ppo = PPO(
        *spaces,
        actor_network=Actor(*spaces, encoder=Encoder(MAX_MOVES)),
        critic_network=Critic(spaces[0], encoder=Encoder(1)),
        share_encoders=False,
        num_envs=GAMES,
        learn_step=STEPS_PER_UPDATE,
        batch_size=512,
        update_epochs=1,
        gamma=1.0,
        gae_lambda=0.7,
        ent_coef=0.04,
    )
    updates, rollout = options.steps // STEPS_PER_UPDATE, ppo.rollout_buffer
    seen, fresh = games.reset(seed=1)[0], np.ones(GAMES, np.bool_)
    for update in range(updates):
        # Not AgileRL's `collect_rollouts`, which marks an episode's last step where the advantages expect a
        # mark on its first. That cuts each score off from all but the last move.
        rollout.reset()
        for _ in range(STEPS_PER_UPDATE // GAMES):
            actions, log_probabilities, _, values = ppo.get_action(seen)
            after, points, ended, _, _ = games.step(actions)
            rewards = points / POINTS_PER_REWARD
            rollout.add(seen, actions, rewards, done=fresh, value=values, log_prob=log_probabilities)
            seen, fresh = after, ended
        rollout.compute_returns_and_advantages(last_value=ppo.get_action(seen)[3], last_done=fresh)
        for group in ppo.optimizer.optimizer.param_groups:
            group["lr"] = LEARNING_RATE * (1 - update / updates)
        ppo.learn()

    agent = ppo.actor.encoder.scorer.as_agent(MAX_MOVES)
    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(agent, baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
