"""Self-play on `VectorEnv` in plain torch: one actor-critic network plays and learns in all four seats."""

import argparse

import numpy as np
import torch
from torch import nn

import big2

GAMES = 256
STEPS_PER_UPDATE = 32
POINTS_PER_REWARD = 10
LAMBDA = 0.9


class Network(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU())
        self.actor = nn.Linear(128, big2.NUM_ACTIONS)
        self.critic = nn.Linear(128, 1)

    def forward(self, observations: torch.Tensor, masks: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        hidden = self.body(observations.float())
        logits = self.actor(hidden).masked_fill(~masks, -1e9)
        return logits.log_softmax(dim=1), self.critic(hidden).squeeze(1)


def play(network: Network, games: big2.VectorEnv, turn: big2.Turn) -> tuple[big2.Turn, list[torch.Tensor]]:
    """Step every game, and return the newest turn and what there is to learn from."""
    steps = []
    for _ in range(STEPS_PER_UPDATE):
        # torch.tensor copies, which it must: the next step overwrites the turn's arrays.
        observations, masks, seats = map(torch.tensor, (turn.observation, turn.action_mask, turn.seat))
        log_probabilities, values = network(observations, masks)
        # Inverting the cumulative sum is far quicker than torch.multinomial over 1,695 actions.
        sums = log_probabilities.exp().cumsum(dim=1)
        actions = torch.searchsorted(sums, (1 - torch.rand(GAMES, 1)) * sums[:, -1:]).squeeze(1)
        turn = games.step(actions.numpy())
        scores, done = torch.tensor(turn.rewards) / POINTS_PER_REWARD, torch.tensor(turn.done)
        steps.append((observations, masks, actions, seats, values, scores, done))

    # A move's target comes from the same seat's next turn, or from its score, whoever ended the game.
    rows, later, samples = torch.arange(GAMES), torch.full((GAMES, 4), torch.nan), []
    for observations, masks, actions, seats, values, scores, done in reversed(steps):
        later[done] = scores[done]
        targets = later[rows, seats]  # NaN where that seat has not moved again yet
        later[rows, seats] = torch.where(targets.isnan(), values, values.lerp(targets, LAMBDA))
        useful = ~targets.isnan() & (masks.sum(dim=1) > 1)  # a forced move teaches the actor nothing
        samples.append([part[useful] for part in (observations, masks, actions, targets)])
    return turn, [torch.cat(parts) for parts in zip(*samples, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_500_000, help="moves to learn from")
    parser.add_argument("--deals", type=int, default=1000, help="of each match")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)

    games = big2.VectorEnv(GAMES, seed=1, observation="classic")  # seed 0 has the deals of the matches
    network = Network(games.layout.size)
    optimizer = torch.optim.Adam(network.parameters(), lr=1e-3, fused=True)
    turn = games.reset()
    for _ in range(options.steps // (GAMES * STEPS_PER_UPDATE)):
        with torch.no_grad():
            turn, (observations, masks, actions, targets) = play(network, games, turn)
        for batch in torch.randperm(len(actions)).tensor_split(8):
            log_probabilities, values = network(observations[batch], masks[batch])
            advantages = targets[batch] - values
            chosen = log_probabilities.gather(1, actions[batch, None]).squeeze(1)
            loss = (advantages.square() / 2 - chosen * advantages.detach()).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()

    @torch.no_grad()
    def policy(observations: np.ndarray, masks: np.ndarray) -> torch.Tensor:
        return network(torch.tensor(observations), torch.tensor(masks))[0].argmax(dim=1)

    agent = big2.PolicyAgent(policy, "classic", batched=True)
    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(agent, baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
