"""`big2 review` and `big2 export` take the same games, and say what they skip."""

import json
import os

import numpy as np
import pytest

import big2
from big2.__main__ import main

from support.tables import play_randomly


@pytest.fixture(autouse=True)
def quick_reviews(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("big2.agents.trained.load_network_agent", lambda *_: None)
    monkeypatch.setattr("big2.analysis.reviews.review", lambda _, seat, **__: big2.Review(seat, (), 0, 0.0))


def record(seed, name="Mei"):
    return big2.Record.from_game(play_randomly(big2.Game(seed)), [name, "greedy", "greedy", "greedy"])


@pytest.fixture
def games(tmp_path):
    folder = tmp_path / "games"
    (folder / "may").mkdir(parents=True)
    for seed, name in enumerate(["g0.txt", "G2.TXT", "may/g3.txt"]):
        record(seed).save(folder / name)
    match = big2.Match(deals=3, seed=9, players=["Ann", "greedy", "greedy", "greedy"])
    play_randomly(match.game)
    play_randomly(match.game, 5)
    match.save(folder / "match.txt")
    (folder / "._g0.txt").write_bytes(b"\0\5\x16\7\xff")
    (folder / "notes.txt").write_text("bring snacks")
    (folder / "photo.png").touch()
    return folder


def test_both_take_the_same_games_and_say_what_they_skip(games, capsys):
    assert main(["review", "games", str(games / "g0.txt"), "--json"]) == 0
    reviewed = capsys.readouterr()
    found = [
        (os.path.split(each["file"])[1], each["match_deal"]) for each in json.loads(reviewed.out)["reviews"]
    ]
    assert set(found) == {("g0.txt", None), ("G2.TXT", None), ("g3.txt", None), ("match.txt", 1)}
    assert main(["export", "games", str(games / "g0.txt"), "--out", "data.npz"]) == 0
    with np.load("data.npz") as data:
        assert len(set(data["games"])) == len(found) == 4
    assert capsys.readouterr().err == reviewed.err
    for skipped in ("._g0.txt", "notes.txt", "photo.png", "match.txt, deal 2", "count twice"):
        assert skipped in reviewed.err


def test_each_says_what_it_alone_cannot_use(games, capsys):
    big2.SeatRecord.from_view(record(0).view(0)).save(games / "seen.txt")
    big2.Record.from_game(big2.Game(0)).save(games / "begun.txt")
    assert main(["export", "games", "--out", "data"]) == 0
    told = capsys.readouterr().err
    assert f"one hand: games{os.sep}seen.txt" in told and f"unfinished: games{os.sep}begun.txt" in told
    assert main(["export", "games/seen.txt", "--out", "none"]) == 1
    assert main(["review", "games", "--player", "Ann"]) == 0
    assert "no known hand is that of Ann" in capsys.readouterr().err


@pytest.mark.parametrize("command", [["review"], ["export", "--out", "data"]])
@pytest.mark.parametrize(
    ("text", "message"),
    [("big2 match 2\n", "needs a newer big2"), ("big2 record 1\nseed: 1\n0: 3X", "bad.txt: line 3")],
)
def test_a_game_that_cannot_be_read_is_never_skipped(games, capsys, command, text, message):
    (games / "bad.txt").write_text(text)
    for name in ("games", "games/bad.txt"):
        assert main([*command, name]) == 1 and message in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="names a pipe by its path")
@pytest.mark.parametrize("command", [["review"], ["export", "--out", "data"]])
@pytest.mark.parametrize("name", ["g0.txt", "match.txt"])
def test_a_pipe_is_read(games, command, name):
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb"):
        with os.fdopen(writer, "wb") as pipe:
            pipe.write((games / name).read_bytes())
        assert main([*command, f"/dev/fd/{reader}"]) == 0


@pytest.mark.parametrize(
    ("flags", "notice"),
    [("--sample", "--sample changes nothing"), ("--games=2", "--games is given more than once")],
)
def test_a_flag_that_has_no_effect_is_pointed_out(capsys, flags, notice):
    assert main(["export", "--out", "data", "--agents", "greedy", "--games", "1", flags]) == 0
    assert notice in capsys.readouterr().err
