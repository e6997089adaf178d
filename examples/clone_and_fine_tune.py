"""Clone the champion from a dataset of its games, then fine-tune the clone by self-play with `big2.train`."""

import argparse
import math
from pathlib import Path

import torch
from torch.nn import functional

import big2

BATCH = 256
EPOCHS = 2
POINTS_PER_REWARD = 10
LEARNING_RATE = 4e-3


def clone(data: Path) -> big2.Network:
    """The logits learn the moves that were made, and the values learn the scores that followed."""
    dataset = big2.load_dataset(data)
    network = big2.Network(observation=dataset.observation, state_width=96, move_width=64)
    optimizer = torch.optim.Adam(network.parameters(), lr=LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, EPOCHS * math.ceil(len(dataset) / BATCH))
    for epoch in range(EPOCHS):
        for batch in dataset.batches(BATCH, seed=epoch):
            logits, values = network(batch.inputs)
            loss = functional.cross_entropy(
                batch.inputs.padded(logits), batch.made - batch.inputs.starts[:-1]
            )
            loss += functional.mse_loss(values[batch.made], batch.returns / POINTS_PER_REWARD)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000, help="games of the champion to clone")
    parser.add_argument("--tuning-games", type=int, default=50_000, help="games of self-play afterwards")
    parser.add_argument("--deals", type=int, default=1000, help="duplicate deals in each evaluation")
    parser.add_argument("--out", type=Path, default="runs/clone", help="a new folder for the data and agents")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)

    # Not seed 0, which has the deals of the evaluations below.
    big2.export_games(big2.play_games("champion", options.games, seed=1), options.out / "data")
    cloned, note = options.out / "cloned.safetensors", f"cloned from {options.games:,} games of the champion"
    big2.save_agent(clone(options.out / "data"), cloned, note=note, points_per_reward=POINTS_PER_REWARD)
    print(f"the clone against heuristic: {big2.evaluate(cloned, 'heuristic', deals=options.deals)}")

    run = big2.train(options.out / "tuned", init=cloned, games=options.tuning_games, workers=1, seed=1)
    for baseline in ("random", "greedy", "heuristic"):
        print(f"against {baseline}: {big2.evaluate(run.agent, baseline, deals=options.deals)}")


if __name__ == "__main__":
    main()
