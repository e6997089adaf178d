"""How fast the trainer is with its default settings, and where its time goes. Needs two idle cores."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import torch
from big2.trainer.learning import ppo
from big2.trainer.learning.learner import Learner
from big2.trainer.learning.rollout import play_games
from big2.trainer.learning.schedule import Schedule
from big2.trainer.ranks.group import Ranks
from big2.trainer.ranks.memory import keeping_freed_memory
from big2.trainer.settings import Settings
from big2.trainer.storage.checkpoint import Checkpoint, Progress
from big2.trainer.storage.folder import RunFolder
from runs import BIG2, finish, metrics_of, start, train
from torch.utils.flop_counter import FlopCounterMode

from big2.agents.networks.hardware import CPU, has_bfloat16

Lines = list[dict[str, Any]]
TRAINED = "trained"


def measure(scratch: Path, seconds: float, *runs: str) -> tuple[list[Lines], float]:
    """Train side by side. Returns each run's metrics, and the most memory of any process, in GB.

    Each run starts from one trained agent and hardly changes it, since a weaker agent's games are longer.
    The first third of a run is left out: in it torch compiles its products, and the heap grows.
    """
    folders = [Path(tempfile.mkdtemp(dir=scratch)) for _ in runs]
    trained = os.path.relpath(scratch / TRAINED)  # flags are split at spaces, which a whole path may have
    common = f"--minutes {seconds / 60} --seed 0 --eval-deals 2 --init {trained} --learning-rate 1e-5"
    trainers = [start(folder, f"{common} {flags}") for folder, flags in zip(folders, runs, strict=True)]
    memory = 0
    while all(trainer.poll() is None for trainer in trainers):
        try:
            memory = max(memory, *(p.memory_info().rss for one in trainers for p in [one, *one.children()]))
        except psutil.NoSuchProcess:
            break
        time.sleep(0.25)
    for trainer in trainers:
        finish(trainer)
    return [lines[len(lines) // 3 :] for lines in map(metrics_of, folders)], memory / 1e9


def speed(lines: Lines) -> float:
    return float((lines[-1]["games"] - lines[0]["games"]) / (lines[-1]["seconds"] - lines[0]["seconds"]))


def report_scaling(scratch: Path, seconds: float, rounds: int) -> None:
    """The two cases take turns, so that a busy spell of the machine does not fall on one alone."""
    ratios = []
    for _ in range(rounds):
        (together,), memory = measure(scratch, seconds, "--workers 2")
        apart = sum(map(speed, measure(scratch, seconds, "--workers 1", "--workers 1")[0]))
        ratios.append(speed(together) / apart)
        print(f"two workers: {speed(together):,.0f} games/s, {memory:.2f} GB each; two runs: {apart:,.0f}")
    print(f"two workers reach {statistics.median(ratios):.0%} of two runs of one worker")
    report_overhead(scratch, together)


def report_overhead(scratch: Path, lines: Lines) -> None:
    seconds = (lines[-1]["seconds"] - lines[0]["seconds"]) / (len(lines) - 1)
    phases = {
        name: statistics.fmean(line.get(name, 0) for line in lines[1:])
        for name in lines[-2]
        if "time_" in name
    }
    print("  " + ", ".join(f"{name[5:]} {spent / seconds:.1%}" for name, spent in phases.items()))
    checkpoint = Checkpoint.read(max(scratch.glob("*/checkpoints/*.ckpt")))
    with RunFolder(scratch / "written") as folder:
        folder.begin(Checkpoint(checkpoint.settings, Progress(), checkpoint.tensors))
        began = time.perf_counter()
        for _ in range(20):
            folder.save(checkpoint)
        folder.wait()
        writing = (time.perf_counter() - began) / 20
    size = len(checkpoint.to_bytes()) + (scratch / "written/agent.safetensors").stat().st_size
    total = (phases["time_checks"] + phases["time_checkpoint"] + writing) / seconds
    print(f"  checks and checkpoints, with {writing * 1000:.1f} ms of writing in the background: {total:.1%}")
    print(f"  {size / 1e6:.1f} MB written an update, {size / seconds * 3600 / 1e9:.0f} GB an hour")


def report_arithmetic(precision: str) -> None:
    """Matrix arithmetic per second of the whole update, beside large plain products."""
    settings = Settings(seed=0, precision=precision)
    learner, random = Learner(settings, CPU), np.random.default_rng(0)
    batch = play_games(learner, None, settings, random)

    def update() -> None:
        ppo.update(learner, batch, settings, Schedule(1e-4, 0.1), Ranks(), random)

    with FlopCounterMode(display=False) as counter:
        update()
    left, right = torch.randn(2048, 1024).to(learner.precision), torch.randn(1024, 1024).to(learner.precision)
    updating, multiplying = median_seconds(update, lambda: [left @ right for _ in range(10)])
    ours, plain = counter.get_total_flops() / updating / 1e9, 10 * 2 * 2048 * 1024**2 / multiplying / 1e9
    print(f"{precision}: the update {ours:.0f} GFLOP/s, plain products {plain:.0f}: {ours / plain:.0%}")


def median_seconds(*actions: Callable[[], object]) -> list[float]:
    """The actions take turns."""
    rounds = [[timeit.timeit(action, number=1) for action in actions] for _ in range(11)]
    return [statistics.median(spent) for spent in zip(*rounds, strict=True)]


@keeping_freed_memory()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="of each run (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=3, help="default: %(default)s")
    options = parser.parse_args()
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory(dir=".") as name:  # on the disk that runs go to
        scratch = Path(name)
        train(scratch / TRAINED, "--games 30000 --seed 0 --eval-deals 2")
        report_scaling(scratch, options.seconds, options.rounds)
        for flags in ("--precision float32", f"--games-per-update {10 * Settings().games_per_update}"):
            (lines,), memory = measure(scratch, 2 * options.seconds, f"--workers 2 {flags}")
            print(f"{flags}: {speed(lines):,.0f} games/s, {memory:.2f} GB a worker")
    if has_bfloat16(CPU):  # emulated, it would take many minutes
        report_arithmetic("bfloat16")
    report_arithmetic("float32")
    (helping,) = median_seconds(lambda: subprocess.run([*BIG2, "--help"], check=True, capture_output=True))
    print(f"big2 --help: {helping:.2f} s")


if __name__ == "__main__":
    main()
