"""`big2 train` and `big2 plot` as a user meets them."""

import io
import shlex
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import psutil
import pytest
import torch
from big2.trainer.learning.learner import Learner
from big2.trainer.loop import Trainer
from big2.trainer.reporting import report
from big2.trainer.settings import Settings
from big2.trainer.storage.config_file import read_config
from rich.console import Console

import big2
from big2.__main__ import main
from big2.agents.networks.agent import NetworkAgent
from big2.agents.networks.agent_file import read_agent

from support.training_runs import flags, metrics_of, same_weights, train


def test_a_short_run_of_the_default_settings_learns(tmp_path):
    untrained = NetworkAgent("untrained", Learner(Settings(seed=0), torch.device("cpu")).network, 10)
    assert main(["train", "--run-dir", str(tmp_path), "--games=14000", "--seed=0", "--workers=1"]) == 0
    before, after = (big2.evaluate(agent, "greedy", deals=300) for agent in (untrained, tmp_path))
    assert before.score + before.ci95 < 3 < after.score - after.ci95
    assert not any(line["rolled_back"] for line in metrics_of(tmp_path))


@pytest.mark.slow
@pytest.mark.parametrize("activation", ["relu", "tanh", "silu", "gelu"])
def test_every_other_activation_learns(tmp_path, activation):
    small = {"games_per_update": 128, "minibatch_size": 400, "move_width": 32}
    assert train(tmp_path, games=4000, activation=activation, **small) == 0
    assert big2.evaluate(tmp_path, "greedy", deals=200).score > 2


