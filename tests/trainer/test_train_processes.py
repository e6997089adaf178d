"""The processes of a run: signals, pauses, dead and hung ranks, and torchrun. All of it is on loopback."""

import os
import signal
import socket
import sys
import time

import pytest
import torch
from big2.trainer.learning.learner import Learner
from big2.trainer.loop import Trainer
from big2.trainer.ranks.supervisor import loopback_interface
from big2.trainer.storage.checkpoint import Checkpoint, Progress

import big2
from big2.agents.networks.hardware import CPU, one_thread

from support.training_runs import (
    BIG2,
    PATIENCE,
    flags,
    is_gone,
    metrics_of,
    on_ranks,
    running,
    wait_for_update,
    wait_until,
)

pytestmark = pytest.mark.slow
posix_only = pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")
FOR_EVER = 10**9


@pytest.fixture(autouse=True)
def heard_signals():
    """Under nohup or `&` these are ignored. A trainer inherits that and respects it, but not a handler."""
    numbers = [getattr(signal, name) for name in ("SIGHUP", "SIGINT") if hasattr(signal, name)]
    ignored = [number for number in numbers if signal.getsignal(number) == signal.SIG_IGN]
    for number in ignored:
        signal.signal(number, lambda *_: None)
    yield
    for number in ignored:
        signal.signal(number, signal.SIG_IGN)


def ranks_of(trainer):
    """On Windows, the Python of a virtual environment only starts the real one, which comes later here."""
    family = trainer.children(recursive=True)
    ranks = {word: member for member in family for word in member.cmdline() if word.startswith("big2-rank-")}
    return [ranks[name] for name in sorted(ranks)]


def has_no_gap(run):
    updates = [line["update"] for line in metrics_of(run)]
    return updates == list(range(1, len(updates) + 1))


def newest_checkpoint(run):
    return max(int(file.stem) for file in run.glob("checkpoints/*.ckpt"))


def pause_and_hang_up(run, workers, **settings):
    """With its output closed, a run is paused for longer than its time-out, and later gets SIGHUP."""
    pause, reached = 5, len(metrics_of(run))
    with running(
        [*BIG2, *flags(run, workers=workers, **settings, rank_timeout=4)], start_new_session=True
    ) as trainer:
        trainer.stdout.close()
        trainer.stderr.close()
        wait_for_update(trainer, run, reached + 1)
        started, counted = time.monotonic(), metrics_of(run)[-1]["seconds"]
        os.killpg(trainer.pid, signal.SIGSTOP)
        time.sleep(pause)
        os.killpg(trainer.pid, signal.SIGCONT)
        wait_for_update(trainer, run, len(metrics_of(run)) + 2)
        counted = metrics_of(run)[-1]["seconds"] - counted
        assert counted < time.monotonic() - started - pause / 2
        trainer.send_signal(signal.SIGHUP)  # a supervisor must pass it on
        assert trainer.wait(PATIENCE) == 128 + signal.SIGHUP
    assert newest_checkpoint(run) == len(metrics_of(run))


def unbroken_tensors(settings, updates):
    start = Checkpoint(settings, Progress(), Learner(settings, CPU).snapshot())

    def work(ranks):
        trainer = Trainer(start, ranks, CPU)
        trainer.train(None, lambda: trainer.checkpoint.progress.update + 1 == updates)
        return trainer.checkpoint.tensors

    with one_thread():
        return on_ranks(settings.workers, work)[0]


@posix_only
def test_one_worker_outlives_a_pause_and_its_terminal_and_is_saved_on_a_hang_up(tmp_path):
    pause_and_hang_up(tmp_path, workers=1, minutes=10, checkpoint_every=10**6)


@posix_only
def test_a_run_broken_in_every_way_ends_with_the_weights_of_an_unbroken_one(tmp_path):
    run, temporary = tmp_path / "run", tmp_path / "陳大文"
    temporary.mkdir()
    settings = {"workers": 2, "games": FOR_EVER, "checkpoint_every": 1000}
    pause_and_hang_up(run, **settings)

    for interruption in (signal.SIGKILL, signal.SIGINT):
        reached, environment = len(metrics_of(run)), os.environ | {"TMPDIR": str(temporary)}
        with running([*BIG2, *flags(run, **settings)], start_new_session=True, env=environment) as trainer:
            wait_for_update(trainer, run, reached + 1)
            family = trainer.children(recursive=True)
            addresses = {socket.laddr.ip for member in family for socket in member.net_connections()}
            if interruption == signal.SIGINT:
                os.killpg(trainer.pid, interruption)  # as a terminal does
            else:
                trainer.kill()
            errors = trainer.communicate(timeout=PATIENCE)[1]
        wait_until(lambda family=family: all(map(is_gone, family)))
        assert addresses == {"127.0.0.1"}
        assert "Traceback" not in errors
        assert not list(temporary.iterdir())
    updates = len(metrics_of(run))
    assert trainer.returncode == 128 + signal.SIGINT
    assert f"saved after update {updates}" in errors
    assert has_no_gap(run)
    last = Checkpoint.read(max(run.glob("checkpoints/*.ckpt")))
    torch.testing.assert_close(last.tensors, unbroken_tensors(last.settings, updates), rtol=0, atol=0)

    with pytest.raises(ZeroDivisionError):
        big2.train(run, workers=1, on_update=lambda _: 1 / 0)  # which stops it after one update
    assert metrics_of(run)[-1]["games"] == 32 * updates + 16  # the number of workers may change


@pytest.mark.parametrize(("mishap", "rank"), [("kill", 0), ("suspend", 1)])
def test_a_dead_or_hung_rank_ends_the_run_and_is_named(tmp_path, mishap, rank):
    command = [*BIG2, *flags(tmp_path, workers=2, games=FOR_EVER, rank_timeout=4, checkpoint_every=10**6)]
    with running(command) as trainer:
        wait_for_update(trainer, tmp_path, 2)
        ranks = ranks_of(trainer)
        getattr(ranks[rank], mishap)()
        errors = trainer.communicate(timeout=PATIENCE)[1]
    assert trainer.returncode == 1
    assert errors.splitlines()[-1].startswith(f"big2: error: rank {rank} died")
    assert all(map(is_gone, ranks))
    if rank:
        assert newest_checkpoint(tmp_path) == len(metrics_of(tmp_path))


@posix_only
def test_two_launchers_share_no_files_and_resume_after_one_is_killed(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": loopback_interface()}

    def launcher(node):
        (tmp_path / str(node)).mkdir(exist_ok=True)
        torchrun = [sys.executable, "-m", "torch.distributed.run", "--nnodes=2", f"--node-rank={node}"]
        torchrun += ["--master-addr=127.0.0.1", f"--master-port={port}", "--max-restarts=3", "-m", "big2"]
        return running(
            [*torchrun, *flags("run", workers=None, games=FOR_EVER)],
            cwd=tmp_path / str(node),
            env=environment,
        )

    run = tmp_path / "0/run"
    with launcher(0) as first:
        with launcher(1) as second:
            wait_for_update(first, run, 2)
            orphans = second.children(recursive=True)
            second.kill()
            wait_until(lambda: all(map(is_gone, orphans)))
        with launcher(1):
            wait_for_update(first, run, len(metrics_of(run)) + 3)
            first.terminate()
            errors = first.communicate(timeout=PATIENCE)[1]
    assert "rank 1 died" in errors
    assert "Resuming run" in errors
    assert f"saved after update {len(metrics_of(run))}" in errors
    assert has_no_gap(run)
    assert not list((tmp_path / "1").iterdir())
