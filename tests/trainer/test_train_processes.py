"""The processes of a run: signals, pauses, dead and hung ranks, and torchrun. All of it is on loopback."""

import os
import signal
import socket
import sys
import time

import pytest
from big2.trainer.ranks.supervisor import loopback_interface

from support.training_runs import (
    BIG2,
    PATIENCE,
    flags,
    is_gone,
    metrics_of,
    running,
    same_weights,
    train,
    wait_for_update,
    wait_until,
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")
FOR_EVER = 10**9


def ranks_of(trainer):
    return sorted(
        trainer.children(), key=lambda rank: next(word for word in rank.cmdline() if "-rank-" in word)
    )


def has_no_gap(run):
    updates = [line["update"] for line in metrics_of(run)]
    return updates == list(range(1, len(updates) + 1))


def newest_checkpoint(run):
    return max(int(file.stem) for file in run.glob("checkpoints/*.ckpt"))


@posix_only
def test_a_run_broken_in_every_way_ends_with_the_weights_of_an_unbroken_one(tmp_path):
    broken, unbroken, temporary = tmp_path / "broken", tmp_path / "unbroken", tmp_path / "陳大文"
    temporary.mkdir()
    settings = {"workers": 2, "games": 32 * 60, "checkpoint_every": 7}
    assert train(unbroken, **settings) == 0

    for interruption in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        reached, environment = len(metrics_of(broken)), os.environ | {"TMPDIR": str(temporary)}
        with running([*BIG2, *flags(broken, **settings)], start_new_session=True, env=environment) as trainer:
            wait_for_update(trainer, broken, reached + 3)
            family = trainer.children(recursive=True)
            addresses = {socket.laddr.ip for member in family for socket in member.net_connections()}
            if interruption == signal.SIGINT:
                os.killpg(trainer.pid, interruption)  # as a terminal does
            else:
                trainer.send_signal(interruption)
            errors = trainer.communicate(timeout=PATIENCE)[1]
        wait_until(lambda family=family: all(map(is_gone, family)))
        assert addresses == {"127.0.0.1"}
        assert "Traceback" not in errors
        assert len(metrics_of(broken)) < 60
        assert not list(temporary.iterdir())
        if interruption != signal.SIGKILL:
            assert trainer.returncode == 128 + interruption
            assert f"saved after update {len(metrics_of(broken))}" in errors

    assert train(broken, **settings) == 0
    assert has_no_gap(broken)
    assert same_weights(broken, unbroken)

    assert train(broken, workers=1, games=32 * 60 + 16) == 0  # the number of workers may change
    assert metrics_of(broken)[-1]["games"] == 32 * 60 + 16


@posix_only
@pytest.mark.parametrize("workers", [1, 2])
def test_a_run_outlives_a_pause_and_its_terminal_and_is_saved_on_a_hang_up(tmp_path, workers):
    pause, command = (
        6,
        [*BIG2, *flags(tmp_path, workers=workers, minutes=10, rank_timeout=4, checkpoint_every=10**6)],
    )
    with running(command, start_new_session=True) as trainer:
        trainer.stdout.close()
        trainer.stderr.close()
        wait_for_update(trainer, tmp_path, 2)
        started, counted = time.monotonic(), metrics_of(tmp_path)[-1]["seconds"]
        os.killpg(trainer.pid, signal.SIGSTOP)
        time.sleep(pause)
        os.killpg(trainer.pid, signal.SIGCONT)
        wait_for_update(trainer, tmp_path, len(metrics_of(tmp_path)) + 3)
        counted = metrics_of(tmp_path)[-1]["seconds"] - counted
        assert counted < time.monotonic() - started - pause / 2
        os.killpg(trainer.pid, signal.SIGHUP)
        assert trainer.wait(PATIENCE) == 128 + signal.SIGHUP
    assert newest_checkpoint(tmp_path) == len(metrics_of(tmp_path))


@pytest.mark.parametrize(("mishap", "rank"), [("kill", 0), ("suspend", 1)])
def test_a_dead_or_hung_rank_ends_the_run_and_is_named(tmp_path, mishap, rank):
    command = [*BIG2, *flags(tmp_path, workers=2, games=FOR_EVER, rank_timeout=4, checkpoint_every=10**6)]
    with running(command) as trainer:
        wait_for_update(trainer, tmp_path, 3)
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
            [*torchrun, *flags("run", workers=None, games=32 * 60)],
            cwd=tmp_path / str(node),
            env=environment,
        )

    run = tmp_path / "0/run"
    with launcher(0) as first:
        with launcher(1) as second:
            wait_for_update(first, run, 3)
            orphans = second.children(recursive=True)
            second.kill()
            wait_until(lambda: all(map(is_gone, orphans)))
        assert len(metrics_of(run)) < 60
        with launcher(1) as second:
            errors = first.communicate(timeout=PATIENCE)[1]
            assert (first.returncode, second.wait(PATIENCE)) == (0, 0), errors
    assert "rank 1 died" in errors
    assert "Resuming run" in errors
    assert len(metrics_of(run)) == 60
    assert has_no_gap(run)
    assert not list((tmp_path / "1").iterdir())
