"""Self-play on `VectorEnv` in plain torch: one actor-critic network plays and learns in every seat."""

import argparse

import torch

import big2

GAMES = 256
MAX_MOVES = 32
STEPS_PER_UPDATE = 32
MINIBATCHES = 8
POINTS_PER_REWARD = 10
LAMBDA = 0.7
ENTROPY_WEIGHT = 0.05
LEARNING_RATE = 5e-3


def play(
    scorer: big2.MoveScorer, games: big2.VectorEnv, turn: big2.Turn
) -> tuple[big2.Turn, list[torch.Tensor]]:
    """Step every game for a while, and return the newest turn and the rollout to learn from."""
    steps = []
    for _ in range(STEPS_PER_UPDATE):
        # torch.tensor copies, which it must: the next step overwrites the turn's arrays.
        observations, masks, seats = map(torch.tensor, (turn.observation, turn.action_mask, turn.seat))
        moves = torch.from_numpy(games.moves().padded(MAX_MOVES))
        logits, values = scorer(observations, moves, masks)
        actions = torch.distributions.Categorical(logits=logits).sample()
        turn = games.step(actions.numpy())
        scores, done = torch.tensor(turn.rewards) / POINTS_PER_REWARD, torch.tensor(turn.done)
        steps.append(((observations, moves, masks, actions), seats, values, scores, done))

    # A move's return comes from the same seat's next turn, or from its score, whoever ended the game.
    rows, later, samples = torch.arange(GAMES), torch.full(turn.rewards.shape, torch.nan), []
    for decision, seats, values, scores, done in reversed(steps):
        later[done] = scores[done]
        returns = later[rows, seats]
        known = ~returns.isnan()  # elsewhere that seat has not moved again yet
        later[rows, seats] = torch.where(known, values.lerp(returns, LAMBDA), values)
        samples.append([part[known] for part in (*decision, returns, returns - values)])
    return turn, [torch.cat(parts) for parts in zip(*samples, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=600_000, help="decisions to learn from")
    parser.add_argument("--deals", type=int, default=1000, help="duplicate deals in each match")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)

    # Not seed 0, which has the deals of the matches below.
    games = big2.VectorEnv(
        GAMES, seed=1, observation="compact", actions="moves", max_moves=MAX_MOVES, skip_forced=True
    )
    scorer = big2.MoveScorer("compact")
    optimizer = torch.optim.Adam(scorer.parameters(), lr=LEARNING_RATE)
    updates = options.steps // (GAMES * STEPS_PER_UPDATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, updates)
    turn = games.reset()
    for _ in range(updates):
        with torch.no_grad():
            turn, (observations, moves, masks, actions, returns, advantages) = play(scorer, games, turn)
        advantages /= advantages.std() + 1e-8
        for batch in torch.randperm(len(actions)).tensor_split(MINIBATCHES):
            logits, values = scorer(observations[batch], moves[batch], masks[batch])
            policy = torch.distributions.Categorical(logits=logits)
            gain = policy.log_prob(actions[batch]) * advantages[batch] + ENTROPY_WEIGHT * policy.entropy()
            loss = ((values - returns[batch]).square() - gain).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        schedule.step()

    agent = scorer.as_agent(MAX_MOVES)
    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(agent, baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
