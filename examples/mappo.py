"""MAPPO by self-play: all seats share one actor, and a centralised critic sees every hand."""

import argparse

import torch
from torch import Tensor, nn

import big2
from big2.observations import COMPACT, MOVES

GAMES = 512
STEPS_PER_UPDATE = 24
EPOCHS = 2
POINTS_PER_REWARD = 10
LAMBDA, CLIP, ENTROPY_WEIGHT, LEARNING_RATE = 0.6, 0.2, 0.15, 3e-3
STATE_HIGH, MOVE_HIGH = torch.tensor(COMPACT.high), torch.tensor(MOVES.high)


def critic_inputs(games: big2.VectorEnv, inputs: big2.Inputs, seats: Tensor) -> Tensor:
    """What the seat sees, its mean legal move, and from the global state the ranks that the others hold."""
    state, layout = torch.from_numpy(games.state()), games.state_layout
    hands = torch.stack([state[:, layout.columns("seats.hand", f"seat {seat}")] for seat in range(4)], dim=1)
    opponents = hands[torch.arange(GAMES)[:, None], (seats[:, None] + torch.arange(1, 4)) % 4]
    moves = torch.zeros(GAMES, MOVES.size).index_add(0, inputs.owners, inputs.moves / MOVE_HIGH)
    moves /= inputs.starts.diff()[:, None]
    return torch.cat([inputs.states / STATE_HIGH, moves, opponents.view(GAMES, -1, 4).sum(dim=2) / 2], dim=1)


@torch.no_grad()
def play(actor: big2.Network, critic: nn.Module, games: big2.VectorEnv, turn: big2.Turn) -> list[tuple]:
    """Step every game for a while. Each step makes one minibatch. `turn` shows each new turn in place."""
    steps = []
    for _ in range(STEPS_PER_UPDATE):
        inputs, seats = games.inputs(actor), torch.tensor(turn.seat)
        seen = critic_inputs(games, inputs, seats)
        policy = torch.distributions.Categorical(logits=inputs.padded(actor(inputs)[0]))
        actions = policy.sample()
        turn = games.step(actions.numpy())
        scores, done = torch.tensor(turn.rewards) / POINTS_PER_REWARD, torch.tensor(turn.done)
        steps.append(
            ((inputs, seen, actions, policy.log_prob(actions)), seats, critic(seen)[:, 0], scores, done)
        )

    # A move's return comes from the same seat's next turn, or from its score, whoever ended the game.
    rows, later, minibatches = torch.arange(GAMES), torch.full(turn.rewards.shape, torch.nan), []
    for decisions, seats, values, scores, done in reversed(steps):
        later[done] = scores[done]
        returns = later[rows, seats]
        known = ~returns.isnan()  # elsewhere that seat has not moved again yet
        later[rows, seats] = torch.where(known, values.lerp(returns, LAMBDA), values)
        if known.sum() > GAMES // 2:
            minibatches.append((*decisions, known, returns[known], (returns - values)[known]))
    return minibatches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=800_000, help="decisions to learn from")
    parser.add_argument("--deals", type=int, default=1000, help="duplicate deals in each evaluation")
    parser.add_argument("--out", default="mappo.safetensors", help="the agent file to write")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)

    # Not seed 0, which has the deals of the evaluations below.
    games = big2.VectorEnv(GAMES, seed=1, observation="compact", actions="moves", skip_forced=True)
    actor = big2.Network(state_width=64, state_layers=1, move_width=64, move_layers=2)
    critic = nn.Sequential(nn.Linear(COMPACT.size + MOVES.size + 3 * 13, 128), nn.SiLU(), nn.Linear(128, 1))
    optimizer = torch.optim.Adam([*actor.parameters(), *critic.parameters()], lr=LEARNING_RATE)
    updates = max(1, options.steps // (GAMES * STEPS_PER_UPDATE))
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, updates)
    turn = games.reset()
    for _ in range(updates):
        for inputs, seen, actions, old, known, returns, advantages in EPOCHS * play(
            actor, critic, games, turn
        ):
            logits, move_values = actor(inputs)
            policy = torch.distributions.Categorical(logits=inputs.padded(logits))
            ratio, scaled = (policy.log_prob(actions) - old)[known].exp(), advantages / advantages.std()
            gain = torch.minimum(ratio * scaled, ratio.clamp(1 - CLIP, 1 + CLIP) * scaled)
            # The actor's own values play no part in MAPPO. The coach needs them, as it has no critic.
            values = torch.stack([critic(seen)[:, 0], move_values[inputs.starts[:-1] + actions]])[:, known]
            loss = (values - returns).square().mean() - gain.mean() - ENTROPY_WEIGHT * policy.entropy().mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        schedule.step()

    note = f"MAPPO by self-play, on about {options.steps:,} decisions"
    big2.save_agent(actor, options.out, note=note, points_per_reward=POINTS_PER_REWARD, sure_win_bonus=False)
    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(options.out, baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
