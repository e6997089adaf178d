"""Exporting games as arrays, from Python and from `big2 export`."""

import json

import numpy as np
import pytest

import big2
from big2.__main__ import main
from big2.arena import datasets


def load(folder):
    return {file.stem: np.load(file, mmap_mode="r") for file in folder.glob("*.npy")}


def assert_same(first, second):
    assert len(first) == 10 and all(np.array_equal(first[name], second[name]) for name in first)


@pytest.mark.parametrize(
    ("rules", "layout", "forced"),
    [("classic", "classic", False), ({"base": "hong-kong", "players": 3}, "full", True)],
)
def test_each_row_is_what_the_seat_saw_chose_and_won(rules, layout, forced, tmp_path, monkeypatch):
    monkeypatch.setattr(datasets, "_GAMES_AT_ONCE", 2)
    led = big2.Game(5, rules, leader=1)
    while not led.over:
        led.play(led.legal_moves()[0])
    played = big2.play_games("heuristic", 5, seed=0, rules=rules)
    count = big2.export_games([played, led], tmp_path, observation=layout, include_forced=forced)
    data, row = load(tmp_path), 0
    for number, game in enumerate([*played, led]):
        replay = big2.Game.from_deal(game.deal, rules, leader=game.leader)
        for play in game.plays[len(replay.plays) :]:
            view, moves = replay.view(), replay.legal_moves()
            if forced or len(moves) > 1:
                own = slice(*data["starts"][row : row + 2])
                assert np.array_equal(data["observations"][row], view.observe(layout))
                assert np.array_equal(data["moves"][own], view.move_features())
                assert data["actions"][own].tolist() == [move.action for move in moves]
                assert [int(cards).bit_count() for cards in data["cards"][own]] == [
                    len(m.cards) for m in moves
                ]
                assert moves[data["choices"][row]] == play.move
                facts = [data[name][row] for name in ("returns", "games", "seats", "turns")]
                assert facts == [game.scores[play.seat], number, play.seat, len(replay.plays)]
                row += 1
            replay.play(play.move)
    assert count == row == len(data["returns"]) == len(data["starts"]) - 1
    description = json.loads((tmp_path / "dataset.json").read_text())
    assert big2.load_rules(description.pop("rules")) == led.rules
    assert description == {
        **{"version": 1, "observation": layout, "move_features": "moves", "include_forced": forced},
        **{"games": 6, "decisions": row, "moves": len(data["moves"])},
    }


def test_self_play_records_and_an_archive_give_the_same_arrays(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    match = ["heuristic", "--against", "heuristic", "--deals=4", "--seed=2", "--rules=taiwan"]
    assert main(["eval", *match, "--save-games", "games"]) == 0
    assert main(["export", "--out", "read", "games"]) == 0
    playing = ["--agents", "heuristic", "--games=4", "--seed=2", "--rules=taiwan"]
    assert main(["export", "--out", "new/played.npz", *playing]) == 0
    count = big2.export_games(big2.play_games("heuristic", 4, seed=2, rules="taiwan"), "python")
    assert capsys.readouterr().out.count(f"Wrote {count} decisions") == 2
    assert_same(load(tmp_path / "python"), load(tmp_path / "read"))
    with np.load("new/played.npz", allow_pickle=False) as archive:
        assert_same(load(tmp_path / "python"), archive)
    assert [file.name for file in (tmp_path / "new").iterdir()] == ["played.npz"]


def test_unfinished_games_are_left_out_with_a_notice(tmp_path, capsys):
    played = big2.play_games("greedy", 1, seed=0)
    big2.export_games([big2.Game(0), played[0], played], tmp_path)  # the last is in a batch of its own
    assert set(load(tmp_path)["games"]) == {1, 2}
    assert "left out 1 of 3 games as unfinished" in capsys.readouterr().err


def test_a_record_of_one_hand_is_refused(tmp_path):
    record = big2.SeatRecord.from_view(big2.play_games("greedy", 1, seed=0)[0].view(0))
    with pytest.raises(big2.Big2Error, match="only one hand"):
        big2.export_games(record, tmp_path)


@pytest.mark.parametrize("out", [".", "notes.txt", "old.npz", "notes.txt/data"])
def test_nothing_is_overwritten(out, tmp_path):
    for name in ("notes.txt", "old.npz"):
        (tmp_path / name).write_text("mine")
    with pytest.raises(big2.Big2Error, match=r"already exists|notes\.txt is a file"):
        big2.export_games(big2.play_games("greedy", 1), tmp_path / out)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine", "mine"]


@pytest.mark.parametrize("out", ["data", "data.npz"])
def test_an_export_that_fails_halfway_leaves_nothing(out, tmp_path):
    games = (big2.play_games("greedy", 2, rules=rules) for rules in ("classic", "taiwan"))
    with pytest.raises(big2.Big2Error, match="cannot mix rules"):
        big2.export_games(games, tmp_path / out)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "name either saved records, or --agents"),
        ("absent.txt", "cannot read the record absent.txt"),
        (".", "holds no record"),
        ("a.txt --seed 0", "--seed goes with --agents"),
        ("--agents greedy random", "a list of 4, not of 2"),
        ("--agents greedy --games 0", "games must be"),
        ("--agents greedy --observation ful", "Did you mean 'full'"),
        ("--agents greedy --seed 0 --rules taiwan --observation classic", "cannot describe the rules"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(words, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["export", "--out", "data", *words.split()]) != 0
    errors = capsys.readouterr().err
    assert message in errors and errors.count("\n") == 1 and not list(tmp_path.iterdir())
