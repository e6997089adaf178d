"""A run folder survives interruptions, damage and a full disk."""

import errno
import os
import shlex
import shutil
import stat
import sys
from pathlib import Path

import filelock
import numpy as np
import pytest
import torch
from big2.trainer.reporting.report import Reporter
from big2.trainer.storage.checkpoint import Checkpoint, DamagedError
from big2.trainer.storage.config_file import read_config
from big2.trainer.storage.folder import RunFolder
from big2.trainer.storage.metrics import each_update

import big2
from big2.__main__ import main
from big2.agents.networks.agent_file import read_agent

from support.training_runs import TINY, metrics_of, same_weights, train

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


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def stored(run):
    agents = {path: path.read_bytes() for path in run.glob("*.safetensors")}
    return read_config(run / "config.toml"), Checkpoint.read(checkpoints(run)[-1])[:2], agents


def after_update(patches, update, action):
    show = Reporter.show

    def show_then_act(self, metrics):
        show(self, metrics)
        if metrics["update"] == update:
            action()

    patches.setattr(Reporter, "show", show_then_act)


def updates(run):
    return [line["update"] for line in metrics_of(run)]


def test_an_error_between_thinned_checkpoints_loses_no_update(tmp_path, monkeypatch, unbroken):
    with monkeypatch.context() as patches:
        after_update(patches, 5, lambda: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            train(tmp_path, games=GAMES, checkpoint_every=3)
    assert [int(file.stem) for file in checkpoints(tmp_path)] == [1, 3, 5]  # 1 set the best score
    assert resume(tmp_path) == 0
    assert updates(tmp_path) == list(range(1, 9))
    assert same_weights(tmp_path, unbroken)


def test_a_finished_run_is_left_alone_until_its_budget_is_raised(run, unbroken, capsys):
    assert resume(run) == 0
    assert "has used its budget" in capsys.readouterr().err
    assert same_weights(run, unbroken)
    assert resume(run, "--games", str(2 * GAMES)) == 0
    assert updates(run) == list(range(1, 17))
    assert metrics_of(run)[12]["learning_rate"] == pytest.approx(metrics_of(run)[6]["learning_rate"])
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


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_on_a_file_system_without_locks_a_run_is_taken_over_after_a_crash(run, monkeypatch, capsys, code):
    def flock(*_):
        raise OSError(code, os.strerror(code))

    (run / ".lock").write_text("4242\nanother-machine\n")  # a soft lock, as release 2 left one
    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)
    assert resume(run, "--games", str(GAMES + 16)) == 0
    assert "has no locks" in capsys.readouterr().err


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


def test_every_checkpoint_is_an_agent(run):
    weights, description = read_agent(run / "agent.safetensors")
    torch.testing.assert_close(read_agent(checkpoints(run)[-1])[0], weights, rtol=0, atol=0)
    assert read_agent(checkpoints(run)[-1])[1] == description
    assert train(run / "next", games=16, init=checkpoints(run)[0]) == 0


@pytest.mark.parametrize("name", ["champion", "search:x", "-x"])
def test_the_suggested_commands_name_the_run_and_nothing_else(tmp_path, monkeypatch, capsys, name):
    if ":" in name and sys.platform == "win32":
        pytest.skip("Windows allows no colon in a folder's name")
    monkeypatch.chdir(tmp_path)
    assert train(f"./{name}", games=16) == 0
    hints = [shlex.split(line) for line in capsys.readouterr().out.splitlines() if line.startswith("  big2")]
    assert len(hints) == 3
    assert all(f"./{name}" in hint for hint in hints)


def test_each_change_of_settings_is_a_stage_of_the_history(tmp_path):
    assert train(tmp_path, games=32, opponents="greedy") == 0
    assert resume(tmp_path, "--games", "80", "--learning-rate", "0.005", "--opponents") == 0
    assert resume(tmp_path, "--keep-checkpoints", "5") == 0
    first, second = read_agent(tmp_path / "agent.safetensors")[1].history
    assert (first.games, second.games) == (32, 48)
    assert "--opponents greedy" in first.command and "--opponents" not in second.command
    assert "--learning-rate 0.005" in second.command
    assert first.core_hours + second.core_hours == pytest.approx(metrics_of(tmp_path)[-1]["seconds"] / 3600)


@pytest.mark.parametrize("budget", ["--games=64", f"--games={GAMES}", "--minutes=1e-6"])
def test_a_budget_that_is_spent_trains_nothing_and_is_not_stored(run, capsys, budget):
    config = run / "config.toml"
    config.write_text(config.read_text().replace(f"games = {GAMES}", "minutes = 5"))
    before = stored(run)
    assert resume(run, budget) == 0
    assert "has used its budget" in capsys.readouterr().err
    assert stored(run) == before


def test_a_run_in_minutes_takes_a_budget_of_a_few_more_games(tmp_path, capsys):
    with pytest.raises(ZeroDivisionError):
        big2.train(tmp_path, minutes=5, on_update=lambda now: 1 / (now["update"] - 2), **TINY)
    assert resume(tmp_path, "--games", "40") == 0
    assert "from 5 minutes to 40 games, of which 80% is spent" in capsys.readouterr().err
    assert updates(tmp_path) == [1, 2, 3]
    assert stored(tmp_path)[0]["games"] == 40


def test_a_finished_run_keeps_the_settings_that_made_it(run, capsys):
    before = stored(run)
    assert resume(run, "--learning-rate", "0.5", "--eval-opponent", "random") == 0
    assert "does not take learning_rate = 0.5, eval_opponent = random" in capsys.readouterr().err
    assert stored(run) == before


