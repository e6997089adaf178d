"""Runs of several processes: signals, dead and hung ranks, and torchrun. All of it is on loopback."""

import os
import signal
import socket
import subprocess
import sys

import pytest
from big2.trainer.ranks.launch import _loopback_interface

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
    """In the order of their start, which is that of their ranks."""
    ranks = [child for child in trainer.children() if "spawn_main" in " ".join(child.cmdline())]
    return sorted(ranks, key=lambda rank: (rank.create_time(), rank.pid))


def has_no_gap(run):
    updates = [line["update"] for line in metrics_of(run)]
    return updates == list(range(1, len(updates) + 1))


@posix_only
def test_a_run_broken_in_every_way_ends_with_the_weights_of_an_unbroken_one(tmp_path):
    broken, unbroken = tmp_path / "broken", tmp_path / "unbroken"
    settings = {"workers": 2, "games": 32 * 40}
    subprocess.run([*BIG2, *flags(unbroken, **settings)], check=True, capture_output=True, timeout=PATIENCE)

    for interruption in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        reached = len(metrics_of(broken))
        with running([*BIG2, *flags(broken, **settings)], start_new_session=True) as trainer:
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
        assert len(metrics_of(broken)) < 40
        if interruption != signal.SIGKILL:
            assert trainer.returncode == 128 + interruption
            assert f"saved after update {len(metrics_of(broken))}" in errors

    subprocess.run([*BIG2, "train", "--run-dir", broken], check=True, capture_output=True, timeout=PATIENCE)
    assert has_no_gap(broken)
    assert same_weights(broken, unbroken)

    assert train(broken, workers=1, games=32 * 40 + 16) == 0  # the number of workers may change
    assert metrics_of(broken)[-1]["games"] == 32 * 40 + 16


@pytest.mark.parametrize(("mishap", "rank"), [("kill", 0), ("suspend", 1)])
def test_a_dead_or_hung_rank_ends_the_run_and_is_named(tmp_path, mishap, rank):
    with running([*BIG2, *flags(tmp_path, workers=2, games=FOR_EVER, rank_timeout=5)]) as trainer:
        wait_for_update(trainer, tmp_path, 2)
        ranks = ranks_of(trainer)
        getattr(ranks[rank], mishap)()
        errors = trainer.communicate(timeout=PATIENCE)[1]
    assert trainer.returncode == 1
    assert errors.splitlines()[-1].startswith(f"big2: error: rank {rank} died")
    assert all(map(is_gone, ranks))


def test_a_run_whose_only_rank_hangs_ends_too(tmp_path):
    bot = """
import pathlib, time
class Bot:
    def choose(self, view):
        time.sleep(1000 * pathlib.Path("run/best.safetensors").exists())
        return view.legal_moves()[0]
"""
    (tmp_path / "sleeper.py").write_text(bot)
    command = [*BIG2, *flags("run", games=FOR_EVER, opponents="python:sleeper:Bot", rank_timeout=1)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1
    assert "rank 0 has made no progress" in done.stderr


@posix_only
def test_two_launchers_share_no_files_and_resume_after_one_is_killed(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": _loopback_interface()}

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
