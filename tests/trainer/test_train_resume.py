"""A run folder survives interruptions, damage and a full disk."""

import errno
import os
import shutil
from pathlib import Path

import filelock
import numpy as np
import pytest
from big2.trainer import loop
from big2.trainer.storage import checkpoint
from big2.trainer.storage.checkpoint import Checkpoint, DamagedError

import big2
from big2.__main__ import main

from support.training_runs import metrics_of, same_weights, train

FORMATS = Path(__file__).parents[1] / "formats"
GAMES = 16 * 8


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    run = tmp_path_factory.mktemp("unbroken")
    assert train(run, games=GAMES) == 0
    return run


@pytest.fixture
def run(unbroken, tmp_path):
    return Path(shutil.copytree(unbroken, tmp_path / "run"))


def resume(run, *arguments):
    return main(["train", "--run-dir", str(run), *arguments])


def checkpoints(run):
    return sorted(run.glob("checkpoints/*.ckpt"))


def updates(run):
    return [line["update"] for line in metrics_of(run)]


def test_a_crash_between_thinned_checkpoints_changes_nothing(tmp_path, monkeypatch, unbroken):
    streams = loop.streams
    monkeypatch.setattr(
        loop,
        "streams",
        lambda settings, update, rank: streams(settings, update, rank) if update < 6 else 1 / 0,
    )
    with pytest.raises(ZeroDivisionError):
        train(tmp_path, games=GAMES, checkpoint_every=3)
    assert [int(file.stem) for file in checkpoints(tmp_path)] == [0, 1, 3]  # 1 set the best score
    assert updates(tmp_path) == [1, 2, 3, 4, 5]
    monkeypatch.undo()
    assert resume(tmp_path) == 0
    assert updates(tmp_path) == list(range(1, 9))
    assert same_weights(tmp_path, unbroken)


def test_a_finished_run_is_left_alone_until_its_budget_is_raised(run, unbroken, capsys):
    assert resume(run) == 0
    assert "has used its budget" in capsys.readouterr().err
    assert same_weights(run, unbroken)
    assert resume(run, "--games", str(2 * GAMES)) == 0
    assert updates(run) == list(range(1, 17))
    assert metrics_of(run)[8]["learning_rate"] == pytest.approx(checkpoint.Settings().learning_rate / 2)
    assert len(checkpoints(run)) == 3
    assert resume(run, "--minutes", str((metrics_of(run)[-1]["seconds"] + 0.01) / 60)) == 0
    assert len(updates(run)) > 16


def test_a_damaged_newest_checkpoint_falls_back_to_the_one_before(run, unbroken, capsys):
    newest = checkpoints(run)[-1]
    newest.write_bytes(newest.read_bytes()[:5000])
    assert resume(run) == 0
    assert f"warning: {newest} is damaged" in capsys.readouterr().err
    assert updates(run) == list(range(1, 9))
    assert same_weights(run, unbroken)


def test_no_flipped_bit_changes_what_a_checkpoint_holds(run):
    file = checkpoints(run)[-1]
    data, whole, noticed = file.read_bytes(), Checkpoint.read(file), 0
    middle = np.random.default_rng(0).integers(len(data), size=100)
    for place in [*range(60), *middle, *range(len(data) - 150, len(data))]:
        file.write_bytes(data[:place] + bytes([data[place] ^ 1 << place % 8]) + data[place + 1 :])
        try:
            read = Checkpoint.read(file)
        except DamagedError:
            noticed += 1
        else:  # a date, or some other field that nothing reads
            assert read[:2] == whole[:2]
            assert all(read.tensors[name].equal(tensor) for name, tensor in whole.tensors.items())
    assert noticed > 100


def test_a_run_with_no_whole_checkpoint_is_not_overwritten(run, unbroken, capsys):
    for file in checkpoints(run):
        file.write_bytes(b"")
    assert resume(run) == 1
    assert "no whole checkpoint" in capsys.readouterr().err
    assert same_weights(run, unbroken)
    assert len(updates(run)) == 8


def test_a_checkpoint_from_a_later_release_is_not_taken_for_damage(run, monkeypatch, capsys):
    monkeypatch.setattr(checkpoint, "VERSION", 0)
    assert resume(run) == 1
    assert "is of version 1" in capsys.readouterr().err
    assert len(checkpoints(run)) == 3


@pytest.mark.parametrize("healthy_syncs", range(12, 17))
def test_a_full_disk_stops_the_run_with_its_checkpoints_whole(
    tmp_path, monkeypatch, capsys, unbroken, healthy_syncs
):
    syncs = iter(range(10**6))

    def fsync(_file):
        if next(syncs) >= healthy_syncs:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    assert train(tmp_path, games=GAMES) == 1
    assert "No space left" in capsys.readouterr().err
    assert [Checkpoint.read(file).progress.update for file in checkpoints(tmp_path)][:1] == [0]
    assert not list(tmp_path.rglob("*.partial"))
    monkeypatch.undo()
    assert resume(tmp_path) == 0
    assert same_weights(tmp_path, unbroken)


def test_the_best_agent_is_kept_when_the_yardstick_changes(run):
    best = (run / "best.safetensors").read_bytes()
    assert resume(run, "--games", "2e2", "--eval-opponent", "random") == 0
    assert (run / "best-until-update-8.safetensors").read_bytes() == best


def test_a_config_typed_into_a_new_folder_is_used_and_kept(tmp_path):
    (tmp_path / "config.toml").write_text("games = 32  # mine")
    assert train(tmp_path) == 0
    assert updates(tmp_path) == [1, 2]
    assert (tmp_path / "config-as-typed.toml").read_text() == "games = 32  # mine"


def test_a_file_that_a_reader_holds_for_a_moment_is_still_replaced(run, monkeypatch):
    replace, refusals = Path.replace, iter([True, True])

    def as_on_windows(path, target):
        if target.name == "agent.safetensors" and next(refusals, False):
            raise PermissionError(errno.EACCES, "in use")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    assert resume(run, "--games", str(GAMES + 16)) == 0


def test_a_second_trainer_is_refused(run, capsys):
    with filelock.FileLock(run / ".lock"):
        assert resume(run) == 1
    assert "another trainer" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "value"),
    [("rules", "taiwan"), ("move_width", "8"), ("activation", "tanh"), ("seed", "9"), ("init", "champion")],
)
def test_a_setting_that_the_checkpoint_cannot_take_is_refused_by_name(run, capsys, name, value):
    config = (run / "config.toml").read_text()
    assert resume(run, f"--{name.replace('_', '-')}", value) == 1
    assert f"cannot be resumed with {name} = {value}" in capsys.readouterr().err
    assert (run / "config.toml").read_text() == config


def test_rules_edited_into_the_config_are_refused_too(run, capsys):
    config = run / "config.toml"
    config.write_text(config.read_text().replace('"classic"', '"standard"'))
    assert resume(run) == 1
    assert "rules = standard" in capsys.readouterr().err


def test_a_run_of_format_1_still_opens(tmp_path, capsys):
    run = Path(shutil.copytree(FORMATS / "run-1", tmp_path / "run"))
    seen = big2.load_agent(run).inspect(big2.Game(seed=7).view())
    assert seen.probabilities[:3] == pytest.approx([0.07137, 0.0715, 0.07151], abs=2e-5)
    assert seen.value == pytest.approx(-0.2778, abs=1e-4)
    assert main(["diagnose", str(run)]) == 0
    assert "returns holds NaN" in capsys.readouterr().out
    assert resume(run, "--games", "16") == 0
    assert updates(run) == list(range(1, 9))
