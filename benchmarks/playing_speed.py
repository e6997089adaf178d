"""How fast a classic network plays and searches, in CPU seconds, alone or beside another release.

The other release runs this same file in its own Python, and the two take turns, so that they share the
machine's noise. To hold our kernels to AVX2, set NUMBA_CPU_NAME=haswell and NUMBA_CPU_FEATURES=+avx2,+fma.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

from engine_speed import big2_speed

import big2

Measure = Callable[[str, int], float]  # from an agent's name and a seed


def per_second(work: Callable[[], int]) -> float:
    """`work` returns how many things it did."""
    start = time.process_time()
    return work() / (time.process_time() - start)


def play_out(name: str, seed: int) -> float:
    agent, games = big2.load_agent(name), [big2.Game(4000 * seed + deal) for deal in range(4000)]
    return per_second(lambda: len(big2.play_out(games, agent)))


def evaluate(name: str, seed: int) -> float:
    agent = big2.load_agent(name)
    return per_second(lambda: big2.evaluate(agent, agent, deals=500, seed=seed).games)


def search(name: str, seed: int) -> float:
    """One move at a time, as at the table, and only where there is a choice."""
    agent, games = big2.load_agent(f"search:{name}", seed=0), big2.play_games(name, 3, seed=seed)
    views = [view for game in games for view in big2.Record.from_game(game).views(0)[:-1]]
    return per_second(lambda: len([agent.choose(view) for view in views if len(view.legal_moves()) > 1]))


def vector_env(_name: str, _seed: int) -> float:
    return big2_speed("classic", "classic", num_games=1024, seconds=0.5)


UNITS = {play_out: "games", evaluate: "games", search: "moves", vector_env: "steps"}


def serve() -> None:
    """Answer each line, which has a function's name and its arguments, with a line that has its result."""
    for function, *arguments in map(json.loads, sys.stdin):
        print(globals()[function](*arguments), flush=True)


def served(server: subprocess.Popen[str], measure: Measure, name: str, seed: int) -> float:
    print(json.dumps([measure.__name__, name, seed]), file=server.stdin, flush=True)
    return float(server.stdout.readline() or sys.exit("the other Python has stopped"))


def report(measure: Measure, name: str, rounds: int, server: subprocess.Popen[str] | None) -> None:
    """The median speed, and the median and range of each round's ratio. Round 0 only warms up."""
    _, *pairs = [
        (measure(name, seed), served(server, measure, name, seed) if server else 1)
        for seed in range(rounds + 1)
    ]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    ratios = sorted(new / old for new, old in pairs)
    beside = (
        f" against {theirs:,.1f}: {statistics.median(ratios):.2f} times ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    )
    print(f"{measure.__name__}: {ours:,.1f} {UNITS[measure]} a second{beside if server else ''}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--agent", default="champion", help="an agent file for both; by default each has its own champion"
    )
    parser.add_argument("--beside", metavar="PYTHON", help="a Python that has big2 0.2 or later installed")
    parser.add_argument("--rounds", type=int, default=5, help="default: %(default)s")
    parser.add_argument(
        "--deals", type=int, default=50_000, help="for the strength of play_out (default: %(default)s)"
    )
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        return serve()
    command, pipe = [options.beside, __file__, "--serve"], subprocess.PIPE
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    server = options.beside and subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)
    for measure in UNITS:
        report(measure, options.agent, options.rounds, server)
    if server:
        server.communicate()
    if options.deals:
        agent = big2.load_agent(options.agent)
        result = big2.evaluate(agent.for_rollouts(), agent, deals=options.deals, seed=1)
        print(
            f"integers against float32: {result.score:+.3f} ± {result.ci95:.3f} over {result.games:,} games"
        )


if __name__ == "__main__":
    main()
