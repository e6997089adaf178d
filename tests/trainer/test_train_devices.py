"""The way that a GPU is fed. A CPU is fed in the same way, so all of this runs on both."""

import numpy as np
import pytest
import torch
from big2.trainer import loop
from big2.trainer.learning import ppo, rollout
from big2.trainer.learning.learner import Learner
from big2.trainer.learning.schedule import Schedule
from big2.trainer.ranks.group import Ranks
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from big2.__main__ import main
from big2.agents.networks.devices import is_present

from support.training_runs import metrics_of, same_weights, tiny_settings, train

GPUS = [
    pytest.param(name, marks=pytest.mark.skipif(not is_present(name), reason="there is no such GPU"))
    for name in ("cuda", "mps")
]
pytestmark = pytest.mark.parametrize("device", ["cpu", *GPUS])
SHARDED = {"random_rules": 0.7, "observation": "extended", "games_per_update": 32, "precision": "auto"}


class Waits(TorchFunctionMode):
    """Counts the calls that bring a tensor's values to Python, and so wait for a GPU."""

    reads = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        self.reads += function.__name__ in ("item", "tolist", "cpu", "__bool__", "__float__", "__int__")
        return function(*args, **(kwargs or {}))


class Operations(TorchDispatchMode):
    """Counts the operations that a GPU would be given. A view of a tensor is none."""

    count = 0

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        self.count += not operation.is_view
        return operation(*args, **(kwargs or {}))


def test_the_games_do_not_depend_on_the_number_of_threads(device):
    settings = tiny_settings(**SHARDED)
    learner = Learner(settings, torch.device(device))
    alone, together = (
        rollout.play_games(learner, [], settings, np.random.default_rng(0), threads) for threads in (1, 4)
    )
    torch.testing.assert_close(alone[:8], together[:8], rtol=0, atol=0)


def test_playing_waits_once_a_round_however_many_shards_there_are(device, monkeypatch):
    settings, rounds = tiny_settings(**SHARDED), []
    learner = Learner(settings, torch.device(device))
    monkeypatch.setattr(rollout, "beat", lambda: rounds.append(1))
    with Waits() as waits:
        rollout.play_games(learner, [], settings, np.random.default_rng(0))
    assert waits.reads == len(rounds) < 100


@pytest.mark.parametrize("minibatch_size", [10_000, 50])
def test_learning_waits_a_few_times_however_many_steps_it_takes(device, minibatch_size):
    settings, random = tiny_settings(minibatch_size=minibatch_size), np.random.default_rng(0)
    learner = Learner(settings, torch.device(device))
    batch = rollout.play_games(learner, [], settings, random)
    with Waits() as waits:
        outcome, _ = ppo.update(learner, batch, settings, Schedule(0.001, 0.1), Ranks(), random)
    assert outcome.fault is None
    assert 0 < waits.reads <= 7


def test_a_round_and_a_step_take_few_operations_however_many_games_they_hold(device, monkeypatch):
    settings, random, rounds = tiny_settings(games_per_update=200), np.random.default_rng(0), []
    learner = Learner(settings, torch.device(device))
    monkeypatch.setattr(rollout, "beat", lambda: rounds.append(1))
    monkeypatch.setattr(rollout.Passes, "packed", lambda *_, **__: None)  # as on a GPU
    with Operations() as playing:
        batch = rollout.play_games(learner, [], settings, random)
    with Operations() as learning:
        ppo.update(learner, batch, settings, Schedule(0.001, 0.1), Ranks(), random)
    steps = round(batch.decisions / settings.minibatch_size)
    assert 0 < playing.count / len(rounds) < 65
    assert 0 < learning.count / steps < 400


def test_a_run_that_is_rolled_back_stopped_and_resumed_ends_as_one_left_alone(
    device, tmp_path, monkeypatch, capsys
):
    terms_of, advance = ppo.terms_of, loop.Trainer._advance
    state = {"updates": 0, "stop": None}

    def spoil_the_second_update(loss, step):
        terms = terms_of(loss, step)
        return terms | {"loss": terms["loss"] * torch.nan} if state["updates"] == 1 else terms

    def count(trainer, *arguments):
        if state["updates"] == state["stop"]:
            raise OSError("the machine is gone")
        state["updates"] += 1
        return advance(trainer, *arguments)

    monkeypatch.setattr(ppo, "terms_of", spoil_the_second_update)
    monkeypatch.setattr(loop.Trainer, "_advance", count)
    settings = SHARDED | {"device": device, "games": 160, "threads": 2}
    assert train(tmp_path / "whole", **settings) == 0
    state |= {"updates": 0, "stop": 3}
    assert train(tmp_path / "cut", **settings) == 1
    state["stop"] = None
    assert train(tmp_path / "cut", **settings) == 0
    assert [line["rolled_back"] for line in metrics_of(tmp_path / "cut")] == [
        False,
        True,
        False,
        False,
        False,
    ]
    assert same_weights(tmp_path / "whole", tmp_path / "cut")

    monkeypatch.undo()
    assert main(["diagnose", str(tmp_path / "cut")]) == 0
    assert "loss holds NaN" in capsys.readouterr().out
