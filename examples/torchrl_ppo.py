"""TorchRL's multi-agent PPO on `big2.env()`: all four seats learn, and share one actor and one critic."""

import argparse

import numpy as np
import torch
from tensordict import TensorDict
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import big2

STEPS_PER_UPDATE = 1000
POINTS_PER_REWARD = 10
OBSERVATION = ("player", "observation", "observation")
KEYS = {name: ("player", name) for name in ("value", "advantage", "value_target")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=20_000, help="moves to learn from")
    parser.add_argument("--deals", type=int, default=1000, help="of each match")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)

    table = big2.env(observation="classic")
    env = PettingZooWrapper(table, use_mask=True, group_map={"player": table.possible_agents}, seed=1)
    network = MLP(table.layout.size, big2.NUM_ACTIONS, num_cells=[64])
    actor = ProbabilisticActor(
        TensorDictModule(network, [OBSERVATION], [("player", "logits")]),
        in_keys={"logits": ("player", "logits"), "mask": ("player", "action_mask")},
        out_keys=[("player", "action")],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = TensorDictModule(MLP(table.layout.size, 1, num_cells=[64]), [OBSERVATION], [KEYS["value"]])
    # Every seat has a row at every step, so its final score flows back through the others' turns.
    gae = GAE(gamma=1.0, lmbda=0.9, value_network=critic, time_dim=0)
    gae.set_keys(**KEYS, **{name: ("player", name) for name in ("reward", "done", "terminated")})
    loss = ClipPPOLoss(actor, critic, entropy_bonus=False, normalize_advantage=True)
    loss.set_keys(**KEYS, action=("player", "action"), sample_log_prob=actor.log_prob_keys[0])
    optimizer = torch.optim.Adam(loss.parameters(), lr=3e-3)

    collector = Collector(
        env, actor, frames_per_batch=STEPS_PER_UPDATE, auto_register_policy_transforms=False
    )
    for _, steps in zip(range(options.steps // STEPS_PER_UPDATE), collector, strict=False):
        steps["next", "player", "reward"] /= POINTS_PER_REWARD
        with torch.no_grad():
            gae(steps)
        # Only the seat on turn acted: the other rows hold actions that were never played.
        moves = steps["player"][steps["player", "mask"]]
        for _ in range(3):
            for rows in torch.randperm(len(moves)).tensor_split(4):
                losses = loss(TensorDict(player=moves[rows], batch_size=[len(rows)]))
                optimizer.zero_grad()
                (losses["loss_objective"] + losses["loss_critic"]).backward()
                optimizer.step()
    collector.shutdown()

    @torch.no_grad()
    def policy(observations: np.ndarray, masks: np.ndarray) -> torch.Tensor:
        return network(torch.tensor(observations)).masked_fill(torch.tensor(~masks), -torch.inf).argmax(dim=1)

    agent = big2.PolicyAgent(policy, "classic", batched=True)
    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(agent, baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
