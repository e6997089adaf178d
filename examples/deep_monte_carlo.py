"""Deep Monte Carlo by self-play, as in DouZero: regress each move's value on its game's final score."""

import argparse
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

import big2

GAMES = 512
DECISIONS_PER_UPDATE = 8192
MINIBATCHES = 16
POINTS_PER_REWARD = 10
EXPLORATION = 0.02  # the share of moves that are made at random
LEARNING_RATE = 2e-3
LOGITS_PER_REWARD = 40


def finished_decisions(network: big2.Network, games: big2.VectorEnv) -> Iterator[list[Tensor]]:
    """Play for ever. After each step, yield the states, moves and rewards of the games that it ended."""
    turn, rows = games.reset(), torch.arange(GAMES)
    waiting: list[Tensor] = []  # the game, seat, state and move of each decision that has no score yet
    while True:
        inputs = games.inputs(network)
        with torch.no_grad():
            actions = inputs.padded(network(inputs)[1]).argmax(dim=1).numpy()
        actions = np.where(torch.rand(GAMES) < EXPLORATION, games.sample_actions(), actions)
        made = inputs.moves[inputs.starts[:-1] + torch.from_numpy(actions)]
        new = [rows, torch.tensor(turn.seat), inputs.states, made]
        waiting = [torch.cat(parts) for parts in zip(waiting, new, strict=True)] if waiting else new
        turn = games.step(actions)
        ended = torch.tensor(turn.done)[waiting[0]]
        game, seat, states, moves = (part[ended] for part in waiting)
        waiting = [part[~ended] for part in waiting]
        yield [states, moves, torch.tensor(turn.rewards)[game, seat] / POINTS_PER_REWARD]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=3_000_000, help="decisions to learn from")
    parser.add_argument("--deals", type=int, default=1000, help="duplicate deals in each evaluation")
    parser.add_argument("--out", default="dmc.safetensors", help="the agent file to write")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)

    # Not seed 0, which has the deals of the evaluations below.
    games = big2.VectorEnv(GAMES, seed=1, observation="compact", actions="moves", skip_forced=True)
    network = big2.Network(state_width=64, state_layers=1, move_width=64, move_layers=2)
    optimizer = torch.optim.Adam(network.parameters(), lr=LEARNING_RATE)
    updates = max(1, options.steps // DECISIONS_PER_UPDATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, updates)
    supply = finished_decisions(network, games)
    for _ in range(updates):
        fresh = []
        while sum(len(rewards) for *_, rewards in fresh) < DECISIONS_PER_UPDATE:
            fresh.append(next(supply))
        states, moves, rewards = map(torch.cat, zip(*fresh, strict=True))
        for batch in torch.randperm(len(rewards)).tensor_split(MINIBATCHES):
            starts = torch.arange(len(batch) + 1)  # each decision is shown only the move that was made
            _, values = network(big2.Inputs(states[batch], moves[batch], starts[:-1], starts))
            optimizer.zero_grad()
            (values - rewards[batch]).square().mean().backward()
            optimizer.step()
        schedule.step()

    with torch.no_grad():  # an agent plays by its first output, the logit, so make that follow the value
        for weight in (network.head.weight, network.head.bias):
            weight[0] = LOGITS_PER_REWARD * weight[1]
    note = f"Deep Monte Carlo by self-play, on about {options.steps:,} decisions"
    big2.save_agent(
        network, options.out, note=note, points_per_reward=POINTS_PER_REWARD, sure_win_bonus=False
    )
    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(options.out, baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
