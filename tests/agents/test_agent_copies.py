"""Agents in copies and in forked children: they run, and without a seed they share no draws."""

import copy
import os
import subprocess
import sys

import joblib
import numpy as np
import pytest

import big2
from big2.agents.weights_2018 import SHAPES

FORKED = """
import multiprocessing, torch, big2

class Bot:
    def __init__(self):
        self.weights = torch.randn(500, 500).tanh()

    def choose(self, view):
        return view.legal_moves()[int((self.weights @ self.weights).sum().isnan())]

def play(_):
    for agent in ("champion", "2018:weights", loaded):
        assert big2.evaluate(agent, "greedy", deals=30).games == 120
    big2.play_out([big2.Game(0)] * 30, "champion")
    big2.play_games(["python:__main__:Bot", "greedy", "greedy", "greedy"], 1)
    return big2.play_out([big2.Game(0)] * 10, unseeded).tobytes()

torch.set_num_threads(2)
loaded, unseeded = big2.load_agent("champion"), big2.load_agent("random")
seen = {play(0)}
with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
    print(len(seen | set(pool.map_async(play, range(2), chunksize=1).get(120))))
"""


def draws(agent):
    view = big2.Game(seed=3, rules="standard").view()
    return tuple(agent.choose(view) for _ in range(40))


def test_copies_share_their_draws_only_if_there_is_a_seed():
    for seed, different in ((None, 3), (0, 1)):
        agent = big2.load_agent("random", seed=seed)
        draws(agent)
        assert len({draws(copy.deepcopy(agent)) for _ in range(3)}) == different


@pytest.mark.parametrize("name", ["random", "champion"])
def test_reseeding_replaces_an_agents_draws(name):
    agents = [big2.load_agent(name, sample=True, seed=seed) for seed in (None, 1)]
    for agent in agents:
        agent.reseed(np.random.default_rng(5))
    first, second = (big2.play_games(agent, 20, seed=0).scores for agent in agents)
    assert np.array_equal(first, second)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
def test_networks_play_in_children_forked_after_the_parent_has_used_its_threads(tmp_path):
    random = np.random.default_rng(0)
    joblib.dump([random.normal(0, 0.05, shape).astype(np.float32) for shape in SHAPES], tmp_path / "weights")
    environment = os.environ | {
        "OMP_NUM_THREADS": "2",
        "OPENBLAS_NUM_THREADS": "2",
        "OMP_WAIT_POLICY": "passive",
    }
    command = [sys.executable, "-c", FORKED]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.stdout == "3\n", done.stderr
