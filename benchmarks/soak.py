"""A long run of a small network must undo nothing, and a run killed again and again must lose nothing."""

import argparse
import contextlib
import random
import sys
import tempfile
import time
from pathlib import Path

import psutil
from big2.trainer.storage.checkpoint import Checkpoint
from runs import metrics_of, start, train

SMALL = "--seed 0 --state-width 32 --state-layers 1 --move-width 32 --move-layers 1"
SMALL += " --precision float32 --eval-deals 100"


def soak(run: Path, steps: int) -> bool:
    # A game has some 25 decisions, so it gives most of a step.
    flags = f"{SMALL} --workers 1 --games-per-update 64 --minibatch-size 32 --learning-rate 0.002"
    flags += " --learn-share 1"
    lines = train(run, f"{flags} --games {steps * 14 // 10} --checkpoint-every 100 --eval-every 500")
    taken = int(newest(run).tensors["optimizer/head.bias/step"])
    undone = sum(line["rolled_back"] for line in lines)
    first, last = (f"{line['score']:+.1f} ± {line['score_ci95']:.1f}" for line in (lines[0], lines[-1]))
    print(
        f"{taken:,} optimizer steps in {len(lines):,} updates, {undone} rolled back; score {first} to {last}"
    )
    return taken >= steps and not undone


def kill_repeatedly(run: Path, kills: int) -> bool:
    """Kill the launcher, one worker or all of them, each at a random moment."""
    flags, chance, most_lost = (
        f"{SMALL} --workers 2 --games-per-update 16 --games {10**9}",
        random.Random(0),
        0,
    )
    for _ in range(kills):
        reached, trainer = len(metrics_of(run)), start(run, flags)
        while len(metrics_of(run)) <= reached:
            if trainer.poll() is not None:
                sys.exit(trainer.communicate()[1].decode())
            time.sleep(0.05)
        time.sleep(chance.uniform(0, 0.5))
        workers = trainer.children()
        for victim in chance.choice([[trainer], [chance.choice(workers)], [trainer, *workers]]):
            with contextlib.suppress(psutil.NoSuchProcess):
                victim.kill()
        trainer.communicate(timeout=60)  # ends only when every process that shares its stderr has
        updates = [line["update"] for line in metrics_of(run)]
        if updates != list(range(1, len(updates) + 1)):
            sys.exit("the metrics have a gap or a repeat")
        most_lost = max(most_lost, len(updates) - newest(run).progress.update)
    print(
        f"{kills} kills over {len(updates):,} updates; finished updates lost by one kill: at most {most_lost}"
    )
    return most_lost <= 1


def newest(run: Path) -> Checkpoint:
    return Checkpoint.read(max(run.glob("checkpoints/*.ckpt")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100_000, help="default: %(default)s")
    parser.add_argument("--kills", type=int, default=30, help="default: %(default)s")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sound = not options.steps or soak(Path(scratch, "long"), options.steps)
        sound &= not options.kills or kill_repeatedly(Path(scratch, "killed"), options.kills)
    sys.exit(0 if sound else "The soak failed.")


if __name__ == "__main__":
    main()
