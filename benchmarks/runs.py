"""Starting `big2 train` as a user would, and reading what it measured."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import psutil

BIG2 = [sys.executable, "-m", "big2"]


def start(run: Path, flags: str, python: str = sys.executable) -> psutil.Popen:
    return psutil.Popen(
        [python, "-P", "-m", "big2", "train", "--run-dir", str(run), *flags.split()],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )


def finish(trainer: psutil.Popen) -> None:
    errors = trainer.communicate()[1]
    if trainer.returncode:
        sys.exit(errors.decode())


def train(run: Path, flags: str) -> list[dict[str, Any]]:
    finish(start(run, flags))
    return metrics_of(run)


def metrics_of(run: Path) -> list[dict[str, Any]]:
    path = run / "metrics.jsonl"
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    return [json.loads(line) for line in lines if line.endswith("\n")]