def test_a_run_leaves_its_files_and_says_what_to_type_next(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert train(None, games=40) == train(None, minutes=0.001) == 0
    by_games, by_minutes = sorted(Path("runs").iterdir())
    assert [(line["update"], line["games"]) for line in metrics_of(by_games)] == [(1, 16), (2, 32), (3, 48)]
    seconds = [0, *(line["seconds"] for line in metrics_of(by_minutes))]
    assert seconds[-2] < 0.06 <= seconds[-1]
    assert b"value_loss" in next(by_games.glob("tensorboard/events.*")).read_bytes()
    printed = capsys.readouterr()
    assert str(by_games / "agent.safetensors") in printed.out
    assert "games/s" in printed.err
    assert main(["plot", str(by_games)]) == 0
    assert (by_games / "curves.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif(sys.platform == "win32", reason="the quoting is a POSIX shell's")
def test_an_odd_folder_name_and_house_rules_survive_in_the_suggested_commands(tmp_path, capsys):
    run, rules = tmp_path / "[red] it's $HOME :smile:", tmp_path / "house.toml"
    rules.write_text("base = 'taiwan'\ntriples = true")
    assert train(run, games=16, rules=rules) == 0
    printed = capsys.readouterr()
    assert str(run) in printed.err
    suggested = shlex.split(next(line for line in printed.out.splitlines() if "big2 eval" in line))
    assert suggested[2] == str(run)
    assert big2.load_rules(suggested[-1]) == big2.load_rules(rules)


def test_a_runs_own_config_repeats_it(tmp_path):
    assert train(tmp_path / "first", games=48, seed=None, rules="taiwan", opponents="random") == 0
    assert (
        main(["train", "--config", str(tmp_path / "first/config.toml"), "--run-dir", str(tmp_path / "again")])
        == 0
    )
    assert same_weights(tmp_path / "first", tmp_path / "again")


def test_init_carries_on_from_an_agent_and_keeps_its_history(tmp_path):
    assert train(tmp_path / "first", games=32, rules="standard") == 0
    assert (
        train(
            tmp_path / "next", games=16, init=tmp_path / "first", seed=2, state_width=None, learning_rate=1e-9
        )
        == 0
    )
    (first, _), (second, description) = (
        (big2.load_agent(tmp_path / run).network, read_agent(tmp_path / run / "agent.safetensors")[1])
        for run in ("first", "next")
    )
    torch.testing.assert_close(first.state_dict(), second.state_dict())
    assert [stage.games for stage in description.history] == [32, 16]
    assert description.trained_rules == big2.load_rules("standard")


def test_init_grows_a_network_which_plays_as_before_and_trains_its_new_units(tmp_path):
    assert train(tmp_path / "first", games=16) == 0
    larger = {"state_width": 24, "move_width": 20, "observation": "extended"}
    assert train(tmp_path / "next", games=16, init=tmp_path / "first", learning_rate=1e-6, **larger) == 0
    first, second = (big2.load_agent(tmp_path / run) for run in ("first", "next"))
    view = big2.Game(seed=0).view()
    assert second.inspect(view).move_values == pytest.approx(first.inspect(view).move_values, abs=1e-3)
    assert second.network.architecture.model_dump().items() >= larger.items()
    assert second.network.head.weight[:, -1].all()


def test_a_run_takes_the_layout_that_its_rules_need(tmp_path):
    rules = "standard with players=3, hand_size=17, multipliers=11:2"
    assert train(tmp_path / "first", games=16) == 0
    assert train(tmp_path / "next", games=32, init=tmp_path / "first", rules=rules, random_rules=0.5) == 0
    assert big2.load_agent(tmp_path / "next").network.architecture.observation == "general"
    assert big2.load_rules(read_config(tmp_path / "next" / "config.toml")["rules"]) == big2.load_rules(rules)


def test_a_config_file_reads_the_same_however_it_was_saved(tmp_path):
    (tmp_path / "house.toml").write_text("triples = false")
    (tmp_path / "config.toml").write_bytes(
        b'\xef\xbb\xbfLearning-Rate = "1e-2"\r\n\r\ngames = 1e3\r\nrules = "house.toml"\r\n'
    )
    expected = {"learning_rate": 0.01, "games": 1000, "rules": {"base": "classic", "triples": False}}
    assert read_config(tmp_path / "config.toml") == expected


@pytest.mark.parametrize(
    ("changes", "config", "message"),
    [
        ({"lerning_rate": 1}, None, "Did you mean '--learning-rate'"),
        ({"games": 0}, None, "games is '0'"),
        ({"minutes": "nan"}, None, "minutes is 'nan'"),
        ({"minutes": 1, "games": 5}, None, "not both"),
        ({"state_width": 10**6}, None, "2048"),
        ({"activation": "swish"}, None, "'silu'"),
        ({"rules": "tiawan"}, None, "Did you mean 'taiwan'"),
        ({"init": "champoin"}, None, "Did you mean 'champion'"),
        ({"init": "greedy"}, None, "not our network"),
        ({"init": "champion"}, None, "state_width is 16"),
        ({"random_rules": 0.5, "observation": "compact"}, None, "to show the rules"),
        ({"eval_opponent": "missing.safetensors"}, None, "missing.safetensors"),
        ({"opponents": "python:nowhere:Bot"}, None, "nowhere"),
        (
            {"workers": 4096, "games_per_update": 65536},
            None,
            "lower games_per_update (now 65,536) or workers",
        ),
        pytest.param(
            {"device": "cuda"},
            None,
            "finds no GPU",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU is here"),
        ),
        ({}, "minuts = 3", "Did you mean 'minutes'"),
        ({}, "minutes = true", "minutes cannot be true"),
        ({}, "opponents = {greedy = '70%'}", "the weight of greedy"),
        ({}, "minutes = ", "not valid TOML"),
        ({}, "version = 99", "needs a newer big2"),
        pytest.param({}, "#" * 2_000_000, "larger than the limit", id="huge"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_run(tmp_path, monkeypatch, capsys, changes, config, message):
    monkeypatch.chdir(tmp_path)
    if config:
        Path("settings.toml").write_text(config)
    for run in ("run", None):
        assert main(flags(run, config=config and "settings.toml", **changes)) != 0
        (line,) = capsys.readouterr().err.splitlines()
        assert message in line
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_the_flag_for_opponents_adds_up_and_alone_clears_them(tmp_path):
    assert main([*flags(tmp_path, games=16, opponents="greedy"), "--opponents", "random"]) == 0
    assert read_config(tmp_path / "config.toml")["opponents"] == ["greedy", "random"]
    assert main([*flags(tmp_path, games=32), "--opponents"]) == 0
    assert read_config(tmp_path / "config.toml")["opponents"] == []


@pytest.mark.parametrize(("built", "advice"), [(False, "install a CUDA build"), (True, "nvidia-smi")])
def test_a_missing_gpu_is_explained_by_the_build_of_torch(tmp_path, monkeypatch, capsys, built, advice):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: built)
    assert train(tmp_path, device="cuda") == 1
    assert advice in capsys.readouterr().err


@pytest.mark.parametrize("allocate", [np.empty, torch.empty])
@pytest.mark.parametrize(
    ("changes", "setting"),
    [({}, "games_per_update (now 16)"), ({"move_width": 256, "move_layers": 2}, "minibatch_size (now 256)")],
)
def test_a_lack_of_memory_names_the_setting_to_lower(
    tmp_path, monkeypatch, capsys, allocate, changes, setting
):
    monkeypatch.setattr(Trainer, "train", lambda *_: allocate(2**57))
    assert train(tmp_path, **changes) == 1
    assert capsys.readouterr().err.endswith(f"big2: error: the machine ran out of memory; lower {setting}\n")


@pytest.mark.parametrize("error", [RuntimeError("PdhAddEnglishCounterW failed"), OSError()])
def test_it_trains_where_the_size_of_the_swap_cannot_be_read(tmp_path, monkeypatch, error):
    monkeypatch.setattr(psutil, "swap_memory", mock.Mock(side_effect=error))
    assert train(tmp_path, games=16) == 0


def test_an_empty_run_dir_is_not_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert train("", games=16) == 2
    assert not list(tmp_path.iterdir())


def test_a_terminal_shows_every_figure(tmp_path, monkeypatch):
    screen = io.StringIO()
    monkeypatch.setattr(report, "console", Console(file=screen, force_terminal=True, width=80))
    assert train(tmp_path, games=32) == 0
    for figure in ("games/s", " left", "policy loss", "value loss", "entropy", "against greedy"):
        assert figure in screen.getvalue()


def test_help_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "big2", "train", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--learning-rate" in done.stdout
    assert not {"torch", "numba", "numpy"} & set(done.stderr.split())
