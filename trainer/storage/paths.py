"""The names in a run folder."""

import contextlib
import itertools
import os
import re
import time
from pathlib import Path
from typing import NamedTuple

from big2.plumbing.files import sync_folder

CONFIG = "config.toml"
TYPED_CONFIG = "config-as-typed.toml"
RULES = "run-rules.toml"  # for --rules in other commands; a resume never reads it
METRICS = "metrics.jsonl"
BEST_AGENT = "best.safetensors"
CHECKPOINTS = "checkpoints"
INCIDENTS = "incidents"
SNAPSHOTS = "snapshots"
EVENTS = "tensorboard"


class Numbered(NamedTuple):
    """Names that hold the number of an update. Only these exact names are ours to replace or delete."""

    prefix: str
    suffix: str

    def of(self, update: int) -> str:
        return f"{self.prefix}{update:09}{self.suffix}"

    def files_in(self, folder: Path) -> dict[int, Path]:
        """By update, in rising order."""
        files = {}
        for path in folder.glob(f"{self.prefix}*{self.suffix}"):
            if (number := re.search("[0-9]+", path.name)) and path.name == self.of(int(number[0])):
                files[int(number[0])] = path
        return dict(sorted(files.items()))


CHECKPOINT = Numbered("", ".ckpt")
REPORT = Numbered("update-", ".zip")
SNAPSHOT = Numbered("update-", ".safetensors")


def free_name(path: Path) -> Path:
    """`path`, or if that is taken, the same with -2, -3 and so on."""
    others = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(name for name in itertools.chain([path], others) if not os.path.lexists(name))


def make_folder(path: Path) -> None:
    """Make a folder, and any above it, so that they survive a power cut."""
    if not path.parent.exists():
        make_folder(path.parent)
    path.mkdir(exist_ok=True)
    sync_folder(path.parent)


def claim_new_folder() -> Path:
    """Make a folder under runs/ that no other trainer has, even one started in the same second."""
    make_folder(Path("runs"))
    while True:
        path = free_name(Path("runs", time.strftime("%Y%m%d-%H%M%S")))
        with contextlib.suppress(FileExistsError):
            path.mkdir()
            return path
