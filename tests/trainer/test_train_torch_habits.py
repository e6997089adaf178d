"""What people ordinarily do with torch, around training or inside it, works or is refused with the reason."""

import copy
import sys
from contextlib import contextmanager
from functools import partial

import pytest
import torch
from big2.trainer.learning.learner import Learner
from big2.trainer.loop import Trainer
from big2.trainer.storage.checkpoint import Checkpoint, Progress
from big2.trainer.storage.config_file import read_config
from torch import nn
from torch.nn.utils import parametrizations

import big2
from big2.__main__ import main
from big2.agents.networks.agent_file import read_agent
from big2.agents.networks.hardware import CPU
from big2.observations import MOVES

from support.training_runs import TINY, on_ranks, same_weights, tiny_settings, train

SMALL = TINY | {"games": 16, "games_per_update": 8, "minibatch_size": 64, "eval_deals": 2}
OWN = {name: value for name, value in SMALL.items() if not name.endswith("_width")}


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.middle, self.last = nn.Linear(MOVES.size, 8), nn.Linear(8, 8), nn.Linear(8, 2)
        self.change()

    def change(self):
        pass

    def hidden(self, inputs):
        return self.middle(self.first(inputs.moves.to(self.first.weight.dtype) / 10).tanh()).tanh()

    def forward(self, inputs):
        return self.last(self.hidden(inputs)).unbind(1)


def net_with(change=Net.change, **methods):
    return type("Changed", (Net,), {"change": change, **methods})


def loss_after(habit):
    def loss(step):
        habit(step)
        return big2.ppo_loss(step)

    return loss


def trained(network, loss_of_rank=lambda rank: None, workers=1):
    """The tensors before training, and each rank's after it."""
    settings = tiny_settings(**SMALL | {"games": 16 * workers})
    start = Checkpoint(settings, Progress(), Learner(settings, CPU, network).snapshot())

    def work(ranks):
        trainer = Trainer(start, ranks, CPU, network, loss_of_rank(ranks.rank))
        trainer.train(None, lambda: False)
        assert not trainer.checkpoint.progress.undone
        return trainer.checkpoint.tensors

    return start.tensors, *on_ranks(workers, work)


def changed(before, after):
    return {name.split("/")[1] for name in before if not torch.equal(before[name], after[name])}


def replace_gradients(step):
    for weight in step.network.parameters():
        weight.grad = torch.zeros_like(weight)


def replace_data(step):
    for weight in step.network.parameters():
        weight.data = weight.data.clone()


@pytest.mark.parametrize(
    "habit",
    [
        lambda step: step.network.zero_grad(),
        lambda step: torch.optim.SGD(step.network.parameters()).zero_grad(),
        lambda step: (step.values.sum().backward(retain_graph=True), step.network.zero_grad(False)),
        lambda step: torch.autograd.grad(step.values.sum(), step.network.last.weight, retain_graph=True),
        lambda step: copy.deepcopy(step.network),
        replace_gradients,
        replace_data,
    ],
)
def test_a_habit_in_a_loss_changes_nothing_that_is_learnt(habit):
    before, plain = trained(Net)
    torch.testing.assert_close(trained(Net, lambda _: loss_after(habit))[1], plain, rtol=0, atol=0)
    assert len(changed(before, plain)) == 6


@pytest.mark.parametrize("workers", [1, 2])
def test_a_weight_without_a_gradient_is_left_alone_with_its_optimizers_state(workers):
    before, *after = trained(net_with(hidden=torch.no_grad()(Net.hidden)), workers=workers)
    assert [changed(before, one) for one in after] == [{"last.weight", "last.bias"}] * workers


def test_a_weight_that_only_one_rank_uses_learns_on_all():
    def change(self):
        self.spare, self.unused = nn.Linear(8, 8), nn.Linear(8, 8)

    def with_spare(step):
        spare = sum(weight.square().sum() for weight in step.network.spare.parameters())
        return big2.ppo_loss(step) | {"loss": big2.ppo_loss(step)["loss"] + spare}

    before, leader, other = trained(net_with(change), lambda rank: with_spare if rank else None, workers=2)
    torch.testing.assert_close(leader, other, rtol=0, atol=0)
    assert changed(before, leader) & {"spare.weight", "spare.bias", "unused.weight", "unused.bias"} == {
        "spare.weight",
        "spare.bias",
    }


