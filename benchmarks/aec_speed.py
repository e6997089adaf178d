"""Steps per second of `big2.env()` and of PettingZoo's `texas_holdem`, in the same loop of random play.

Needs the `benchmarks` extra. The target is three times the speed of `texas_holdem`.
"""

import argparse
import random
import statistics
import time
from typing import Any

from pettingzoo.classic.rlcard_envs import texas_holdem

import big2


def steps_per_second(env: Any, seconds: float) -> float:
    """Moves made, on one core. The deals and the empty steps that end a game take time but do not count."""
    choose = random.Random(0).choice
    steps, start = 0, time.process_time()
    while (elapsed := time.process_time() - start) < seconds:
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(int(choose((observation["action_mask"] != 0).nonzero()[0])))
                steps += 1
    return steps / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=1.0, help="of each round (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=5, help="default: %(default)s")
    options = parser.parse_args()
    envs = {
        "texas_holdem": texas_holdem.env(),
        "texas_holdem, unwrapped": texas_holdem.raw_env(),
        "big2, full": big2.env(),
        "big2, classic": big2.env(observation="classic"),
    }
    for env in envs.values():
        env.reset(seed=1)
        steps_per_second(env, 0.01)  # loads the kernels
    # Taking turns, so that a busy spell of the machine slows all alike.
    rounds = [
        [steps_per_second(env, options.seconds) for env in envs.values()] for _ in range(options.rounds)
    ]
    speeds = [statistics.median(column) for column in zip(*rounds, strict=True)]
    for name, speed in zip(envs, speeds, strict=True):
        print(f"{name:<26}{speed:>9,.0f} steps/s{speed / speeds[0]:>7.1f} times texas_holdem")


if __name__ == "__main__":
    main()
