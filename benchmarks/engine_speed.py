"""Steps per second of `VectorEnv` and of OpenSpiel's `dou_dizhu`, in random play on one core.

Needs the `benchmarks` extra.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import big2
from big2.rules import PRESETS

_WARM_UP_STEPS = 200  # compiles the kernels, and spreads the games over all their stages


def big2_speed(rules: str, observation: str, num_games: int, seconds: float) -> float:
    """Each step samples an action, checks and makes it, deals if need be, and writes observation and mask."""
    games = big2.VectorEnv(num_games, seed=1, rules=rules, observation=observation)
    games.reset()
    for _ in range(_WARM_UP_STEPS):
        games.step(games.sample_actions())
    steps, start = 0, time.process_time()
    while (elapsed := time.process_time() - start) < seconds:
        games.step(games.sample_actions())
        steps += num_games
    return steps / elapsed


def dou_dizhu_speed(in_place: bool, seconds: float) -> float:
    """The time that dealing takes is not counted.

    The legal actions are marked in one NumPy array that is used again, since OpenSpiel's own
    `legal_actions_mask()`, a Python list of 26,057 numbers, is far slower.
    """
    import pyspiel  # here, since playing_speed.py imports this file, and does not need it
    from open_spiel.python.observation import make_observation

    game = pyspiel.load_game("dou_dizhu")
    observation, mask = make_observation(game), np.zeros(game.num_distinct_actions(), np.bool_)
    choose = random.Random(0).choice
    steps, elapsed = 0, 0.0
    while elapsed < seconds:
        state = game.new_initial_state()
        while state.is_chance_node():
            state.apply_action(choose(state.legal_actions()))
        start = time.process_time()
        while not state.is_terminal():
            if in_place:
                observation.set_from(state, state.current_player())
            else:
                state.observation_tensor()
            legal = state.legal_actions()
            mask.fill(False)
            mask[legal] = True
            state.apply_action(choose(legal))
            steps += 1
        elapsed += time.process_time() - start
    return steps / elapsed


def compare(title: str, cases: dict[str, Callable[[float], float]], seconds: float, rounds: int) -> None:
    """Print each case's median speed, also as a multiple of the first. Cases take turns, to share noise."""
    speeds = zip(*([measure(seconds) for measure in cases.values()] for _ in range(rounds)), strict=True)
    medians = [statistics.median(case) for case in speeds]
    print(title)
    for name, median in zip(cases, medians, strict=True):
        print(f"  {name:<44}{median:>12,.0f} steps/s {median / medians[0]:>8.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=1.0, help="of each round (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=7, help="default: %(default)s")
    parser.add_argument("--games", type=int, default=1024, help="stepped at once (default: %(default)s)")
    options = parser.parse_args()
    libraries = {
        "dou_dizhu, observation_tensor()": partial(dou_dizhu_speed, False),
        "dou_dizhu, observation written in place": partial(dou_dizhu_speed, True),
        "VectorEnv, classic observation": partial(big2_speed, "classic", "classic", options.games),
    }
    compare("Against OpenSpiel", libraries, options.seconds, options.rounds)
    presets = {name: partial(big2_speed, name, "full", options.games) for name in PRESETS}
    compare("The presets, with the full observation", presets, options.seconds, options.rounds)


if __name__ == "__main__":
    main()
