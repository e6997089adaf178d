"""A user's network gets all that ours does, through the commands and functions that a user has."""

import importlib
import shlex
import sys
from pathlib import Path

import pytest
import torch

import big2
from big2.__main__ import main
from big2.observations import COMPACT, MOVES

from support.training_runs import TINY, same_weights, train

MY_NET = """
import torch
from torch import nn

class Net(nn.Module):
    history_length = 2
    spoil = False

    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(98, 8), nn.BatchNorm1d(8), nn.Dropout(0.1), nn.Linear(8, 2))
        self.register_buffer("steps", torch.zeros(()))

    def forward(self, inputs):
        if self.training:
            self.steps += torch.nan if Net.spoil else 1
        return self.body(inputs.moves / 100).unbind(1)
"""
NAME = "python:my_net:Net"


@pytest.fixture
def net(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("my_net.py").write_text(MY_NET)
    yield importlib.import_module("my_net").Net
    del sys.modules["my_net"]


def test_a_run_of_the_command_resumes_exactly_in_python_and_loads_in_every_way(net, capsys):
    assert train("whole", network=NAME, games=48, snapshot_every=2) == 0
    printed = capsys.readouterr()
    assert "Net is no subclass of big2.Network, so it ignores state_width, move_width" in printed.err
    _, *suggested = shlex.split(next(line for line in printed.out.splitlines() if "big2 eval" in line))
    assert suggested[1] == f"{NAME}@whole"
    assert main([*suggested[:2], "--against", "greedy", "--deals", "2"]) == 0

    with pytest.raises(ZeroDivisionError):
        big2.train("broken", network=net, games=48, on_update=lambda now: 1 / (now["update"] - 2), **TINY)
    (snapshot,) = Path("whole/snapshots").iterdir()
    halfway = [big2.load_agent(path, network=net).network.state_dict() for path in (snapshot, "broken")]
    torch.testing.assert_close(*halfway, rtol=0, atol=0)

    with pytest.raises(big2.Big2Error, match="pass network="):
        big2.train("broken")
    run = big2.train("broken", network=net)
    assert same_weights(run.path, Path("whole"))
    view = big2.Game(seed=0).view()
    assert run.agent.inspect(view).value == big2.load_agent(f"{NAME}@whole").inspect(view).value


def test_a_buffer_that_goes_bad_is_rolled_back_with_the_weights(net):
    def on_update(metrics):
        net.spoil = metrics["update"] == 1

    settings = TINY | {"minibatch_size": 10**6, "snapshot_every": 1}
    run = big2.train("run", network=net, games=48, on_update=on_update, **settings)
    assert [metrics["rolled_back"] for metrics in run.metrics] == [False, True, False]
    before, undone, after = (
        big2.load_agent(path, network=net).network.state_dict()
        for path in sorted(Path("run/snapshots").iterdir())
    )
    torch.testing.assert_close(before, undone, rtol=0, atol=0)
    assert (undone["steps"], after["steps"]) == (1, 2)


def test_a_subclass_of_our_network_follows_the_settings_and_starts_from_the_same_weights(tmp_path, capsys):
    class Same(big2.Network):
        pass

    settings = TINY | {"games": 16, "move_layers": 1, "learning_rate": 1e-9}
    ours, theirs = (big2.train(tmp_path / str(bool(own)), network=own, **settings) for own in (None, Same))
    assert type(theirs.agent.network) is Same
    torch.testing.assert_close(ours.agent.network.state_dict(), theirs.agent.network.state_dict())
    assert "ignores" not in capsys.readouterr().err


def test_a_wrong_shape_is_reported_before_anything_is_written(tmp_path):
    class ByDecision(big2.Network):
        def forward(self, inputs):
            return super().forward(inputs)[0], torch.zeros(len(inputs.states))

    with pytest.raises(big2.Big2Error, match=r"the values of ByDecision\.forward must have the shape"):
        big2.train(tmp_path / "run", network=ByDecision, **TINY)
    assert not list(tmp_path.iterdir())


def test_columns_pick_the_cells_that_a_layout_names():
    view = big2.Game(seed=0).view()
    moves = view.move_features()
    assert (
        moves[:, MOVES.columns("plans.plays", "strongest plan")] == MOVES.named(moves)["plans"]["plays"][:, 1]
    ).all()
    assert moves[0, MOVES.columns("rest.cards_left")].tolist() == [12]
    with pytest.raises(big2.Big2Error, match=r"Did you mean 'rest\.cards_left'"):
        MOVES.columns("rest.card_left")
    with pytest.raises(big2.Big2Error, match="must be 'next seat' or"):
        COMPACT.columns("opponents.cards_left")
