"""How ranks find each other and notice a loss, with threads for ranks. benchmarks/hosts.py has real hosts."""

import math
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import torch.distributed as dist
from big2.trainer.ranks import group, launch, stores, supervisor
from big2.trainer.ranks.group import Ranks
from big2.trainer.ranks.job import Job, RankError, Result
from big2.trainer.ranks.stores import RelayedStore
from big2.trainer.storage.config_file import read_config

from support.training_runs import PATIENCE, flags, needs_hash_store, train, wait_until


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(stores, "_POLL_SECONDS", 0.01)
    monkeypatch.setattr(stores, "_ROLL_CALL_SECONDS", 1)
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", supervisor.loopback_interface())


class Killable:
    """A rank's wait for the others, which `kill` ends as a restart by torchrun would."""

    def __init__(self, pool, store, rank):
        self._store, self._alive, self.polls = store, True, 0
        self.part = pool.submit(self._join, rank)

    def _join(self, rank):
        threading.current_thread().joining = self
        return stores._fresh_part(self._store, rank, 3)

    def sleep(self):
        self.polls += 1
        if not self._alive:
            raise InterruptedError

    def kill(self):
        wait_until(lambda: self.polls > 3)
        self._alive = False
        assert isinstance(self.part.exception(), InterruptedError)


@needs_hash_store
@pytest.mark.parametrize("restarted", [0, 1])
def test_ranks_meet_though_one_is_restarted_while_they_wait_for_a_third(monkeypatch, restarted):
    class Time:
        def sleep(seconds):
            threading.current_thread().joining.sleep()
            time.sleep(seconds)

    monkeypatch.setattr(stores, "time", Time)
    monkeypatch.setattr(stores, "START_SECONDS", 20)
    store = dist.HashStore()
    with ThreadPoolExecutor(4) as pool:
        ranks = [Killable(pool, store, rank) for rank in (0, 1)]
        ranks[restarted].kill()
        ranks[restarted] = Killable(pool, store, restarted)
        wait_until(lambda: ranks[restarted].polls > 3)
        first, *others = [rank.part.result() for rank in [*ranks, Killable(pool, store, 2)]]
    first.set("address", "here")
    assert all(part.check(["address"]) for part in others)


@needs_hash_store
def test_the_wait_for_a_rank_that_never_starts_ends_and_names_it(monkeypatch):
    monkeypatch.setattr(stores, "START_SECONDS", 0.05)
    with pytest.raises(RankError, match="rank 1, 2 did not start"):
        stores._fresh_part(dist.HashStore(), 0, 3)


def test_a_roll_call_of_a_thousand_ranks_asks_the_store_a_few_times(monkeypatch):
    entries, questions = {f"present/{rank}": b"" for rank in range(1024) if rank != 700}, []
    store = RelayedStore(entries, entries.__setitem__)
    monkeypatch.setattr(store, "check", lambda keys: questions.append(keys) or entries.keys() >= set(keys))
    assert stores.call_roll(store, 0, 1024) == "rank 700 died or stopped answering"
    assert len(questions) == 21


def test_ranks_that_are_no_neighbours_of_a_dead_one_are_not_blamed_with_it():
    entries, met = {}, threading.Barrier(5)
    # On Windows, Gloo closes a lost connection without failing the calls that wait on it.
    patience = 20 if sys.platform == "win32" else math.inf

    def one(rank):
        with closing(Ranks(rank, 5, RelayedStore(entries, entries.__setitem__))) as ranks:
            met.wait()
            if rank != 2:
                with ranks.waiting_at_most(patience), pytest.raises(RankError) as failure:
                    ranks.mean(range(100))
                return str(failure.value)

    with ThreadPoolExecutor(5) as pool:
        assert set(pool.map(one, range(5))) == {None, "rank 2 died or stopped answering"}


@pytest.mark.parametrize("reachable", [True, False])
def test_a_callback_may_take_any_time_while_its_machine_answers(monkeypatch, reachable):
    asked = threading.Semaphore(0)
    monkeypatch.setattr(group, "answers", lambda *_: asked.release() or reachable)
    monkeypatch.setattr(group, "call_roll", lambda *_: "rank 0 is gone")
    entries, gave_up = {}, threading.Event()

    def callback():
        assert all(asked.acquire(timeout=PATIENCE) for _ in range(2)) if reachable else gave_up.wait(PATIENCE)

    def one(rank):
        with closing(Ranks(rank, 2, RelayedStore(entries, entries.__setitem__))) as ranks:
            if rank == 0:
                return ranks.awaiting_leader(callback) if reachable else callback()
            try:
                with ranks.waiting_at_most(0.05):
                    return ranks.awaiting_leader(pytest.fail)
            except RankError as error:
                return gave_up.set() or str(error)

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(one, range(2))) == [None, None if reachable else "rank 0 is gone"]


def test_under_torchrun_a_script_that_cannot_be_interrupted_exits_to_be_restarted(tmp_path, monkeypatch):
    def hang(job, watchdog, timeout):
        watchdog._give_up("it hangs")
        return Result()

    statuses = []
    for name, value in {"RANK": "0", "WORLD_SIZE": "2", "MASTER_ADDR": "127.0.0.1"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(launch, "_work_here", hang)
    monkeypatch.setattr(launch.os, "_exit", statuses.append)
    launch.launch(Job(tmp_path, {}), may_exit=False)
    assert statuses == [1]


def test_without_a_loopback_interface_one_worker_trains(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(supervisor.psutil, "net_if_addrs", dict)
    assert train(tmp_path, games=16, workers=2) == 0
    assert "no loopback interface" in capsys.readouterr().err
    assert read_config(tmp_path / "config.toml")["workers"] == 1


@pytest.mark.slow
def test_where_gloo_has_no_transport_one_worker_trains(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GLOO_DEVICE_TRANSPORT", "NONE")  # torch then fails as such a build does
    assert train(tmp_path, games=16, workers=2) == 0
    assert "unsupported gloo device), so the run has one worker and not 2" in capsys.readouterr().err
    assert read_config(tmp_path / "config.toml")["workers"] == 1


@pytest.mark.slow
def test_a_torch_without_distributed_trains_on_one_worker(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import torch.distributed as dist\n"
        "dist.is_available = lambda: False\n"
        "del dist.Store, dist.PrefixStore, dist.ProcessGroupGloo, dist.rendezvous\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    command = [sys.executable, "-m", "big2", *flags(tmp_path / "run", games=16, workers=2)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    assert "so the run has one worker and not 2" in done.stderr