def share_a_weight(self):
    self.twin = nn.Linear(8, 8)
    self.twin.weight = self.middle.weight


def with_sparse_gradients(self, inputs):
    return Net.hidden(self, inputs) + self.table(inputs.moves[:, 0].long())


@pytest.mark.parametrize(
    "network",
    [
        net_with(lambda self: self.double()),
        net_with(lambda self: self.bfloat16()),
        net_with(lambda self: self.middle.requires_grad_(False)),
        net_with(lambda self: parametrizations.spectral_norm(self.middle)),
        net_with(lambda self: parametrizations.weight_norm(self.middle)),
        net_with(lambda self: self.middle.register_forward_hook(lambda _, __, output: 2 * output)),
        net_with(lambda self: self.middle.weight.register_hook(lambda gradient: gradient.clamp(-1, 1))),
        net_with(share_a_weight),
        net_with(
            lambda self: self.add_module("table", nn.Embedding(99, 8, sparse=True)),
            hidden=with_sparse_gradients,
        ),
    ],
)
def test_an_unusual_network_learns_and_resumes_exactly(tmp_path, network):
    whole = big2.train(tmp_path / "whole", network=network, **OWN)
    with pytest.raises(ZeroDivisionError):
        big2.train(tmp_path / "cut", network=network, on_update=lambda _: 1 / 0, **OWN)
    halfway = read_agent(tmp_path / "cut/agent.safetensors")[0]
    assert same_weights(whole.path, big2.train(tmp_path / "cut", network=network).path)
    assert not torch.equal(whole.agent.network.first.weight, halfway["first.weight"])


class Counting(Net):
    count = 0

    def forward(self, inputs):
        self.count += self.training * len(inputs.moves)
        return super().forward(inputs)

    def get_extra_state(self):
        return torch.tensor(self.count)

    def set_extra_state(self, state):
        self.count = int(state)


def test_a_tensor_of_extra_state_is_restored_and_follows_the_leader():
    _, leader, other = trained(Counting, workers=2)
    learner = Learner(tiny_settings(), CPU, Counting)
    learner.restore(other)
    assert learner.network.count == leader["weights/_extra_state"] > 0


def step_by_itself(step):
    optimizer, loss = torch.optim.SGD(step.network.parameters(), 0.1), big2.ppo_loss(step)["loss"]
    loss.backward()
    optimizer.step()
    return loss


@pytest.mark.parametrize(
    ("network", "loss", "reason"),
    [
        (net_with(get_extra_state=lambda _: {"a": 1}), None, "_extra_state is a dict"),
        (net_with(lambda self: self.register_buffer("a", torch.eye(2).to_sparse())), None, "cannot hold"),
        (net_with(lambda self: setattr(self, "a", nn.Parameter(torch.ones(2) * 1j))), None, "complex"),
        (Net, step_by_itself, "leave both to it"),
        (Net, lambda step: step_by_itself(step).detach(), "leave both to it"),
        (Net, loss_after(lambda step: setattr(step.network, "last", nn.Linear(8, 2))), "last.weight was"),
        (
            net_with(lambda self: self.middle.requires_grad_(False)),
            loss_after(lambda step: step.network.requires_grad_()),
            "middle.weight was added, replaced or unfrozen",
        ),
    ],
)
def test_what_the_trainer_cannot_follow_is_refused_in_the_first_update(tmp_path, network, loss, reason):
    with pytest.raises(big2.Big2Error, match=reason):
        big2.train(tmp_path, network=network, loss=loss, on_update=pytest.fail, **OWN)


def in_a_list(self):
    self.more = [nn.Linear(8, 8)]


