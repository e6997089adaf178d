"""The folder in which games are saved."""

import itertools
import time
from pathlib import Path

from big2.record import Record


def save_game(record: Record, folder: Path) -> Path:
    """Save under a name that no other game has, even one from another window."""
    folder.mkdir(parents=True, exist_ok=True)
    stem = f"{time.strftime('%Y-%m-%d-%H%M%S')}-seed-{record.seed}"
    for attempt in itertools.count(1):
        path = folder / (f"{stem}.txt" if attempt == 1 else f"{stem}-{attempt}.txt")
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        break
    try:
        record.save(path)
    except OSError:
        path.unlink()  # it only held the name
        raise
    return path
