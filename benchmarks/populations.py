"""How fast one worker trains against pools of our networks, in games for each second of CPU time."""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

import big2
from big2.agents.champion import RELEASE_2, champion_file


def speed(scratch: Path, opponents: list[Path], updates: int) -> float:
    """The learner starts as its opponents are, and hardly changes. The time to load their files counts."""
    marks = []
    big2.train(
        tempfile.mkdtemp(dir=scratch),
        on_update=lambda metrics: marks.append((metrics["games"], time.process_time())),
        opponents=opponents,
        games=1024 * (updates + 1),
        games_per_update=1024,
        init="champion:release-2",
        learning_rate=1e-5,
        workers=1,
        seed=0,
        eval_deals=2,
        quiet=True,
    )
    return float((marks[-1][0] - marks[0][0]) / (marks[-1][1] - marks[0][1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=30, help="of each run (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=2, help="default: %(default)s")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name, "pool")).mkdir()
        original = champion_file(big2.Rules(), RELEASE_2)
        files = [Path(shutil.copy(original, folder / f"{n}.safetensors")) for n in range(100)]
        for _ in range(options.rounds):
            two, hundred = (speed(Path(name), pool, options.updates) for pool in (files[:2], [folder]))
            print(f"a pool of 2: {two:,.0f}; of 100: {hundred:,.0f}, or {hundred / two:.2f} times that")


if __name__ == "__main__":
    main()
