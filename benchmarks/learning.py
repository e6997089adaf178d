"""The strength that default runs reach in a given time, against three 2018 agents. Needs idle cores."""

import argparse
import contextlib
import statistics
import tempfile
import time
from pathlib import Path

import psutil
from runs import finish, metrics_of, start

import big2


def train_and_watch(run: Path, flags: str) -> list[float]:
    """Returns the memory of the largest worker, in GB, once a second from the first update on."""
    trainer, memory = start(run, flags), []
    while trainer.poll() is None:
        time.sleep(1)
        with contextlib.suppress(psutil.NoSuchProcess):
            if (run / "best.safetensors").exists():
                memory.append(max(one.memory_info().rss for one in [trainer, *trainer.children()]) / 1e9)
    finish(trainer)
    return memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", help="the path of the 2018 weights")
    parser.add_argument("--minutes", type=float, default=10, help="default: %(default)s")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], help="a run for each (default: 0)")
    parser.add_argument("--deals", type=int, default=25_000, help="default: %(default)s")
    parser.add_argument("--keep", type=Path, help="a folder to keep the runs in")
    options = parser.parse_args()
    scores = []
    with tempfile.TemporaryDirectory() as scratch:
        for seed in options.seeds:
            run = (options.keep or Path(scratch)) / f"{options.minutes:g}-minutes-seed-{seed}"
            memory = train_and_watch(run, f"--minutes {options.minutes} --seed {seed}")
            lines, half = metrics_of(run), len(memory) // 2
            result = big2.evaluate(run, f"2018:{options.weights}", deals=options.deals, seed=1000 + seed)
            scores.append(result.score)
            print(f"seed {seed}: {result}")
            print(
                f"  {lines[-1]['games']:,} games in {lines[-1]['seconds']:.0f} s, "
                f"{sum(line['rolled_back'] for line in lines)} of {len(lines):,} updates undone, "
                f"largest KL {max(line.get('kl', 0) for line in lines):.3f}; a worker's peak memory "
                f"{max(memory[:half], default=0):.2f} GB in the first half, "
                f"{max(memory[half:], default=0):.2f} in the second",
                flush=True,
            )
    print(f"median score after {options.minutes:g} minutes: {statistics.median(scores):+.2f}")


if __name__ == "__main__":
    main()
