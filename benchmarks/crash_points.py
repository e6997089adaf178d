"""Kill a tiny run, cut its power and fill its disk at every file-system call, and check every resume."""

import argparse
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.crash_points import CrashPoints

ORDERS = {
    "checkpoints written as late as can be": {"late_writer": True},
    "every second checkpoint, written at once": {"late_writer": False, "checkpoint_every": 2},
}


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    faults: Counter[str] = Counter()
    calls = resumes = failures = 0
    for name, options in ORDERS.items():
        with tempfile.TemporaryDirectory() as scratch:
            points = CrashPoints(scratch, **options)
            print(f"{name}: {points.calls} crash points", flush=True)
            for case in points.cases:
                faults[case.fault] += 1
                try:
                    points.check(case)
                except AssertionError as error:
                    failures += 1
                    print(f"FAILED: {error}", flush=True)
        calls, resumes = calls + points.calls, resumes + points.resumes
    for fault, count in faults.items():
        print(f"{count:6,}  {fault}")
    print(f"{faults.total():,} cases at {calls} points, {resumes:,} distinct resumes, {failures} failures")
    print(f"{time.process_time():.0f} CPU-seconds")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
