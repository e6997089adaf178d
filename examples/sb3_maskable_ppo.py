"""sb3-contrib's MaskablePPO learns one seat of `SoloEnv`, with `MoveScorer` as its actor and its critic."""

import argparse
from collections.abc import Callable

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecNormalize

import big2

SETTINGS = {"observation": "compact", "actions": "moves", "max_moves": 32}


class ScoresAndValue(BaseFeaturesExtractor):
    """Its features are the scorer's logit for each row of the list, and then the value."""

    def __init__(self, space: gymnasium.spaces.Dict) -> None:
        super().__init__(space, features_dim=space["action_mask"].shape[0] + 1)
        self.scorer = big2.MoveScorer(SETTINGS["observation"])

    def forward(self, seen: dict[str, torch.Tensor]) -> torch.Tensor:
        return torch.column_stack(self.scorer(**seen))


class ScorerPolicy(MaskableActorCriticPolicy):
    """Uses those features as they are. The stock policy would add layers that mix up the rows."""

    def _build(self, lr_schedule: Callable[[float], float]) -> None:
        self._build_mlp_extractor()
        self.action_net = lambda features: features[:, :-1]
        self.value_net = lambda features: features[:, -1:]
        self.optimizer = torch.optim.Adam(self.parameters(), lr=lr_schedule(1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=200_000, help="decisions to learn from")
    parser.add_argument("--deals", type=int, default=1000, help="duplicate deals in each match")
    options = parser.parse_args()
    torch.set_num_threads(1)

    # MaskablePPO finds the environment's `action_masks` method by itself.
    envs = make_vec_env(lambda: big2.SoloEnv("heuristic", skip_forced=True, **SETTINGS), n_envs=32)
    model = MaskablePPO(
        ScorerPolicy,
        VecNormalize(envs, norm_obs=False, gamma=1.0),  # scales the rewards
        policy_kwargs={"features_extractor_class": ScoresAndValue, "net_arch": []},
        n_steps=64,
        batch_size=512,
        n_epochs=2,
        learning_rate=lambda share_left: 4e-3 * share_left,
        gamma=1.0,
        gae_lambda=0.7,
        ent_coef=0.04,
        seed=1,
        device="cpu",
    )
    model.learn(options.steps)

    agent = big2.PolicyAgent(
        lambda seen, masks: model.predict(seen, action_masks=masks, deterministic=True)[0],
        batched=True,
        **SETTINGS,
    )
    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(agent, baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
