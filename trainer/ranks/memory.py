"""Memory: refusing a run that cannot fit, naming the setting to lower, and keeping allocation fast."""

import ctypes
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from big2.errors import Big2Error
from big2.plumbing.memory import is_out_of_memory

from ..settings import Settings

# All are below what was measured, so that no run that would fit is refused.
_BYTES_PER_PROCESS = 150e6
_BYTES_PER_GAME = 20e3
_BYTES_PER_WEIGHT = 20  # it, its gradient, its momentum, and a copy of two of them for a rollback
_BYTES_PER_ACTIVATION = 2
_DECISIONS_PER_GAME, _MOVES_PER_DECISION = 20, 6
_LARGEST_PAGE_FILE = 3  # times the memory: Windows lets it grow so far
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_MMAP_MAX = -1, -3, -4  # from malloc.h


def check_memory(settings: Settings, workers: int) -> None:
    """Refuse settings that plainly need more memory than this machine has."""
    needed, present = workers * sum(_needs(settings, on_gpu=False).values()), machine_memory()
    if needed > present:
        raise Big2Error(
            f"these settings need over {needed / 1e9:,.1f} GB of memory, and this machine has "
            f"{present / 1e9:,.1f} GB; {what_to_lower(settings, workers)}"
        )


def machine_memory() -> int:
    limits = [psutil.virtual_memory().total]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no container, or "max"
            limits.append(int(Path(path).read_text()))
    try:
        return min(limits) + psutil.swap_memory().total
    except (OSError, RuntimeError):  # Windows has a page file, but its performance counters are off
        return min(limits) * (1 + _LARGEST_PAGE_FILE)


def what_to_lower(settings: Settings, workers: int, *, on_gpu: bool = False) -> str:
    needs = _needs(settings, on_gpu=on_gpu)
    needs.pop("workers", None)
    name = max(needs, key=needs.__getitem__)
    choices = [f"{name} (now {getattr(settings, name):,})"]
    if workers > 1 and not on_gpu:
        choices.insert(needs[name] > _BYTES_PER_PROCESS, f"workers (now {workers:,})")
    return f"lower {' or '.join(choices)}"


@contextmanager
def explaining_lack_of_memory(settings: Settings, workers: int) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        on_gpu = "CUDA" in str(error)
        advice = what_to_lower(settings, workers, on_gpu=on_gpu)
        raise Big2Error(f"the {'GPU' if on_gpu else 'machine'} ran out of memory; {advice}") from error


@contextmanager
def keeping_freed_memory() -> Iterator[None]:
    """glibc would hand each step's tensors back to the system, and fault them in again for the next."""
    libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
    if libc:
        libc.mallopt(_M_TRIM_THRESHOLD, 256 << 20)
        libc.mallopt(_M_MMAP_MAX, 0)  # a large minibatch has tensors beyond any threshold that glibc takes
    try:
        yield
    finally:
        if libc:  # as glibc itself has them, once it has seen blocks of 16 MB
            libc.mallopt(_M_MMAP_MAX, 65536)
            libc.mallopt(_M_MMAP_THRESHOLD, 16 << 20)
            libc.mallopt(_M_TRIM_THRESHOLD, 32 << 20)
            libc.malloc_trim(0)


def _needs(settings: Settings, *, on_gpu: bool) -> dict[str, float]:
    """The bytes that one worker needs on its GPU or on the host, by the setting that they grow with."""
    settings = settings.after(settings.games or sys.maxsize)
    states, moves = settings.state_width * settings.state_layers, settings.move_width * settings.move_layers
    decisions = min(settings.minibatch_size, settings.games_per_update * _DECISIONS_PER_GAME)
    games = {"games_per_update": settings.games_per_update * _BYTES_PER_GAME}
    network = {
        "minibatch_size": decisions * (states + _MOVES_PER_DECISION * moves) * _BYTES_PER_ACTIVATION,
        "state_width": (states - settings.state_width) * settings.state_width * _BYTES_PER_WEIGHT,
        "move_width": (moves - settings.move_width) * settings.move_width * _BYTES_PER_WEIGHT,
    }
    if on_gpu:
        return {**games, **network}
    return {"workers": _BYTES_PER_PROCESS, **games, **(network if settings.device == "cpu" else {})}
