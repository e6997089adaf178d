"""Ctrl-C, SIGTERM and a full disk: long commands keep their work, and leave nothing broken."""

import errno
import itertools
import json
import signal
import zipfile

import numpy as np
import pytest

import big2
from big2.__main__ import main
from big2.analysis import belief_training
from big2.arena import datasets, duplicates, playouts
from big2.plumbing import files

EXPORT = ["export", "--agents", "greedy", "--games", "6", "--seed", "1", "--out"]
TWO = "classic with players=2"
TRAIN = ["train-beliefs", "model.safetensors", "--agents", "greedy", "--init", "none", "--games", "200"]


@pytest.fixture(autouse=True)
def small_steps(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("big2.commands.export._GAMES_AT_ONCE", 2)


@pytest.fixture
def before(monkeypatch):
    """Do something before a function's nth call."""

    def before(owner, name, nth, action):
        function, calls = getattr(owner, name), itertools.count(1)

        def wrapped(*arguments, **options):
            if next(calls) == nth:
                action()
            return function(*arguments, **options)

        monkeypatch.setattr(owner, name, wrapped)

    return before


@pytest.fixture(params=[signal.SIGINT, signal.SIGTERM])
def number(request):
    handler = signal.signal(request.param, signal.default_int_handler)  # a background job may ignore it
    yield request.param
    assert signal.signal(request.param, handler) is signal.default_int_handler


def full_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    ("owner", "name", "nth", "games"),
    [
        (playouts, "play_deals", 3, 4),
        (datasets._GrowingArray, "append", 5, 2),
        (zipfile.ZipFile, "write", 3, 6),
    ],
    ids=["playing", "writing", "closing"],
)
def test_a_stopped_export_is_a_whole_dataset_of_the_games_so_far(
    before, number, tmp_path, owner, name, nth, games
):
    count = big2.export_games(big2.play_games("greedy", games, seed=1), "wanted.npz")
    before(owner, name, nth, lambda: [signal.raise_signal(number) for _ in range(2)])
    assert main([*EXPORT, "data.npz"]) == 128 + number
    with np.load("wanted.npz") as wanted, np.load("data.npz") as data:
        assert json.loads(data["dataset.json"])["decisions"] == count
        assert all(np.array_equal(wanted[array], data[array]) for array in wanted)
    assert len(list(tmp_path.iterdir())) == 2


def test_an_export_with_nothing_to_keep_or_stopped_three_times_leaves_nothing(before, number, tmp_path):
    before(playouts, "play_deals", 1, lambda: signal.raise_signal(number))
    before(zipfile.ZipFile, "write", 2, lambda: [signal.raise_signal(number) for _ in range(3)])
    for _ in range(2):
        assert main([*EXPORT, "new/data.npz"]) == 128 + number and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("owner", "name", "out"),
    [
        (datasets._GrowingArray, "append", "new/data"),
        (zipfile.ZipFile, "write", "new/data.npz"),
        (zipfile.ZipFile, "_write_end_record", "data.npz"),
        (files, "_replace", "data.npz"),
    ],
)
def test_a_full_disk_leaves_nothing(before, tmp_path, capsys, owner, name, out):
    big2.play_games("greedy", 1)  # so that no kernel is being saved
    before(owner, name, 1, full_disk)
    assert main([*EXPORT, out]) == 1 and "No space left" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_an_archive_whose_name_is_taken_meanwhile_gets_another(before, tmp_path, capsys):
    before(zipfile.ZipFile, "write", 1, lambda: (tmp_path / "data.npz").write_text("mine"))
    assert main([*EXPORT, "data.npz"]) == 0 and "to data-2.npz" in capsys.readouterr().out
    assert (tmp_path / "data.npz").read_text() == "mine" and zipfile.is_zipfile("data-2.npz")


def test_stopped_training_is_saved_and_overwrites_nothing(before, number, tmp_path, capsys):
    before(belief_training._Learner, "update", 1, lambda: (tmp_path / "model.safetensors").write_text("mine"))
    before(belief_training._Learner, "update", 3, lambda: signal.raise_signal(number))
    assert main(TRAIN) == 128 + number
    saved, name, _, games = capsys.readouterr().out.split()[:4]
    assert (saved, name) == ("Saved", "model-2.safetensors") and 0 < int(games) < 200
    assert big2.load_beliefs(name).chances(big2.Game(0).view())
    assert (tmp_path / "model.safetensors").read_text() == "mine" and len(list(tmp_path.iterdir())) == 2


def test_training_that_is_stopped_at_once_says_that_it_saves_nothing(before, number, tmp_path, capsys):
    before(belief_training._Learner, "update", 1, lambda: signal.raise_signal(number))
    assert main(TRAIN) == 128 + number and not list(tmp_path.iterdir())
    assert "no model is saved" in capsys.readouterr().err


def test_a_stopped_evaluation_tells_its_results_so_far(before, number, monkeypatch, capsys):
    monkeypatch.setattr(duplicates, "_DEALS_PER_BATCH", 2)
    wanted = [
        big2.evaluate(agent, "greedy", deals=deals) for agent, deals in (("heuristic", 4), ("greedy", 2))
    ]
    before(duplicates.Tally, "count", 4, lambda: signal.raise_signal(number))
    assert (
        main(["eval", "heuristic", "greedy", "--against", "greedy", "--deals=4", "--sample"]) == 128 + number
    )
    told = capsys.readouterr().err
    assert all(str(result) in told for result in wanted) and "--sample changes nothing" in told


def test_a_stopped_search_has_games_to_keep_and_they_are_the_usual_ones(before, monkeypatch):
    search = "search:champion,worlds=2"
    big2.export_games(big2.play_games([search, "greedy"], 16, seed=1, rules=TWO), "wanted.npz")
    monkeypatch.setattr("big2.commands.export._GAMES_AT_ONCE", 4096)
    before(playouts, "play_deals", 3, lambda: signal.raise_signal(signal.SIGTERM))
    options = ["--agents", search, "greedy", "--rules", TWO, "--seed", "1", "--out", "data.npz"]
    assert main(["export", *options]) == 128 + signal.SIGTERM
    with np.load("wanted.npz") as wanted, np.load("data.npz") as data:
        assert all(np.array_equal(wanted[array], data[array]) for array in wanted)


def test_an_export_whose_layout_does_not_fit_plays_no_game(before, capsys):
    before(playouts, "play_deals", 1, full_disk)
    assert main([*EXPORT, "data", "--rules", "standard with players=3, hand_size=17"]) == 1
    assert "Use the general observation" in capsys.readouterr().err


def test_a_full_disk_leaves_no_part_of_a_saved_game(before, tmp_path):
    before(type(tmp_path), "write_bytes", 3, full_disk)
    assert main(["eval", "greedy", "--against", "heuristic", "--deals", "2", "--save-games", "saved"]) == 1
    assert [big2.load_record(file).game().over for file in (tmp_path / "saved").iterdir()] == [True, True]
