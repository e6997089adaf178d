"""The speed of this version beside that of release 1, on one core, in CPU seconds.

Release 1 runs this same file in its own Python, and the two take turns, so that they share the machine's
noise. Release 1's classic network plays all four seats in both.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import torch
from engine_speed import big2_speed

import big2

NETWORK = "champion:release-1"  # which release 1 itself calls `champion`
Measure = Callable[[int], float]  # a speed, from the number of the round


def evaluate_speed(name: str, deals: int, seed: int) -> float:
    """Games a second. Each of a deal's four games is played in full, though all four are the same."""
    agent = big2.load_agent(name, rules="classic")
    start = time.process_time()
    return big2.evaluate(agent, agent, deals=deals, seed=seed).games / (time.process_time() - start)


def play_out_speed(deals: int, seed: int) -> float:
    """Games a second, on the games that `evaluate_speed` plays."""
    agent = big2.load_agent(NETWORK)
    dealt = [big2.Game.from_deal(game.deal) for game in big2.play_games("greedy", deals, seed=seed)]
    games = [game for game in dealt for _ in range(4)]
    start = time.process_time()
    return len(big2.play_out(games, agent)) / (time.process_time() - start)


def vector_env_speed(observation: str, _: int) -> float:
    return big2_speed("classic", observation, num_games=1024, seconds=1.0)


def serve() -> None:
    """Answer each line, which has a function's name and its arguments, with a line that has its result."""
    for name, *arguments in map(json.loads, sys.stdin):
        print(globals()[name](*arguments), flush=True)


def served(server: subprocess.Popen[str], function: Callable[..., float], *arguments: object) -> float:
    print(json.dumps([function.__name__, *arguments]), file=server.stdin, flush=True)
    return float(server.stdout.readline() or sys.exit("release 1's Python has stopped"))


def compare(unit: str, release_1: Measure, cases: dict[str, Measure], rounds: int) -> None:
    """Print the median speeds, and the median and range of each round's ratio. Round 0 only warms up."""
    speeds = [[measure(number) for measure in (release_1, *cases.values())] for number in range(rounds + 1)]
    before, *now = zip(*speeds[1:], strict=True)
    for name, own in zip(cases, now, strict=True):
        ratios = [new / old for new, old in zip(own, before, strict=True)]
        medians = f"{statistics.median(own):>12,.0f} {unit}/s against {statistics.median(before):>10,.0f}"
        gain = f"{statistics.median(ratios):.2f} times ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"{name:<32}{medians}: {gain}", flush=True)


def print_cost_of_bfloat16(games: int) -> None:
    """What a seat scores when it plays in bfloat16 against three copies of itself in float32."""
    agent = big2.load_agent(NETWORK)
    result = big2.evaluate(agent.for_rollouts(), agent, deals=math.ceil(games / 4), seed=1)
    print(f"bfloat16 against float32: {result.score:+.3f} ± {result.ci95:.3f} over {result.games:,} games")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", nargs="?", help="a Python that has release 1 of big2 installed")
    parser.add_argument("--rounds", type=int, default=7, help="default: %(default)s")
    parser.add_argument("--deals", type=int, default=1000, help="in each round (default: %(default)s)")
    parser.add_argument(
        "--strength-games",
        type=int,
        default=200_000,
        help="for the strength of bfloat16, where the CPU has it (default: %(default)s)",
    )
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    torch.set_num_threads(1)
    if options.serve:
        return serve()
    if not options.python:
        parser.error("name the Python of release 1, such as ../release-1/.venv/bin/python")

    from big2.agents.networks.hardware import CPU, has_bfloat16  # here, since release 1 has no such module

    command, pipe = [options.python, __file__, "--serve"], subprocess.PIPE
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as server:
        precision = "bfloat16" if has_bfloat16(CPU) else "float32"
        matches = {
            "evaluate, float32": partial(evaluate_speed, NETWORK, options.deals),
            f"play_out, {precision}": partial(play_out_speed, options.deals),
        }
        compare(
            "games",
            partial(served, server, evaluate_speed, "champion", options.deals),
            matches,
            options.rounds,
        )
        for observation in "classic", "full":
            steps = {f"VectorEnv, {observation} observation": partial(vector_env_speed, observation)}
            compare("steps", partial(served, server, vector_env_speed, observation), steps, options.rounds)
    if has_bfloat16(CPU):
        print_cost_of_bfloat16(options.strength_games)


if __name__ == "__main__":
    main()
