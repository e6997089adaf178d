"""The CPU time, peak memory and disk space of `big2 export`, for self-play of a few sizes."""

import argparse
import contextlib
import json
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
from runs import BIG2


def measure(agent: str, games: int) -> None:
    """The time includes starting Python and loading the agent. Memory is read twenty times a second."""
    with tempfile.TemporaryDirectory() as name:
        command = [*BIG2, "export", "--out", name, "--agents", agent, "--games", str(games), "--seed", "1"]
        export, seconds, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0.0, 0
        while export.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                seconds, peak = sum(export.cpu_times()[:2]), max(peak, export.memory_info().rss)
            time.sleep(0.05)
        if export.returncode:
            raise SystemExit(export.returncode)
        decisions = json.loads(Path(name, "dataset.json").read_text(encoding="utf-8"))["decisions"]
        size = sum(file.stat().st_size for file in Path(name).iterdir())
    print(
        f"{games:>8,} games {decisions:>10,} decisions {seconds:>6.1f} CPU s "
        f"{peak / 1e6:>6,.0f} MB of memory {size / 1e6:>7,.0f} MB on disk",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="champion:release-1", help="default: %(default)s")
    parser.add_argument("--games", type=int, nargs="+", default=[8_500, 42_000], help="default: %(default)s")
    options = parser.parse_args()
    for games in options.games:
        measure(options.agent, games)


if __name__ == "__main__":
    main()
