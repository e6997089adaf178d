"""A tiny run, interrupted at each of its file-system calls in turn, and resumed.

The run has two sessions. The first starts, trains, rolls an update back and finishes. Its newest checkpoint
is then damaged, so the second goes back one, cuts the metrics, trains and finishes again.
"""

import copy
import errno
import io
import itertools
import os
import shutil
import tempfile
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from big2.trainer import loop
from big2.trainer.learning import guard
from big2.trainer.learning.yardstick import Yardstick
from big2.trainer.reporting.recorder import Recorder
from big2.trainer.storage import folder
from big2.trainer.storage.checkpoint import Checkpoint
from big2.trainer.storage.incidents import Incident

from big2.agents.networks.agent_file import read_agent

from support.training_runs import metrics_of, train
from support.watched_disk import WatchedDisk, read_image, write_image

GAMES_PER_UPDATE, UPDATES, ROLLED_BACK = 2, 4, 2
SETTINGS = {
    "games": GAMES_PER_UPDATE * UPDATES,
    "games_per_update": GAMES_PER_UPDATE,
    "state_width": 4,
    "state_layers": 1,
    "move_width": 4,
    "move_layers": 1,
    "keep_checkpoints": 2,
    "snapshot_every": 2,
}
SESSIONS = {"first": {"eval_deals": 2}, "second": {"eval_deals": 3}}  # the change sets the best agent aside
TYPED_CONFIG = b"learning_rate = 0.01  # only here, so the weights show whether it was lost\n"
CRASHES = {
    "kill": WatchedDisk.after_kill,
    "power cut": WatchedDisk.after_power_cut,
    "power cut, names kept": WatchedDisk.after_power_cut_with_names_kept,
}
FULL_DISKS = {"full disk": 10**9, "disk full for one call": 1}  # the number of calls that fail


class Case(NamedTuple):
    session: str
    fault: str
    number: int  # of the call
    call: str
    saved: int | None = None  # the update that the trainer had by then taken for safely stored
    image: dict | None = None  # what a crash leaves; for a full disk, that is found by running

    def __str__(self):
        return f"{self.fault} before call {self.number} of the {self.session} session ({self.call})"


class _Writer:
    """In place of the checkpoint thread, so that the calls come in the same order each time.

    A real thread runs somewhere between these extremes: at once, or only when it is waited for.
    """

    def __init__(self, late):
        self._late, self._waiting = late, []

    def submit(self, function, *arguments):
        future = Future()
        result = future.result

        def run():
            try:
                future.set_result(function(*arguments))
            except Exception as error:
                future.set_exception(error)

        self._waiting.append(run)
        future.result = lambda: self.shutdown() or result()
        if not self._late:
            self.shutdown()
        return future

    def shutdown(self):
        while self._waiting:
            self._waiting.pop()()


