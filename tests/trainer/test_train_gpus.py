"""Training on a GPU, as far as a machine without one can tell."""

import os

import pytest
import torch
from big2.trainer.diagnose import diagnose
from big2.trainer.learning.yardstick import Yardstick
from big2.trainer.loop import Trainer
from big2.trainer.ranks.launch import _count_workers
from big2.trainer.storage.config_file import read_config
from torch import nn

import big2
from big2.__main__ import main
from big2.agents.networks import devices
from big2.agents.networks.agent_file import read_agent
from big2.agents.networks.network import Network
from big2.agents.search.belief_model import BeliefModel
from big2.observations import HISTORY, MOVES

from support.mps_lists import lacking
from support.stand_in_gpu import DEVICE, as_the_only_gpu
from support.training_runs import TINY, metrics_of, same_weights, tiny_settings, train

ONE_UPDATE = {"games": 1, "games_per_update": 1, "eval_deals": 2, "threads": 1, "device": "mps"}
OWN = {name: value for name, value in (TINY | ONE_UPDATE).items() if not name.endswith("_width")}


@pytest.fixture
def gpu(monkeypatch):
    with as_the_only_gpu(monkeypatch) as gpu:
        monkeypatch.setattr(Trainer, "warm_up", lambda _: None)  # each round of play is slow here
        yield gpu


@pytest.fixture
def unscored_gpu(gpu, monkeypatch):
    play = Yardstick.play
    monkeypatch.setattr(
        Yardstick, "play", lambda self, _, deals: play(self, Network(tiny_settings().architecture), deals)
    )
    return gpu


class Dropping(nn.Module):
    history_length = 1

    def __init__(self):
        super().__init__()
        self.moves, self.turn = nn.Linear(MOVES.size, 2), nn.Linear(HISTORY.size, 2)
        self.dropout = nn.Dropout(0.5)

    def forward(self, inputs):
        turns = self.turn(inputs.history[:, 0].float()).index_select(0, inputs.owners)
        return self.dropout(self.moves(inputs.moves / 100) + turns).unbind(1)

    def values_with_hands(self, inputs, hands):
        return self(inputs)[1] + hands.float().mean()


def test_an_update_keeps_to_one_device_and_to_what_apples_gpu_has(gpu, tmp_path):
    assert train(tmp_path, **ONE_UPDATE, learn_share=0.5, opponents="champion") == 0
    assert not metrics_of(tmp_path)[0]["rolled_back"]
    assert torch.ops.aten.baddbmm.default in gpu.operations  # Muon's
    assert not lacking(gpu.operations)


@pytest.mark.parametrize("flag", ["auto", None])
def test_a_run_stores_the_device_that_auto_came_to(unscored_gpu, tmp_path, flag):
    (tmp_path / "config.toml").write_text("" if flag else 'device = "auto"')
    changes = {"device": flag, "minibatch_size": None, "precision": "auto", "random_rules": 1}
    assert train(tmp_path, **ONE_UPDATE | changes) == 0
    config = read_config(tmp_path / "config.toml")
    assert (config["device"], config["minibatch_size"]) == ("mps", 16384)
    assert "--device mps" in read_agent(tmp_path / "agent.safetensors")[1].history[-1].command
    assert not lacking(unscored_gpu.operations)


def test_the_stand_in_notices_mixed_devices_and_the_lists_what_mps_lacks(gpu, tmp_path):
    def forgetful(step):
        return (step.values * torch.ones(len(step.values))).mean()

    with pytest.raises(AssertionError, match="mixes the GPU's tensors with the CPU's"):
        big2.train(tmp_path, loss=forgetful, **TINY | ONE_UPDATE)
    ones = torch.ones(2, device=DEVICE)
    torch.geqrf(ones[None]), torch.arange(2, dtype=torch.uint8, device=DEVICE), ones.double()
    assert lacking(gpu.operations) == {"geqrf", "arange", "_to_copy"}