def test_a_budget_is_lowered_by_editing_the_config(run, capsys):
    config = run / "config.toml"
    config.write_text(config.read_text().replace(f"games = {GAMES}", "games = 64"))
    assert resume(run) == 0
    assert "has used its budget of 64 games" in capsys.readouterr().err


@pytest.mark.parametrize(
    "name",
    [
        "run-rules.toml",
        "metrics.jsonl",
        "best.safetensors",
        "agent.safetensors",
        "checkpoints/000000001.ckpt",
    ],
)
def test_a_new_run_overwrites_no_file_of_the_users(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    assert train(tmp_path, games=16) == 1
    assert (tmp_path / name).read_text() == "mine"
    assert not (tmp_path / "config.toml").exists()


def test_the_users_other_files_are_left_alone(tmp_path):
    names = ["config-as-typed.toml", "config.toml.partial", "checkpoints/7.ckpt", "checkpoints/notes.partial"]
    for name in [*names, "checkpoints/model.ckpt", "best-until-update-4.safetensors"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    before = contents(tmp_path)
    (tmp_path / "config.toml").write_text("games = 64")
    assert train(tmp_path) == resume(tmp_path, "--games", "80", "--eval-deals", "6") == 0
    assert contents(tmp_path).items() > before.items()
    assert (tmp_path / "config-as-typed-2.toml").read_text() == "games = 64"


def test_a_copy_of_a_checkpoint_is_not_taken_for_the_newest(run, capsys):
    oldest = checkpoints(run)[0]
    copy = Path(shutil.copy(oldest, oldest.with_stem("999")))
    data = copy.read_bytes()
    assert resume(run, "--games", str(GAMES + 64)) == 0
    said = capsys.readouterr().err
    assert "after update 8" in said and "999.ckpt is ignored" in said
    assert copy.read_bytes() == data

    copy.rename(copy.with_stem("000000999"))
    before = contents(run)
    assert resume(run) == 1
    assert "holds update 6" in capsys.readouterr().err
    assert contents(run) == before


def test_a_checkpoint_that_cannot_be_opened_is_not_taken_for_damaged(run, monkeypatch, capsys):
    newest, open_path = checkpoints(run)[-1], Path.open

    def refuse(path, *arguments, **options):
        if path == newest:
            raise PermissionError(errno.EACCES, "Permission denied")
        return open_path(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", refuse)
    assert resume(run) == 1
    assert "Permission denied" in capsys.readouterr().err
    assert checkpoints(run)[-1] == newest


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let a folder in use be deleted")
def test_a_trainer_whose_folder_is_deleted_and_reused_stops(run, tmp_path, monkeypatch, capsys):
    old, new = tmp_path / "old", {}

    def start_another_run():
        shutil.rmtree(old)
        start = Checkpoint.read(checkpoints(run)[-1])
        with RunFolder(old) as folder:
            folder.begin(start)
        new.update(contents(old))

    after_update(monkeypatch, 3, start_another_run)
    monkeypatch.setattr(RunFolder, "save", lambda *_: None)  # no write under way while the folder goes
    assert train(old, games=10**6, checkpoint_every=100) == 1
    assert "was deleted, moved or taken over" in capsys.readouterr().err
    assert contents(old) == new


def test_opponents_are_found_from_another_folder_and_after_a_move(unbroken, tmp_path, monkeypatch):
    project = tmp_path / "project"
    shutil.copytree(unbroken, project / "base")
    bot = "class Bot:\n    def choose(self, view):\n        return view.legal_moves()[0]\n"
    (project / "bot_of_the_project.py").write_text(bot)
    monkeypatch.chdir(project)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    path_before = sys.path.copy()
    assert train("runs/a", games=16, opponents="python:bot_of_the_project:Bot", eval_opponent="base") == 0

    monkeypatch.chdir(tmp_path)
    sys.path[:] = path_before
    sys.modules.pop("bot_of_the_project", None)
    assert resume("project/runs/a", "--games", "32") == 0
    project.rename("moved")
    assert resume("moved/runs/a", "--games", "48", "--opponents", "moved/base") == 0
    assert not list(Path("moved/runs/a").glob("best-until*"))  # it is still the same match


def test_a_folder_that_cannot_be_synced_does_not_stop_a_run(tmp_path, monkeypatch):
    def fsync(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", fsync)
    assert train(tmp_path, games=32) == 0


def test_a_run_goes_on_without_its_metrics_and_tensorboard(run, capsys):
    shutil.rmtree(run / "tensorboard")
    (run / "tensorboard").write_text("a file in the way")
    (run / "metrics.jsonl").unlink()
    (run / "metrics.jsonl").mkdir()
    assert resume(run, "--games", str(GAMES + 48)) == 0
    assert capsys.readouterr().err.count("cannot write") == 2
    assert int(checkpoints(run)[-1].stem) == 11


@pytest.mark.parametrize(
    ("damage", "lost"),
    [
        (lambda lines: [*lines[:2], lines[2][:-50] + bytes(100) + lines[3][50:], *lines[4:]], [3, 4]),
        (lambda lines: [b"\xef\xbb\xbf", *(line.replace(b"\n", b"\r\n\r\n") for line in lines)], []),
        (lambda lines: [*lines[:-1], lines[-1].rstrip()], []),
    ],
)
def test_a_resume_keeps_every_whole_line_of_the_metrics_once(run, damage, lost):
    path = run / "metrics.jsonl"
    path.write_bytes(b"".join(damage(path.read_bytes().splitlines(keepends=True))))
    checkpoints(run)[-1].unlink()
    assert resume(run) == resume(run, "--games", str(GAMES + 16)) == 0
    assert [line["update"] for line in each_update(run)] == [n for n in range(1, 10) if n not in lost]