@pytest.mark.parametrize(
    ("arguments", "warning"),
    [
        ({}, None),
        ({"loss": lambda step: 0 * step.values.mean()}, "nothing is learning"),
        ({"loss": lambda step: step.values.mean().detach().requires_grad_()}, "nothing is learning"),
        ({"learning_rate": 1e-12}, "nothing is learning"),
        (
            {
                "network": net_with(
                    in_a_list, hidden=lambda self, inputs: self.more[0](Net.hidden(self, inputs))
                )
            },
            "outside the network",
        ),
        ({"threads": 2, "opponents": "greedy"}, "threads = 2 is not used"),
    ],
)
def test_wasted_training_gets_one_warning(tmp_path, capsys, arguments, warning):
    big2.train(tmp_path, **OWN | arguments)
    warnings = [line for line in capsys.readouterr().err.splitlines() if "warning" in line]
    assert [warning in line for line in warnings] == [True] * bool(warning)


@contextmanager
def default(setter, value, usual):
    setter(value)
    try:
        yield
    finally:
        setter(usual)


MODES = [
    torch.no_grad,
    torch.inference_mode,
    partial(torch.autocast, "cpu"),
    partial(torch.device, "meta"),
    partial(default, torch.set_default_device, "meta", None),
    partial(default, torch.set_default_dtype, torch.float64, torch.float32),
]
DOOMED = {"precision": "bfloat16", "max_kl": 1e-30, "learning_rate": 1, "max_undos": 1, "games": 4}


@pytest.fixture(scope="module")
def plain_runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    assert train(folder / "good", **SMALL | {"precision": "bfloat16"}) == 0
    assert train(folder / "bad", **SMALL | DOOMED | {"games_per_update": 2}) == 1
    return folder


@pytest.mark.parametrize("mode", MODES)
def test_the_callers_modes_change_neither_training_nor_a_replay(tmp_path, plain_runs, capsys, mode):
    assert main(["diagnose", str(plain_runs / "bad")]) == 0
    replay = capsys.readouterr().out
    with mode():
        made = torch.ones(1, 1, requires_grad=True) @ torch.ones(1, 1)
        assert main(["diagnose", str(plain_runs / "bad")]) == 0
        assert capsys.readouterr().out == replay
        run = big2.train(tmp_path, **SMALL | {"precision": "bfloat16"})
        again = torch.ones(1, 1, requires_grad=True) @ torch.ones(1, 1)
    assert (made.device, made.dtype, made.requires_grad) == (again.device, again.dtype, again.requires_grad)
    assert same_weights(run.path, plain_runs / "good")
    assert big2.evaluate(run.agent, "greedy", deals=2).games == 8


def test_modes_that_a_bot_or_a_callback_sets_do_not_reach_training(tmp_path, monkeypatch, plain_runs):
    def set_modes(_):
        torch.set_grad_enabled(False)
        torch.set_default_dtype(torch.float64)

    bot = "class Bot:\n    def choose(self, view):\n        return view.legal_moves()[0]\n"
    (tmp_path / "no_gradients.py").write_text(f"import torch\ntorch.set_grad_enabled(False)\n{bot}")
    monkeypatch.syspath_prepend(tmp_path)
    changes = {"precision": "bfloat16", "eval_opponent": "python:no_gradients:Bot"}
    run = big2.train(tmp_path / "run", on_update=set_modes, **SMALL | changes)
    del sys.modules["no_gradients"]
    assert same_weights(run.path, plain_runs / "good")
    assert torch.is_grad_enabled()


class Narrow(big2.Network):
    def __init__(self, architecture):
        super().__init__(architecture.model_copy(update={"state_width": 8}))


@pytest.mark.parametrize(("network", "kept"), [(Net, False), (Narrow, True)])
def test_a_setting_that_the_network_ignores_is_named_and_not_stored(tmp_path, capsys, network, kept):
    (tmp_path / "config.toml").write_text("state_width = 192")
    big2.train(tmp_path, network=network, **OWN)
    assert "so it ignores state_width\n" in capsys.readouterr().err
    big2.train(tmp_path, network=network, games=24)
    assert "ignores" not in capsys.readouterr().err
    config, description = read_config(tmp_path / "config.toml"), read_agent(tmp_path / "agent.safetensors")[1]
    assert ("state_width" in config, "move_width" in config) == (False, kept)
    assert not any("--state-width" in stage.command for stage in description.history)