def test_dropout_on_a_gpu_resumes_exactly_and_leaves_the_callers_seeds(gpu, unscored_gpu, tmp_path):
    before, settings = devices.random_state(DEVICE), OWN | {"network": Dropping, "games": 2}
    whole = big2.train(tmp_path / "whole", **settings)
    assert all(map(torch.equal, before, devices.random_state(DEVICE)))
    with pytest.raises(ZeroDivisionError):
        big2.train(tmp_path / "cut", on_update=lambda _: 1 / 0, **settings)
    gpu.manual_seed(99)
    assert same_weights(whole.path, big2.train(tmp_path / "cut", network=Dropping).path)
    assert not lacking(gpu.operations)


def test_a_run_on_the_cpu_and_its_replay_seed_no_gpu(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "manual_seed_all", pytest.fail)
    monkeypatch.setattr(torch.cuda, "manual_seed", pytest.fail)
    monkeypatch.setattr(torch.mps, "manual_seed", pytest.fail)
    assert train(tmp_path, games=16, max_kl=1e-30, max_undos=1) == 1
    assert main(["diagnose", str(tmp_path)]) == 0


def test_a_clean_replay_on_a_gpu_names_dropout_and_not_the_hardware(gpu, unscored_gpu, tmp_path, capsys):
    def spoilt(step):
        return step.values.mean() * torch.nan

    with pytest.raises(big2.Big2Error, match="rolled back"):
        big2.train(tmp_path, network=Dropping, loss=spoilt, max_undos=1, **OWN)
    before = devices.random_state(DEVICE)
    diagnose(tmp_path, Dropping, big2.ppo_loss)
    assert "your code draws random numbers" in capsys.readouterr().out
    assert all(map(torch.equal, before, devices.random_state(DEVICE)))
    assert not lacking(gpu.operations)


@pytest.mark.parametrize("own_code", [False, True])
def test_on_cuda_a_users_code_adds_in_a_fixed_order(monkeypatch, own_code):
    def modes():
        return torch.are_deterministic_algorithms_enabled(), "CUBLAS_WORKSPACE_CONFIG" in os.environ

    monkeypatch.delenv("CUBLAS_WORKSPACE_CONFIG", raising=False)
    monkeypatch.setattr(torch.cuda, "device", lambda _: torch.no_grad())
    monkeypatch.setattr(devices, "_generators", lambda _: [torch])
    with devices.borrowing(torch.device("cuda", 0), own_code=own_code):
        assert modes() == (own_code, own_code)
    assert modes() == (False, False)


@pytest.mark.parametrize("present", [["cuda", "mps", "cpu"], ["mps", "cpu"], ["cpu"]])
def test_auto_takes_the_best_device_and_a_worker_for_each_of_them(monkeypatch, present):
    monkeypatch.setattr(devices, "is_present", present.__contains__)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 3)
    assert devices.resolve("auto") == present[0]
    workers = _count_workers({"device": "cpu", "workers": 7}, {"device": "auto"})
    assert workers == {"cuda": 3, "mps": 1, "cpu": 7}[present[0]]


def test_beliefs_learn_on_a_gpu_and_their_history_names_it(gpu, tmp_path):
    path = tmp_path / "beliefs.safetensors"
    flags = ["--agents", "greedy", "--init", "none", "--games", "10", "--device", "auto"]
    assert main(["train-beliefs", str(path), *flags]) == 0
    assert BeliefModel(path).description.history[-1].command.endswith("--device mps")
    assert torch.ops.aten.addcdiv_.default in gpu.operations  # AdamW's
    assert not lacking(gpu.operations)


def test_apples_gpu_is_refused_with_a_torch_that_lacks_our_operations(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch, "__version__", type(torch.__version__)("2.9.1"))
    assert train(tmp_path, device="mps") == 1
    assert "torch 2.10 or later" in capsys.readouterr().err
