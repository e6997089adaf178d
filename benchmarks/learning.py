"""The strength that default runs reach in a given time. Needs idle cores.

Each run is scored against the 2018 agent, and against a run of release 1 that had twice the time.
"""

import argparse
import contextlib
import sys
import tempfile
import time
from pathlib import Path

import psutil
from runs import finish, metrics_of, start

import big2


def train(run: Path, minutes: float, seed: int, python: str = sys.executable) -> None:
    """Train with the default settings, and report the games and the largest worker's memory."""
    trainer, memory = start(run, f"--minutes {minutes} --seed {seed}", python), [0]
    while trainer.poll() is None:
        time.sleep(1)
        with contextlib.suppress(psutil.NoSuchProcess):
            if (run / "best.safetensors").exists():  # from the first update on
                memory.append(max(one.memory_info().rss for one in [trainer, *trainer.children()]))
    finish(trainer)
    lines = metrics_of(run)
    print(
        f"{run.name}: {lines[-1]['games']:,} games in {lines[-1]['seconds']:.0f} s, "
        f"{sum(line['rolled_back'] for line in lines)} of {len(lines):,} updates rolled back, "
        f"largest KL {max(line.get('kl', 0) for line in lines):.3f}, "
        f"a worker's peak memory {max(memory) / 1e9:.2f} GB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", help="the path of the 2018 weights")
    parser.add_argument("--release-1", metavar="PYTHON", help="a Python that has release 1 of big2 installed")
    parser.add_argument("--minutes", type=float, default=2.5, help="default: %(default)s")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], help="a run for each (default: 0)")
    parser.add_argument("--deals", type=int, default=10_000, help="default: %(default)s")
    parser.add_argument("--keep", type=Path, help="a folder to keep the runs in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in options.seeds:
            folder, opponents = options.keep or Path(scratch), {"2018": f"2018:{options.weights}"}
            run = folder / f"{options.minutes:g}-minutes-seed-{seed}"
            train(run, options.minutes, seed)
            if options.release_1:
                opponents["release 1"] = folder / f"release-1-{2 * options.minutes:g}-minutes-seed-{seed}"
                train(opponents["release 1"], 2 * options.minutes, seed, options.release_1)
            for title, opponent in opponents.items():
                result = big2.evaluate(run, opponent, deals=options.deals, seed=1000 + seed)
                print(f"  against {title}: {result}", flush=True)


if __name__ == "__main__":
    main()
