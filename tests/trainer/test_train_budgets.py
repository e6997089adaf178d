"""What follows from a run's budget: its defaults, its schedule and the size of its batches."""

import itertools

import pytest
from big2.trainer.defaults import new_settings
from big2.trainer.settings import Settings
from big2.trainer.storage.config_file import read_config
from big2.trainer.storage.folder import RunFolder
from big2.trainer.storage.start import starting_point

import big2

from support.training_runs import TINY, metrics_of, same_weights, train


def rates_of(run):
    return [line["learning_rate"] for line in metrics_of(run)]


def stop_after(run, updates, **settings):
    def stop(metrics):
        if metrics["update"] == updates:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        big2.train(run, on_update=stop, **TINY | settings)


def test_a_longer_run_gets_a_wider_network_larger_batches_and_a_lower_rate():
    runs = [new_settings({"minutes": minutes, "workers": 1}) for minutes in (0.2, 2, 20, 200)]
    for shorter, longer in itertools.pairwise(runs):
        assert longer.move_width > shorter.move_width and longer.learning_rate < shorter.learning_rate
        assert longer.minibatch_size > shorter.minibatch_size
    assert [run.eval_opponent for run in runs] == ["heuristic", "heuristic", "champion", "champion"]


def test_more_workers_widen_the_network_but_not_a_workers_batch():
    one, many = (new_settings({"minutes": 2, "workers": workers}) for workers in (1, 16))
    assert many.state_width > one.state_width and many.minibatch_size == one.minibatch_size
    assert new_settings({"games": 240_000 * 16, "workers": 16}).architecture == many.architecture


@pytest.mark.parametrize(
    ("values", "clip"),
    [
        ({}, 1),
        ({"minutes": 0.2, "init": "champion"}, 1),
        ({"minutes": 20}, 0.2),
        ({"learning_rate": 0.03}, 0.2),
        ({"epochs": 3}, 0.2),
        ({"loss": "python:my:loss"}, 0.2),
        ({"clip": 0.1}, 0.1),
    ],
)
def test_only_a_run_of_small_steps_goes_without_the_usual_clip(values, clip):
    assert new_settings({"minutes": 60, "workers": 1} | values).clip == clip


def test_a_named_setting_and_a_users_network_are_left_alone():
    assert new_settings({"minutes": 0.2, "state_width": 100}).state_width == 100
    assert new_settings({"minutes": 0.2, "network": "python:my:Net"}).state_width == Settings().state_width


def test_the_config_records_the_choice_and_a_larger_budget_keeps_it(tmp_path):
    for games in (16, 32):
        assert train(tmp_path, games=games, state_width=None) == 0
        assert read_config(tmp_path / "config.toml")["state_width"] == 64


def test_a_config_of_release_2_keeps_its_schedule(tmp_path):
    (tmp_path / "old.toml").write_text("version = 2\nminutes = 600")
    assert read_config(tmp_path / "old.toml") == {"minutes": 600, "decay_share": 1, "grow_batch_after": 0}


def test_the_rate_holds_until_the_last_share_of_the_budget(tmp_path):
    assert train(tmp_path, games=16 * 16, learning_rate=0.01, decay_share=0.25) == 0
    assert rates_of(tmp_path)[4:] == pytest.approx([0.01] * 9 + [0.0075, 0.005, 0.0025])


def test_a_larger_budget_does_not_raise_the_rate(tmp_path):
    stop_after(tmp_path, 6, games=16 * 10, learning_rate=0.01)
    assert train(tmp_path, games=16 * 20) == 0
    assert rates_of(tmp_path)[5:] == pytest.approx(
        [0.005, *[0.004] * 7, *(n * 0.0005 for n in range(7, 0, -1))]
    )


def test_a_finished_run_that_is_extended_warms_up_to_a_quarter(tmp_path):
    assert train(tmp_path, games=16 * 2, learning_rate=0.01) == 0
    stop_after(tmp_path, 8, games=16 * 100)
    assert rates_of(tmp_path)[2:] == pytest.approx([0.0005, 0.001, 0.0015, 0.002, 0.0025, 0.0025])


def test_a_new_rate_is_the_new_peak(tmp_path):
    assert train(tmp_path, games=16 * 5, learning_rate=0.01, decay_share=0.5) == 0
    stop_after(tmp_path, 6, games=16 * 100, learning_rate=0.005)
    assert rates_of(tmp_path)[-1] == 0.005


def test_the_batch_grows_to_four_times_its_size_and_a_resume_is_exact(tmp_path):
    settings = {"games": 500, "grow_batch_after": 16}
    assert train(tmp_path / "whole", **settings) == 0
    games = [0, *(line["games"] for line in metrics_of(tmp_path / "whole"))]
    sizes = [after - before for before, after in itertools.pairwise(games)]
    assert sizes[:4] == [16, 16, 23, 30] and sizes[-3:] == [64] * 3
    stop_after(tmp_path / "parts", 4, **settings)
    assert train(tmp_path / "parts") == 0
    assert same_weights(tmp_path / "whole", tmp_path / "parts")
    assert read_config(tmp_path / "parts" / "config.toml")["games_per_update"] == 16


def test_the_layout_follows_from_the_rules_of_the_agent_to_start_from(tmp_path):
    big2.save_agent(big2.Network(), tmp_path / "club.safetensors", rules="standard with multipliers=11:2")
    given = {"init": str(tmp_path / "club.safetensors"), "random_rules": 0.5}
    assert starting_point(RunFolder(tmp_path / "run"), given, 1).settings.observation == "general"


def test_a_draw_with_no_opponents_is_pointed_out(tmp_path, capsys):
    starting_point(RunFolder(tmp_path / "run"), {"draw_by": "table"}, 1)
    assert "draw_by = table is not used" in capsys.readouterr().err
