"""The run folder. The order of the writes here is what lets a run resume after a crash at any moment."""

import contextlib
import os
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import tomli_w

from big2.agents.names import RUN_AGENT
from big2.agents.networks.tensor_file import DamagedError
from big2.errors import Big2Error
from big2.plumbing.files import remove_partial_files, sync_folder, write_atomically

from ..reporting.console import tell, warn
from . import paths
from .checkpoint import Checkpoint
from .config_file import config_text, stored_config
from .incidents import save_report
from .lease import Lease
from .metrics import MetricsLog
from .paths import CHECKPOINT, REPORT, SNAPSHOT, free_name, make_folder


class RunFolder:
    """Nothing is written until `begin`. Without a path, that makes a new folder under runs/."""

    def __init__(self, path: Path | None) -> None:
        self._path = self.given_path = path
        self._lease: Lease | None = None
        self._found: Checkpoint | None = None  # the checkpoint that the run resumes from, as it was stored
        self._writer = ThreadPoolExecutor(max_workers=1)
        self._writing: Future[None] | None = None
        self.saved_update = 0  # of the newest checkpoint that is known to be on the disk

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._writer.shutdown()
        if self._lease:
            self._lease.release()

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
        if not self.path.is_dir():
            raise Big2Error(f"{self.path} is a file, not a run folder")
        folder = self.path / paths.CHECKPOINTS
        for file in sorted(set(folder.glob("[0-9]*.ckpt")) - set(CHECKPOINT.files_in(folder).values())):
            warn(f"{file} is ignored and left alone: checkpoints have names like {CHECKPOINT.of(12)}")
        if not CHECKPOINT.files_in(folder):
            self._refuse_to_overwrite()
            return None
        self._lease = Lease(self.path.absolute())
        self._found = self._newest_whole(CHECKPOINT.files_in(folder))
        return self._found

    def begin(self, checkpoint: Checkpoint) -> None:
        """Make the folder agree with the checkpoint that training starts from."""
        self._path = self._path or paths.claim_new_folder()
        self._root = root = self._path.absolute()  # the caller's own code may change directory later
        self._metrics = MetricsLog(root / paths.METRICS)
        make_folder(root)
        self._lease = self._lease or Lease(root)
        if self._found is None and CHECKPOINT.files_in(root / paths.CHECKPOINTS):
            raise Big2Error(f"another trainer has meanwhile started a run in {self.path}")
        self._lease.mark()
        make_folder(root / paths.CHECKPOINTS)
        for folder in ("", paths.CHECKPOINTS, paths.INCIDENTS, paths.SNAPSHOTS):
            remove_partial_files(root / folder)
        if self._found and checkpoint.share_used >= 1:
            checkpoint = self._found  # nothing will be trained, so the run keeps the settings that made it
        else:  # the config wins over the checkpoint on a resume, so it must never be the older of the two
            self._write_config(config_text(checkpoint.settings, checkpoint.progress.unused_settings).encode())
        self._set_aside_what_would_be_lost(checkpoint)
        # With a checkpoint the folder is a run. Before that, any of the files below would be a stranger's.
        self._write_checkpoint(checkpoint)
        self._metrics.start_after(checkpoint.progress.update)
        write_atomically(root / paths.RULES, tomli_w.dumps(checkpoint.settings.rules_table).encode())

    def record(self, metrics: dict[str, Any]) -> None:
        self._check_lease()
        self._metrics.append(metrics)

    def save(self, checkpoint: Checkpoint) -> None:
        """Start writing, in another thread, once the checkpoint before has been written."""
        self.wait()
        self._check_lease()
        self._metrics.flush()
        self._writing = self._writer.submit(self._save, checkpoint)

    def wait(self) -> None:
        """Wait for the checkpoint being written, and raise what went wrong with it."""
        writing, self._writing = self._writing, None
        if writing:
            writing.result()

    def save_best(self, checkpoint: Checkpoint) -> None:
        self._check_lease()
        checkpoint.save_agent(self._root / paths.BEST_AGENT)

    def save_snapshot(self, checkpoint: Checkpoint) -> None:
        self._check_lease()
        make_folder(self._root / paths.SNAPSHOTS)
        checkpoint.save_agent(self._root / paths.SNAPSHOTS / SNAPSHOT.of(checkpoint.progress.update))

    def save_report(self, update: int, report: bytes, max_megabytes: int) -> Path:
        self._check_lease()
        saved = save_report(self._root / paths.INCIDENTS, update, report, max_megabytes)
        return self.path / saved.relative_to(self._root)

    def _check_lease(self) -> None:
        assert self._lease is not None
        self._lease.check()

    def _newest_whole(self, files: dict[int, Path]) -> Checkpoint:
        for update, file in reversed(files.items()):
            try:
                checkpoint = Checkpoint.read(file)
            except DamagedError as error:
                if update != min(files):
                    warn(f"{error}; going back to the checkpoint before it")
                continue
            if checkpoint.progress.update != update:
                raise Big2Error(
                    f"{file} holds update {checkpoint.progress.update}, not the one in its name. "
                    f"Move it out of that folder, or name it {CHECKPOINT.of(checkpoint.progress.update)}"
                )
            return checkpoint
        raise self._no_checkpoint()

    def _no_checkpoint(self) -> Big2Error:
        return Big2Error(
            f"the run {self.path} has no whole checkpoint to resume from. "
            "A new run can start from its agent, with --init"
        )

    def _refuse_to_overwrite(self) -> None:
        """A new run may share its folder with other files, but with none that it would replace."""
        if (self.path / RUN_AGENT).exists():
            raise self._no_checkpoint()
        in_the_way = [
            *filter(
                os.path.lexists, (self.path / name for name in (paths.RULES, paths.METRICS, paths.BEST_AGENT))
            ),
            *REPORT.files_in(self.path / paths.INCIDENTS).values(),
            *SNAPSHOT.files_in(self.path / paths.SNAPSHOTS).values(),
        ]
        if in_the_way:
            raise Big2Error(
                f"a new run in {self.path} would overwrite {in_the_way[0]}. "
                "Move that file, or choose another folder"
            )

    def _write_config(self, text: bytes) -> None:
        config = self._root / paths.CONFIG
        before = config.read_bytes() if config.exists() else None
        if before is not None and before != text and self._found is None:
            copy = free_name(self._root / paths.TYPED_CONFIG)
            write_atomically(copy, before)
            tell(f"{paths.CONFIG} will now list every setting; yours is kept as {self.path / copy.name}")
            if config.is_symlink():  # its target is the user's
                config.unlink()
        write_atomically(config, text)

    def _set_aside_what_would_be_lost(self, checkpoint: Checkpoint) -> None:
        update, best = checkpoint.progress.update, self._root / paths.BEST_AGENT
        had_a_best = self._found is not None and self._found.progress.best_score is not None
        if had_a_best and checkpoint.progress.best_score is None and best.exists():
            kept = best.replace(free_name(best.with_stem(f"best-until-update-{update}")))
            sync_folder(self._root)
            warn(f"the evaluation has changed; the old best agent is kept as {self.path / kept.name}")
        for later, file in CHECKPOINT.files_in(self._root / paths.CHECKPOINTS).items():
            if later > update:  # `newest_checkpoint` found it damaged
                file.replace(free_name(file.with_suffix(".damaged")))

    def _save(self, checkpoint: Checkpoint) -> None:
        self._metrics.sync()  # first, so that no checkpoint is ever ahead of the metrics
        self._write_checkpoint(checkpoint)

    def _write_checkpoint(self, checkpoint: Checkpoint) -> None:
        folder = self._root / paths.CHECKPOINTS
        write_atomically(folder / CHECKPOINT.of(checkpoint.progress.update), checkpoint.to_bytes())
        self.saved_update = checkpoint.progress.update
        checkpoint.save_agent(self._root / RUN_AGENT)
        ours = [file for update, file in CHECKPOINT.files_in(folder).items() if update <= self.saved_update]
        for file in ours[: -checkpoint.settings.keep_checkpoints]:
            with contextlib.suppress(OSError):  # open elsewhere, on Windows; next time will do
                file.unlink()
