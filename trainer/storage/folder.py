"""The run folder: its lock, its checkpoints, and the thread that writes them."""

import contextlib
import itertools
import json
import os
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import filelock
import tomli_w

from big2.agents.loading import RUN_AGENT
from big2.agents.networks.agent_file import save_weights
from big2.errors import Big2Error
from big2.files import write_atomically

from ..learning.learner import weights_of
from ..reporting.console import warn
from .checkpoint import Checkpoint, DamagedError
from .config_file import config_text, stored_config
from .paths import BEST_AGENT, CHECKPOINTS, CONFIG, METRICS, RULES, claim_new_folder


class RunFolder:
    """Nothing is made on disk until `begin`. Without a path, that makes a new folder under runs/."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._lock: filelock.BaseFileLock | None = None
        self._writer = ThreadPoolExecutor(max_workers=1)
        self._writing: Future[None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._writer.shutdown()
        if self._lock:
            self._lock.release()

    @property
    def path(self) -> Path:
        assert self._path is not None
        return self._path

    def stored_settings(self) -> dict[str, Any]:
        return stored_config(self._path)

    def newest_checkpoint(self) -> Checkpoint | None:
        """The newest that is whole, or None if no run is here yet."""
        if self._path is None or not self._path.exists():
            return None
        self._take_lock()
        files = self._checkpoint_files()
        for file in reversed(files):
            try:
                return Checkpoint.read(file)
            except DamagedError as error:
                if file != files[0]:
                    warn(f"{error}; going back to the checkpoint before it")
        if files or (self.path / METRICS).exists() or (self.path / RUN_AGENT).exists():
            raise Big2Error(
                f"the run {self.path} has no whole checkpoint to resume from. "
                "A new run can start from its agent, with --init"
            )
        return None

    def begin(self, checkpoint: Checkpoint) -> None:
        """Make the folder agree with the checkpoint that training starts from."""
        self._path = self._path or claim_new_folder()
        (self.path / CHECKPOINTS).mkdir(parents=True, exist_ok=True)
        is_new = self._lock is None
        self._take_lock()
        if is_new and self._checkpoint_files():
            raise Big2Error(f"another trainer has meanwhile started a run in {self.path}")
        self._set_aside_what_would_be_lost(checkpoint)
        write_atomically(self.path / CONFIG, config_text(checkpoint.settings).encode())
        write_atomically(self.path / RULES, tomli_w.dumps(checkpoint.settings.rules_table).encode())
        for file in self._checkpoint_files():
            if int(file.stem) > checkpoint.progress.update:  # passed over as damaged
                file.replace(file.with_suffix(".damaged"))
        for leftover in (self.path / CHECKPOINTS).glob("*.partial"):
            leftover.unlink()
        self._write_checkpoint(checkpoint)
        self._cut_metrics(checkpoint.progress.update)

    def record(self, metrics: dict[str, Any]) -> None:
        with (self.path / METRICS).open("ab") as file:
            file.write(json.dumps(metrics, allow_nan=False).encode() + b"\n")

    def save(self, checkpoint: Checkpoint) -> None:
        """Start writing. Training goes on meanwhile, but never runs two checkpoints ahead of the disk."""
        self.wait()
        self._writing = self._writer.submit(self._save, checkpoint)

    def save_best(self, checkpoint: Checkpoint) -> None:
        save_weights(self.path / BEST_AGENT, weights_of(checkpoint.tensors), checkpoint.describe_agent())

    def wait(self) -> None:
        """Wait for the checkpoint being written, and raise what went wrong with it."""
        writing, self._writing = self._writing, None
        if writing:
            writing.result()

    def _set_aside_what_would_be_lost(self, checkpoint: Checkpoint) -> None:
        config, best = self.path / CONFIG, self.path / BEST_AGENT
        if config.exists() and not self._checkpoint_files():
            config.replace(config.with_stem("config-as-typed"))
        if best.exists() and checkpoint.progress.best_score is None:
            kept = best.replace(best.with_stem(f"best-until-update-{checkpoint.progress.update}"))
            warn(f"the fixed match has changed; the best agent by the old one is kept as {kept}")

    def _save(self, checkpoint: Checkpoint) -> None:
        with (self.path / METRICS).open("ab") as file:
            os.fsync(file.fileno())  # first, so that no checkpoint is ever ahead of the metrics
        self._write_checkpoint(checkpoint)

    def _write_checkpoint(self, checkpoint: Checkpoint) -> None:
        write_atomically(
            self.path / CHECKPOINTS / f"{checkpoint.progress.update:09}.ckpt", checkpoint.to_bytes()
        )
        save_weights(self.path / RUN_AGENT, weights_of(checkpoint.tensors), checkpoint.describe_agent())
        for file in self._checkpoint_files()[: -checkpoint.settings.keep_checkpoints]:
            with contextlib.suppress(PermissionError):  # open elsewhere, on Windows; next time will do
                file.unlink()

    def _checkpoint_files(self) -> list[Path]:
        files = (file for file in (self.path / CHECKPOINTS).glob("*.ckpt") if file.stem.isdecimal())
        return sorted(files, key=lambda file: int(file.stem))

    def _cut_metrics(self, updates: int) -> None:
        with (self.path / METRICS).open("a+b") as file:
            file.seek(0)
            sizes = [len(line) for line in itertools.islice(file, updates) if line.endswith(b"\n")]
            file.truncate(sum(sizes))
        if len(sizes) < updates:
            warn(f"{self.path / METRICS} has lost {updates - len(sizes)} of its {updates} lines")

    def _take_lock(self) -> None:
        if not self.path.is_dir():
            raise Big2Error(f"{self.path} is a file, not a run folder")
        try:
            if self._lock is None:
                self._lock = filelock.FileLock(self.path / ".lock", timeout=0)
                self._lock.acquire()
        except filelock.Timeout:
            raise Big2Error(f"another trainer is using the run folder {self.path}") from None
