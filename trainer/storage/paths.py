"""The names in a run folder."""

import itertools
import time
from pathlib import Path

CONFIG = "config.toml"
RULES = "run-rules.toml"  # for --rules in other commands; a resume never reads it
METRICS = "metrics.jsonl"
BEST_AGENT = "best.safetensors"
CHECKPOINTS = "checkpoints"
INCIDENTS = "incidents"
EVENTS = "tensorboard"


def claim_new_folder() -> Path:
    """Make a folder under runs/ that no other trainer has, even one started in the same second."""
    stamp = time.strftime("%Y%m%d-%H%M%S")
    Path("runs").mkdir(exist_ok=True)
    for attempt in itertools.count(1):
        path = Path("runs", stamp if attempt == 1 else f"{stamp}-{attempt}")
        try:
            path.mkdir()
        except FileExistsError:
            continue
        return path
    raise AssertionError("the loop has no end")
