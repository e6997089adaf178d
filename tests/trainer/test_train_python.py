"""`big2.train`: the same runs as the command's, in a process that belongs to someone else."""

import json
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import traceback
from functools import partial

import numpy as np
import pytest
import threadpoolctl
import torch
from big2.trainer.ranks.supervisor import loopback_interface

import big2

from support.training_runs import PATIENCE, TINY, metrics_of, running, same_weights, train

# No guard for __main__, and a class, a loss and a global that no worker could import.
SCRIPT = """
import json, os, sys
import torch
import big2

print("the script starts")
WIDTH = 8

class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.hidden = torch.nn.Linear(big2.observations.MOVES.size, WIDTH)
        self.head = torch.nn.Linear(WIDTH, 2)

    def forward(self, inputs):
        return self.head(self.hidden(inputs.moves / 100)).unbind(1)

def loss(step):
    return big2.ppo_loss(step) | {"width": torch.tensor(float(WIDTH))}

seen, settings = [], json.loads(sys.argv[1])
for games in map(int, sys.argv[2:]):
    run = big2.train("run", network=Net, loss=loss, on_update=seen.append, games=games, **settings)
if os.environ.get("RANK", "0") == "0":
    assert seen == run.metrics, seen
    assert [metrics["width"] for metrics in seen] == [WIDTH] * 3
    assert big2.evaluate(run.agent, "greedy", deals=2).games == 8
print("the script ends", run.finished, len(seen))
"""


def test_a_run_from_python_is_the_run_of_the_command(tmp_path):
    settings = {"games": 48, "learning_rate": 0.01, "opponents": "random", "rules": "taiwan"}
    assert train(tmp_path / "command", **settings) == 0
    (tmp_path / "settings.toml").write_text("learning_rate = 0.01\ngames = 5")
    as_objects = {
        "games": np.int64(48),
        "opponents": ("random",),
        "rules": big2.load_rules("taiwan"),
        "init": None,
    }
    with torch.no_grad():
        run = big2.train(tmp_path / "python", config=tmp_path / "settings.toml", **TINY, **as_objects)
    assert same_weights(tmp_path / "command", run.path)
    assert run.finished
    score = big2.evaluate(run.path, "greedy", deals=20).score

    later = big2.train(run.path, games=128, learning_rate=0.05)
    assert big2.evaluate(run.agent, "greedy", deals=20).score == score
    assert big2.evaluate(later.agent, "greedy", deals=20).score != score
    assert run.metrics == later.metrics[:3] == metrics_of(run.path)[:3]


