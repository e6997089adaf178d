"""The strength that default runs reach in a given time. Needs idle cores.

Each run is scored against the 2018 agent and champion:release-1, and on request against a run of another
release, which is trained right after it.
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
    parser.add_argument(
        "--beside", metavar="PYTHON", help="a Python that has another release of big2 installed"
    )
    parser.add_argument("--its-minutes", type=float, help="the other release's budget (default: twice ours)")
    parser.add_argument("--minutes", type=float, default=2, help="default: %(default)s")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2], help="default: %(default)s")
    parser.add_argument("--deals", type=int, default=10_000, help="default: %(default)s")
    parser.add_argument("--keep", type=Path, help="a folder to keep the runs in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in options.seeds:
            folder, yardsticks = (
                options.keep or Path(scratch),
                [f"2018:{options.weights}", "champion:release-1"],
            )
            run = folder / f"{options.minutes:g}-minutes-seed-{seed}"
            train(run, options.minutes, seed)
            pairs: list[tuple[Path, Path | str]] = [(run, yardstick) for yardstick in yardsticks]
            if options.beside:
                minutes = options.its_minutes or 2 * options.minutes
                other = folder / f"other-{minutes:g}-minutes-seed-{seed}"
                train(other, minutes, seed, options.beside)
                pairs += [(run, other), (other, yardsticks[0])]
            for agent, against in pairs:
                result = big2.evaluate(agent, against, deals=options.deals, seed=1000 + seed)
                print(f"  {agent.name} against {Path(against).name}: {result}", flush=True)


if __name__ == "__main__":
    main()
