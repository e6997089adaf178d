"""TorchRL's PPO learns one seat of `SoloVectorEnv`, with `MoveScorer` as its actor and its critic."""

import argparse

import torch
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import GymWrapper
from torchrl.modules import ProbabilisticActor
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import big2

GAMES = 256
STEPS_PER_UPDATE = 16 * GAMES
POINTS_PER_REWARD = 10
SEEN = ["observation", "moves", "action_mask"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=250_000, help="decisions to learn from")
    parser.add_argument("--deals", type=int, default=1000, help="duplicate deals in each match")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)

    # TorchRL itself resets the games that have ended.
    games = big2.SoloVectorEnv(
        GAMES,
        "heuristic",
        observation="compact",
        actions="moves",
        skip_forced=True,
        autoreset_mode="Disabled",
    )
    env = GymWrapper(games, categorical_action_encoding=True)
    env.set_seed(1)
    # The scorer has masked its logits already, so a plain Categorical will do. "_" drops an output.
    scorer = big2.MoveScorer("compact")
    actor = ProbabilisticActor(
        TensorDictModule(scorer, SEEN, ["logits", "_"]),
        in_keys=["logits"],
        distribution_class=torch.distributions.Categorical,
        return_log_prob=True,
    )
    critic = TensorDictModule(lambda *seen: scorer(*seen)[1].unsqueeze(-1), SEEN, ["state_value"])
    # No vmap or functional calls, which cannot pick out the rows that hold a move.
    gae = GAE(gamma=1.0, lmbda=0.7, value_network=critic, deactivate_vmap=True)
    loss = ClipPPOLoss(actor, critic, entropy_coeff=0.04, normalize_advantage=True, functional=False)
    optimizer = torch.optim.Adam(scorer.parameters(), lr=4e-3)
    updates = options.steps // STEPS_PER_UPDATE
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, updates)

    collector = Collector(
        env, actor, frames_per_batch=STEPS_PER_UPDATE, auto_register_policy_transforms=False
    )
    for _, rollout in zip(range(updates), collector, strict=False):
        rollout["next", "reward"] /= POINTS_PER_REWARD
        with torch.no_grad():
            steps = gae(rollout).exclude("next").flatten()
        for rows in torch.randperm(len(steps)).tensor_split(8):
            losses = loss(steps[rows])
            optimizer.zero_grad()
            (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
            optimizer.step()
        schedule.step()
    collector.shutdown()

    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(scorer.as_agent(), baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