def state_of_the_process():
    return {
        "signals": [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        "environment": dict(os.environ),
        "torch": (torch.get_num_threads(), torch.get_default_dtype(), torch.get_rng_state().tolist()),
        "pools": {pool["filepath"]: pool["num_threads"] for pool in threadpoolctl.threadpool_info()},
        "streams": (sys.stdout, sys.stderr, sys.excepthook),
    }


@pytest.mark.parametrize("fails", [False, True])
def test_the_callers_process_is_left_as_it_was(tmp_path, monkeypatch, request, fails):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    request.addfinalizer(partial(torch.set_default_dtype, torch.float32))
    big2.train(tmp_path / "first", games=16, **TINY)  # which loads the libraries that a run needs
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    torch.set_num_threads(3)
    torch.set_default_dtype(torch.float64)
    before, threads = state_of_the_process(), set(threading.enumerate())
    try:
        big2.train(tmp_path / "second", games=16, on_update=lambda _: 1 / (not fails), **TINY)
    except ZeroDivisionError:
        assert fails
    assert state_of_the_process() == before
    assert set(threading.enumerate()) <= threads  # one that an earlier test left may have ended


@pytest.mark.parametrize("workers", [1, 2])
def test_a_slow_on_update_costs_nothing_and_its_error_saves_the_run(tmp_path, capsys, workers):
    def on_update(metrics):
        seen.append((time.monotonic(), metrics["seconds"]))
        if metrics["update"] == 2:
            time.sleep(4)
        if metrics["update"] == 3:
            raise StopIteration("good enough")

    seen, settings = [], TINY | {"workers": workers, "rank_timeout": 3, "checkpoint_every": 100}
    with pytest.raises(StopIteration, match="good enough"):
        big2.train(tmp_path, games=10**6, on_update=on_update, **settings)
    passed, counted = np.subtract(seen[2], seen[1])
    assert counted < passed - 3.9
    assert len(metrics_of(tmp_path)) == 3
    assert (tmp_path / "checkpoints/000000003.ckpt").exists()
    assert "games/s" in capsys.readouterr().err  # also from a worker, as a notebook needs


@pytest.mark.parametrize("workers", [1, 2])
def test_an_error_in_the_users_code_arrives_with_its_type_and_traceback(tmp_path, workers):
    class MyError(Exception):
        def __init__(self, first, second):
            super().__init__(f"{first} {second}")

    def broken_loss(step):
        if workers == 1 or "big2-rank-1" in sys.argv:
            raise MyError("my own", "mistake")
        return big2.ppo_loss(step)

    with pytest.raises(MyError, match="my own mistake") as failure:
        big2.train(tmp_path, games=64, loss=broken_loss, **TINY | {"workers": workers})
    assert 'raise MyError("my own", "mistake")\n' in "".join(traceback.format_exception(failure.value))
    assert failure.traceback[-1]._rawentry.tb_lasti >= 0  # or IPython searches for the instruction for ever


def test_a_signal_saves_the_run_and_then_does_what_the_caller_set_it_to(tmp_path, request):
    heard = []
    handlers = {
        signal.SIGINT: signal.default_int_handler,
        signal.SIGTERM: lambda number, _: heard.append(number),
    }
    for number, handler in handlers.items():
        request.addfinalizer(partial(signal.signal, number, signal.signal(number, handler)))
    with pytest.raises(KeyboardInterrupt):
        big2.train(tmp_path, games=10**6, on_update=lambda _: signal.raise_signal(signal.SIGINT), **TINY)
    run = big2.train(tmp_path, on_update=lambda _: signal.raise_signal(signal.SIGTERM), **TINY)
    assert (heard, run.finished) == ([signal.SIGTERM], False)
    assert [metrics["update"] for metrics in run.metrics] == [1, 2, 3, 4]


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_process_that_on_update_forks_can_be_terminated(tmp_path):
    def on_update(_):
        child = multiprocessing.get_context("fork").Process(target=signal.raise_signal, args=[signal.SIGTERM])
        child.start()
        child.join()
        assert child.exitcode == -signal.SIGTERM

    assert big2.train(tmp_path, games=16, on_update=on_update, **TINY).finished


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"lerning_rate": 1}, "Did you mean 'learning_rate'"),
        ({"games": True}, "games cannot be True"),
        ({"games": 1.5}, "games is 1.5"),
        ({"network": torch.nn.Linear(1, 1)}, "pass Net rather than Net()"),
        ({"network": "python:nowhere:Net"}, "No module named 'nowhere'"),
        ({"loss": 3}, "loss must be a function"),
        ({"on_update": []}, "on_update must be a function"),
        ({"opponents": [big2.load_agent("greedy")]}, "takes an agent's name"),
        ({"opponents": {"greedy": -1}}, "the weight of greedy must be a number"),
        ({"loss": partial(print, threading.Lock()), "workers": 2}, "cannot be sent to the workers"),
    ],
)
def test_a_bad_argument_is_named_and_leaves_no_run(tmp_path, arguments, message):
    with pytest.raises(big2.Big2Error) as failure:
        big2.train(tmp_path / "run", **TINY | arguments)
    assert message in str(failure.value)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_script_with_no_guard_trains_its_own_class_on_two_workers(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "script.py", json.dumps(TINY | {"workers": 2}), "96"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("the script starts") == 1
    assert done.stdout.endswith("the script ends True 3\n")


@pytest.mark.slow
def test_that_script_trains_twice_as_two_ranks_that_are_started_by_hand(tmp_path):
    """With the variables that torchrun sets, which is also the way to several machines on Windows."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        meeting = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(probe.getsockname()[1]), "WORLD_SIZE": "2"}
    environment = os.environ | meeting | {"GLOO_SOCKET_IFNAME": loopback_interface(), "USE_LIBUV": "0"}
    environment["PYTHONIOENCODING"] = "utf-8"  # a script's own output is in Windows' code page otherwise
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "script.py", json.dumps(TINY | {"workers": None}), "64", "96"]
    with (
        running(command, cwd=tmp_path, env=environment | {"RANK": "0"}) as leader,
        running(command, cwd=tmp_path, env=environment | {"RANK": "1"}) as other,
    ):
        for rank, updates_seen in ((leader, 3), (other, 0)):
            output, errors = rank.communicate(timeout=PATIENCE)
            assert rank.returncode == 0, errors
            assert output.endswith(f"the script ends True {updates_seen}\n")
