"""No stretch of a run can hang in silence, or is deaf to a signal."""

import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
import torch
import torch.distributed as dist
from big2.trainer.ranks import stores, watchdog, worker
from big2.trainer.ranks.group import Ranks
from big2.trainer.ranks.job import RankError
from big2.trainer.ranks.watchdog import Watchdog

import big2

from support.training_runs import TINY, metrics_of, needs_hash_store, train

posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX signals or its C library")
SLEEPER = """
import ctypes, os, pathlib, signal, sys, time

def hang(now):
    if now:
        {hang}

def updates():
    metrics = pathlib.Path("run/metrics.jsonl")
    return metrics.read_text().count("\\n") if metrics.exists() else 0

hang({when!r} == "import")

class Bot:
    def __init__(self):
        hang({when!r} == "loading")

    def choose(self, view):
        hang({when!r} == "first move" or ({when!r} == "later" and updates() >= 3))
        return view.legal_moves()[0]
"""
RUN = {"games": 10**9, "checkpoint_every": 1000, "rank_timeout": 2}


@pytest.fixture
def sleeper(tmp_path, monkeypatch):
    """Writes a bot that hangs, and returns its name."""

    def write(when, hang="time.sleep(1000)"):
        (tmp_path / "sleeper.py").write_text(SLEEPER.format(when=when, hang=hang))
        return "python:sleeper:Bot"

    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(watchdog, "_EXTRA_AT_START", 0)
    monkeypatch.setattr(watchdog, "_WAIT_FOR_A_BEAT", 0.1)
    yield write
    sys.modules.pop("sleeper", None)


@pytest.mark.parametrize(
    ("when", "role"),
    [
        ("import", "opponents"),
        ("loading", "eval_opponent"),
        ("first move", "opponents"),
        ("later", "opponents"),
    ],
)
def test_a_sleeping_bot_is_named_whenever_it_falls_asleep(sleeper, tmp_path, capsys, when, role):
    assert train("run", **RUN, **{role: sleeper(when)}) == 1
    error = capsys.readouterr().err.splitlines()[-1]
    assert "in the bot python:sleeper:Bot, at line 6 of" in error
    if when == "later":
        assert (tmp_path / "run/checkpoints/000000003.ckpt").exists()


def test_a_bot_that_sleeps_in_one_worker_of_two_is_named(sleeper, capsys):
    bot = sleeper("later", "time.sleep(1000 * ('big2-rank-1' in sys.argv))")
    limit = 15 if sys.platform == "win32" else 2  # under Wine, a healthy worker's first update takes seconds
    assert train("run", **RUN | {"rank_timeout": limit}, opponents=bot, workers=2) == 1
    error = capsys.readouterr().err
    assert f"rank 1 has made no progress for {limit} s in the bot python:sleeper:Bot" in error


@posix_only
@pytest.mark.parametrize("when", ["first move", "later"])
def test_sigterm_is_heard_while_a_bot_sleeps(sleeper, tmp_path, monkeypatch, when):
    monkeypatch.setattr(worker, "GRACE_SECONDS", 0.2)
    bot = sleeper(when, "os.kill(os.getpid(), signal.SIGTERM); time.sleep(1000)")
    assert train("run", **RUN | {"rank_timeout": 1000}, opponents=bot) == 128 + signal.SIGTERM
    assert (tmp_path / "run/checkpoints/000000003.ckpt").exists() == (when == "later")


@posix_only
def test_a_worker_in_which_no_thread_can_run_is_ended_by_its_supervisor(sleeper):
    shorten = "sys.modules['big2.trainer.ranks.supervised']._SLACK_SECONDS = 1; time.sleep(1.2)"
    bot = sleeper("later", f"{shorten}; ctypes.PyDLL(None).sleep(1000)")
    with ThreadPoolExecutor() as pool:  # from a thread, even one worker is a process of its own
        training = pool.submit(big2.train, "run", **TINY | RUN, opponents=bot)
    with pytest.raises(big2.Big2Error, match="rank 0 died or stopped answering"):
        training.result()


def test_a_slow_bot_is_not_a_hung_one(sleeper, tmp_path):
    bot = sleeper("first move", "time.sleep(0.01)")
    assert train("run", games=8, games_per_update=8, rank_timeout=1, opponents=bot) == 0
    assert metrics_of(tmp_path / "run")[0]["time_play"] > 1


def test_a_hang_is_broken_with_only_the_signals_that_windows_has(monkeypatch):
    for name in ("pthread_kill", "SIGHUP"):
        monkeypatch.delattr(signal, name, raising=False)
    monkeypatch.setattr(watchdog, "_WAIT_FOR_A_BEAT", 0.1)
    with pytest.raises(big2.Big2Error, match="no progress"), Watchdog(pytest.fail).watching() as dog:
        dog.limit = 0.1
        while True:
            time.sleep(0.01)


def test_code_that_swallows_the_interruption_is_given_up(monkeypatch):
    monkeypatch.setattr(watchdog, "_WAIT_FOR_A_BEAT", 0.1)
    monkeypatch.setattr(watchdog, "_WAIT_FOR_THE_END", 0.1)
    reasons = []
    with Watchdog(reasons.append).watching() as dog:
        dog.limit = 0.1
        while not reasons:
            try:  # noqa: SIM105
                time.sleep(0.05)
            except BaseException:
                pass
    assert "no progress" in reasons[0]


def test_a_third_ctrl_c_does_not_break_into_the_save():
    steps = []
    with Watchdog(pytest.fail, interactive=True).watching() as dog:
        dog.grace = 100
        try:
            for _ in range(2):
                signal.raise_signal(signal.SIGINT)
                steps.append("training")
        finally:
            signal.raise_signal(signal.SIGINT)
            steps.append("saved")
    assert steps == ["training", "saved"]


class NeverFinishedOnTheGpu:
    """NCCL's group and its call. A `wait` there returns at once, or with a time-out aborts the call."""

    def allreduce(self, tensors):
        return self

    def is_completed(self):
        return False

    def wait(self, *_):
        pytest.fail("it waited for a call that has not finished")


@needs_hash_store
def test_a_rank_that_hangs_under_nccl_is_named_by_the_healthy_ones(monkeypatch):
    monkeypatch.setattr(stores, "_ROLL_CALL_SECONDS", 0.5)
    monkeypatch.setattr(dist, "ProcessGroupGloo", mock.Mock())
    store = dist.HashStore()

    def healthy(rank):
        ranks = Ranks(rank, 3, store)
        # A device other than the CPU that every torch has.
        ranks._routes["meta"] = {"allreduce": [(NeverFinishedOnTheGpu(), "allreduce")]}
        with ranks.waiting_at_most(0.1), pytest.raises(RankError) as failure:
            together.wait()
            ranks.average(torch.zeros(4, device="meta"))
        return str(failure.value)

    together = threading.Barrier(2)
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(healthy, (0, 2))) == ["rank 1 died or stopped answering"] * 2


def test_a_roll_call_ends_though_the_store_never_answers(monkeypatch):
    class Vanished:
        def set(self, *_):
            time.sleep(30)

    monkeypatch.setattr(stores, "_ROLL_CALL_SECONDS", 0.1)
    assert "rank 0 or its launcher" in stores.call_roll(Vanished(), 1, 2)
