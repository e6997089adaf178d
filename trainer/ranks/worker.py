"""The life of one rank, from its settings to its summary."""

import ctypes
import platform
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch

from big2.errors import Big2Error
from big2.shell import command_line

from ..learning.rollout import play_games
from ..learning.streams import streams
from ..loop import Trainer
from ..reporting.console import tell
from ..reporting.recorder import Recorder
from ..reporting.report import print_summary
from ..storage.checkpoint import Checkpoint
from ..storage.folder import RunFolder
from ..storage.opponent_names import find_bots_in
from ..storage.start import starting_point
from .group import Ranks

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h


def work(
    run: Path | None, given: dict[str, Any], ranks: Ranks, local_rank: int, stop_requested: Callable[[], bool]
) -> bool:
    """Train, and return whether the budget was reached. Nothing is written until all input proves good."""
    torch.set_num_threads(1)
    keep_freed_memory()
    with RunFolder(run) as folder:  # only the leader touches it
        start = ranks.share(ranks.on_leader(lambda: starting_point(folder, given, ranks.size)))
        assert start is not None
        find_bots_in(start.progress.opponent_folders)
        trainer = _prepare(start, ranks, local_rank)
        recorder = ranks.on_leader(lambda: Recorder(folder, start, trainer.learner.precision))
        try:
            with ranks.training(trainer.learner.network.device, start.settings.rank_timeout):
                trainer.train(recorder, stop_requested)
        finally:
            if recorder:
                recorder.close()

        progress, finished = trainer.checkpoint.progress, trainer.share_used >= 1
        if finished:
            result = trainer.opponents.last_result or trainer.opponents.score(trainer.learner.network, ranks)
            if ranks.leader:
                print_summary(folder.path, start.settings, progress, result)
        elif ranks.leader:
            resume = command_line("big2", "train", "--run-dir", folder.path)
            tell(f"Stopped and saved after update {progress.update:,}. To go on: {resume}")
        return finished


def keep_freed_memory() -> None:
    """glibc would hand each step's tensors back to the system, and fault them in again for the next."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, 256 << 20)
        mallopt(_M_MMAP_THRESHOLD, 16 << 20)


def _prepare(start: Checkpoint, ranks: Ranks, local_rank: int) -> Trainer:
    trainer = ranks.together(lambda: Trainer(start, ranks, _device(start.settings.device, local_rank)))
    for my_turn in (local_rank == 0, local_rank != 0):  # one rank of a machine compiles for all of them
        ranks.together(partial(_warm_up, trainer) if my_turn else lambda: None)
    return trainer


def _device(name: str, local_rank: int) -> torch.device:
    if name == "cpu":
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise Big2Error(f"device is cuda, but torch {torch.__version__} finds no GPU")
    if local_rank >= torch.cuda.device_count():
        raise Big2Error(f"each worker needs its own GPU, and this machine has {torch.cuda.device_count()}")
    torch.cuda.set_device(local_rank)
    return torch.device("cuda", local_rank)


def _warm_up(trainer: Trainer) -> None:
    """Play a few games, so that compiling the kernels counts towards neither the budget nor a time-out."""
    settings, learner = trainer.settings.model_copy(update={"games_per_update": 4}), trainer.learner
    random = streams(settings, 0, 0)
    opponents = trainer.opponents.for_games(random.opponents)
    play_games(learner.network, learner.precision, opponents, settings, random.play)
    trainer.opponents.play(learner.network, range(1))
