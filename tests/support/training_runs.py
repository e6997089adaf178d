"""Small training runs, in this process or as a user would start them."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from unittest import mock

import psutil
import pytest
import torch
import torch.distributed as dist
from big2.trainer.ranks.group import Ranks
from big2.trainer.ranks.job import Machine
from big2.trainer.ranks.stores import RelayedStore
from big2.trainer.ranks.supervisor import loopback_interface
from big2.trainer.settings import Settings, flag_of
from safetensors.torch import load_file

from big2.__main__ import main

TINY = {
    "state_width": 16,
    "move_width": 16,
    "games_per_update": 16,
    "minibatch_size": 256,
    "eval_deals": 4,
    "eval_opponent": "greedy",
    "precision": "float32",
    "seed": 1,
    "workers": 1,
}
BIG2 = [sys.executable, "-m", "big2"]
PATIENCE = 150  # seconds; only a broken run waits this long
needs_hash_store = pytest.mark.skipif(not hasattr(dist, "HashStore"), reason="torch has none on Windows")


def tiny_settings(**changes):
    return Settings(**(TINY | {"games": 1000} | changes))


def flags(run, **changes):
    """The arguments of `big2 train` for a tiny run. A change to None leaves that flag out."""
    settings = {"run_dir": run} | TINY | changes
    words = [[flag_of(name), str(value)] for name, value in settings.items() if value is not None]
    return ["train", *(word for pair in words for word in pair)]


def train(run, **changes):
    return main(flags(run, **changes))


def metrics_of(run):
    path = run / "metrics.jsonl"
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    return [json.loads(line) for line in lines if line.endswith("\n")]


def same_weights(first, second):
    ours, theirs = (load_file(run / "agent.safetensors") for run in (first, second))
    return all(torch.equal(ours[name], theirs[name]) for name in ours)


def on_ranks(count, work, machines=()):
    """`work(ranks)` of each rank, as threads of this process, which start far sooner than workers do.

    `machines` has the number of workers on each, if they are to act as if there were several.
    """
    entries = {}
    places = [
        Machine(number, len(machines), worker, workers)
        for number, workers in enumerate(machines)
        for worker in range(workers)
    ] or [None] * count

    def one(rank):
        with closing(Ranks(rank, count, RelayedStore(entries, entries.__setitem__), places[rank])) as ranks:
            result = work(ranks)
            ranks.mean([0])  # so that none leaves while another still talks to it
            return result

    with (
        mock.patch.dict(os.environ, GLOO_SOCKET_IFNAME=loopback_interface()),
        ThreadPoolExecutor(count) as pool,
    ):
        return list(pool.map(one, range(count)))


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def wait_for_update(process, run, update):
    wait_until(lambda: process.poll() is not None or len(metrics_of(run)) >= update)
    assert process.poll() is None, process.stderr.closed or process.communicate()[1]


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def running(command, **options):
    """A process whose whole family is ended with the test."""
    pipe = subprocess.PIPE
    process = psutil.Popen(command, stdout=pipe, stderr=pipe, encoding="utf-8", **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            for member in [*process.children(recursive=True), process]:
                member.kill()
        process.wait(PATIENCE)
        process.stdout.close()
        process.stderr.close()