class CrashPoints:
    """`cases` lists every fault at every call, and `check` raises AssertionError if one does harm."""

    def __init__(self, scratch, *, late_writer, checkpoint_every=1):
        self._scratch, self._late, self._every = Path(scratch).resolve(), late_writer, checkpoint_every
        self._starts, self._left_alone, self._passed = {}, {}, set()
        self.cases, self.calls, self.resumes = [], 0, 0
        start = {Path("run"): None, Path("run/config.toml"): TYPED_CONFIG}
        for session in SESSIONS:
            self._starts[session] = start
            start = self._record(session)
            newest = max(path for path in start if path.suffix == ".ckpt")
            start = start | {newest: start[newest][:1000]}
        first, second = self._left_alone.values()
        assert first["agent.safetensors"] == second["agent.safetensors"]
        assert [line["rolled_back"] for line in first["metrics"]] == [False, True, False, False]

    def check(self, case):
        saved, image = self._fill_disk(case) if case.image is None else (case.saved, case.image)
        # Many calls leave the same bytes behind, and the same bytes resume in the same way.
        if (key := (case.session, saved, hash(frozenset(image.items())))) not in self._passed:
            try:
                self._resume(case, saved, image)
            except Exception as error:
                raise AssertionError(f"{case}: {error}") from error
            self._passed.add(key)

    def _record(self, session):
        """Run undisturbed, and note what each kind of crash would leave before each call and at the end."""
        numbers = itertools.count(1)

        def note(call, needs_space):
            number = next(numbers)
            self.calls += 1
            for fault, image_after in CRASHES.items():
                self.cases.append(Case(session, fault, number, str(call), self._saved, image_after(disk)))
            self.cases += [Case(session, fault, number, str(call)) for fault in FULL_DISKS if needs_space]

        with self._folder(self._starts[session]) as root:
            with WatchedDisk(root, lambda call: note(call, call.needs_space)) as disk:
                status, said = self._train(root, session)
                note("exit", needs_space=False)
            assert status == 0, said
            self._left_alone[session] = _outcome(root / "run")
            return read_image(root)

    def _fill_disk(self, case):
        numbers = itertools.count(1)

        def refuse(call):
            if 0 <= next(numbers) - case.number < FULL_DISKS[case.fault] and call.needs_space:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with self._folder(self._starts[case.session]) as root:
            with WatchedDisk(root, refuse, for_crashes=False):
                status, said = self._train(root, case.session)
            assert next(numbers) > case.number, f"{case}: the run never came to that call"
            assert status == 0 or "No space left" in said.splitlines()[-1], f"{case}: {said}"
            return self._saved, read_image(root)

    def _resume(self, case, saved, image):
        self.resumes += 1
        with self._folder(image) as root, mock.patch.object(os, "fsync"):
            run, start = root / "run", self._starts[case.session]
            for path, data in image.items():
                if path.suffix in _READERS and data != start.get(path):
                    _READERS[path.suffix](root / path)  # nothing with its final name is half written
            if saved is not None:
                history = read_agent(run / "agent.safetensors")[1].history
                assert sum(stage.games for stage in history) >= saved * GAMES_PER_UPDATE, "the agent is old"
            status, said = self._train(root, case.session)
            assert status == 0, said
            assert self._first_update >= (saved or 0), f"update {saved} was saved, and is lost"
            assert TYPED_CONFIG in [path.read_bytes() for path in run.glob("config-as-typed*")]
            outcome, expected = _outcome(run), dict(self._left_alone[case.session])
            if case.fault in FULL_DISKS:  # a run goes on without its incident report
                outcome["incidents"] = expected["incidents"]
            different = [name for name in outcome | expected if outcome.get(name) != expected.get(name)]
            assert not different, f"not as in a run left alone: {different}"

    @contextmanager
    def _folder(self, image):
        root = Path(tempfile.mkdtemp(dir=self._scratch), "disk")
        write_image(root, image)
        self._saved = None
        yield root
        shutil.rmtree(root.parent)

    def _train(self, root, session):
        """The exit status and the messages of `big2 train`, with one update made to fail."""

        def begun(_folder, checkpoint):
            self._first_update = self._update = checkpoint.progress.update

        def recorded(_recorder, checkpoint, *_):
            self._update = checkpoint.progress.update

        def written(_folder, checkpoint):
            self._saved = checkpoint.progress.update

        def check_policy(*_):
            return guard.Fault("policy", "the policy", "fails") if self._update + 1 == ROLLED_BACK else None

        said = io.StringIO()
        with ExitStack() as stack:
            for patch in (
                _after(folder.RunFolder, "begin", begun),
                _after(folder.RunFolder, "_write_checkpoint", written),
                _after(Recorder, "record", recorded),
                mock.patch.object(guard, "check_policy", check_policy),
                mock.patch.object(folder, "ThreadPoolExecutor", lambda **_: _Writer(self._late)),
                mock.patch.object(loop.Trainer, "warm_up"),
                _remembered(loop, "play_games", _rollout_inputs),
                _remembered(Yardstick, "play", lambda _, network, deals: (_weights(network), deals)),
                redirect_stdout(io.StringIO()),
                redirect_stderr(said),
            ):
                stack.enter_context(patch)
            status = train(root / "run", checkpoint_every=self._every, **SETTINGS, **SESSIONS[session])
        return status, said.getvalue()


def _after(owner, name, hook):
    original = getattr(owner, name)

    def patched(*arguments, **options):
        result = original(*arguments, **options)
        hook(*arguments)
        return result

    return mock.patch.object(owner, name, patched)


_RESULTS = {}


def _remembered(owner, name, inputs):
    """Games are most of the cost, and equal inputs give equal games. A wrong state gives other inputs."""
    original = getattr(owner, name)

    def patched(*arguments):
        if (key := (name, inputs(*arguments))) not in _RESULTS:
            _RESULTS[key] = original(*arguments)
        return copy.deepcopy(_RESULTS[key])

    return mock.patch.object(owner, name, patched)


def _rollout_inputs(learner, _opponents, settings, random, *_):
    return _weights(learner.network), settings.model_dump_json(), repr(random.bit_generator.state)


def _weights(network):
    return b"".join(tensor.numpy().tobytes() for tensor in network.state_dict().values())


_READERS = {".ckpt": Checkpoint.read, ".safetensors": read_agent, ".zip": Incident.read}


def _outcome(run):
    """All that must be the same however a run was interrupted: every tensor, and all metrics but times."""

    def bits(tensors):
        return {name: tensor.numpy().tobytes() for name, tensor in tensors.items()}

    return {
        **{str(path.relative_to(run)): bits(read_agent(path)[0]) for path in run.rglob("*.safetensors")},
        **{name: (run / name).read_bytes() for name in ("config.toml", "run-rules.toml")},
        "checkpoint": bits(Checkpoint.read(max(run.glob("checkpoints/*.ckpt"))).tensors),
        "metrics": [
            {
                name: value
                for name, value in line.items()
                if name != "seconds" and not name.startswith("time_")
            }
            for line in metrics_of(run)
        ],
        "incidents": sorted(path.name for path in run.glob("incidents/*.zip")),
        "litter": list(run.rglob("*.partial")),
    }
