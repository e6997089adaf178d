"""One file of every kind that commit 3eda3dc wrote opens, whole. The figures here are that commit's own."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from test_stored_files import description_of, settings_of
from torch import nn

import big2
from big2.__main__ import main
from big2.observations import MOVES

from support.gui_driver import launch

__all__ = ["launch"]

STORED = Path(__file__).parents[1] / "formats" / "release-2" / "3eda3dc"
HOUSE = {"base": "taiwan-online", "players": 3, "settlement": "pairwise"}
HONG_KONG = big2.load_rules({"base": "hong-kong", "players": 3})
NAMES = ("Mei", "greedy", "陳 #2")


class Tiny(nn.Module):
    """The network of `own-run`."""

    def __init__(self):
        super().__init__()
        self.score = nn.Linear(MOVES.size, 2)

    def forward(self, inputs):
        return self.score(inputs.moves / 10).unbind(1)


@pytest.fixture
def run(tmp_path):
    return Path(shutil.copytree(STORED / "run", tmp_path / "run"))


def test_the_match_and_the_records_of_its_second_deal():
    match = big2.Match.load(STORED / "match.txt")
    assert (match.rules, match.players, match.seed) == (HONG_KONG, NAMES, 11)
    assert (match.deals, match.until, match.scores) == (4, 200, ((-26, 13, 13), (5, -1, -4)))
    assert [str(play.move) for play in match.game.plays] == ["JC", "QD", "KD", "KS", "AH"]

    whole, seen = (big2.load_record(STORED / name) for name in ("record.txt", "one-hand.txt"))
    assert whole == big2.Record.from_game(match.games[1], NAMES)
    assert seen == big2.SeatRecord.from_view(whole.view(2), NAMES, scores=(5, -1, -4))
    assert (whole.leader, len(whole.moves)) == (seen.leader, len(seen.moves)) == (1, 39)


def test_the_dataset_is_what_we_export_today(tmp_path):
    """We only write datasets, so users' loaders keep working as long as these arrays stay the same."""
    big2.export_games(STORED / "record.txt", tmp_path / "today.npz")
    with np.load(STORED / "dataset.npz") as before, np.load(tmp_path / "today.npz") as today:
        assert json.loads(today["dataset.json"]).items() >= json.loads(before["dataset.json"]).items()
        for name in set(before) - {"dataset.json"}:
            np.testing.assert_array_equal(today[name], before[name], err_msg=name, strict=True)


def test_the_belief_file_gives_the_same_chances():
    game, agent = big2.Game(7), big2.load_agent("greedy")
    for _ in range(12):
        game.play(agent.choose(game.view()))
    chances = big2.load_beliefs(STORED / "beliefs.safetensors").chances(game.view(0))
    assert chances["7D"] == pytest.approx((0, 0.352668, 0.356677, 0.290655), abs=1e-5)
    assert chances["QS"] == pytest.approx((0, 0.342602, 0.341461, 0.315937), abs=1e-5)


def test_the_rules_files_give_the_same_rules():
    assert big2.load_rules(STORED / "run" / "run-rules.toml") == big2.load_rules(HOUSE)
    ours = big2.load_rules(STORED / "table" / "rules" / "Our rules.toml")
    assert ours == big2.load_rules({"base": "standard", "scoring": "cards"})


@pytest.mark.parametrize(
    ("file", "likeliest", "value"),
    [
        ("", 0.059238, -0.036273),
        ("checkpoints/000000003.ckpt", 0.059238, -0.036273),
        ("snapshots/update-000000002.safetensors", 0.059238, -0.036273),
        ("best.safetensors", 0.059245, 0.025062),
    ],
)
def test_the_agents_give_the_same_outputs(file, likeliest, value):
    reading = big2.load_agent(STORED / "run" / file).inspect(big2.Game(7, HOUSE, leader=0).view())
    assert (reading.probabilities.max(), reading.value) == pytest.approx((likeliest, value), abs=1e-5)


@pytest.mark.parametrize("with_config", [True, False])
def test_the_run_resumes_with_its_own_settings_and_history(run, with_config):
    settings, metrics = settings_of(run), (run / "metrics.jsonl").read_bytes()
    if not with_config:
        (run / "config.toml").unlink()
    assert main(["train", "--run-dir", str(run), "--games", "16", "--max-kl", "0.3", "--workers", "1"]) == 0
    assert settings_of(run).items() >= (settings | {"games": 16, "max_kl": 0.3}).items()
    assert (run / "metrics.jsonl").read_bytes().startswith(metrics)
    lines = [json.loads(line) for line in (run / "metrics.jsonl").read_bytes().splitlines()]
    assert [line["rolled_back"] for line in lines] == [False, False, True, False]
    assert [stage["games"] for stage in description_of(run / "agent.safetensors")["history"]] == [8, 4, 4]


def test_the_checkpoint_holds_the_agent(run):
    (run / "agent.safetensors").unlink()
    assert main(["train", "--run-dir", str(run)]) == 0
    before, after = (load_file(folder / "agent.safetensors") for folder in (STORED / "run", run))
    assert before.keys() == after.keys() and all(torch.equal(before[name], after[name]) for name in before)


def test_the_config_file_starts_an_equal_run(run, tmp_path):
    assert main(["train", "--run-dir", str(tmp_path / "again"), "--config", str(run / "config.toml")]) == 0
    assert settings_of(run).items() <= settings_of(tmp_path / "again").items()


def test_the_incident_replays_and_the_run_is_plotted(run, capsys):
    assert main(["diagnose", str(run / "incidents" / "update-000000003.zip")]) == 0
    output = capsys.readouterr().out
    # That KL is rounding error, so whether the replay has it too depends on the machine.
    assert "KL of 6.77e-08" in output
    assert "The replay fails too" in output or "The replay is clean" in output
    assert main(["plot", str(run)]) == 0
    assert (run / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_a_run_of_a_users_own_network_plays_and_resumes(tmp_path):
    run = Path(shutil.copytree(STORED / "own-run", tmp_path / "run"))
    reading = big2.load_agent(run, network=Tiny).inspect(big2.Game(7).view())
    assert reading.value == pytest.approx(-21.75052, abs=1e-4)
    assert reading.probabilities[:3] == pytest.approx([0.0782586, 0.0569894, 0.0573254], abs=1e-6)
    resumed = big2.train(run, network=Tiny, games=12, workers=1)
    assert [metrics["games"] for metrics in resumed.metrics] == [4, 8, 12]


def move_in(home, match):
    """Copy the table's folder, with only its match or only its single game left in progress."""
    shutil.copytree(STORED / "table", home, dirs_exist_ok=True)
    for path in list((home / "unfinished").iterdir()):
        text = path.read_text(encoding="utf-8")
        path.write_text(text.replace("/tmp/big2-home", home.as_posix()), encoding="utf-8")
        if bool(json.loads(text)["deals"]) != match:
            path.unlink()


@pytest.mark.parametrize(
    ("match", "seed", "moves", "earlier_rows", "mark"),
    [
        (
            False,
            9,
            "3D 3H JS QC QH QS KD 2D pass 2C pass 2H",
            [(7, (-9, -3, 20, -8), (), True), (8, None, (), False)],
            "undo",
        ),
        (True, 93712360690, "5D 6D 7D 9S", [(21, (-1, -10, 11), (), True)], "revealed hands"),
    ],
    ids=["single game", "match"],
)
def test_a_game_in_progress_is_played_to_its_end(launch, home, match, seed, moves, earlier_rows, mark):
    move_in(home, match)
    records = set((home / "games").iterdir())
    for _ in ("as it was stored", "as we store it today"):
        user = launch("play")
        assert not user.session.notice
        user.press("c")
        assert user.moves == moves.split()
        user.close()
    user = launch("play")
    user.press("c")
    assert ("deal 2 of 3" in user.mode.title) == match
    user.finish_game()
    user.press("t")
    rows = [(row.seed, row.scores, row.marks, row.counts) for row in user.mode.dialog.series.rows]
    user.close()

    assert set((home / "games").iterdir()) == records
    record = big2.Record.load(next(home.glob(f"games/*-seed-{seed}.txt")))
    assert record.players == ("陳 Mei", "greedy", "heuristic", "greedy")[: record.rules.players]
    assert record.rules == (HONG_KONG if match else big2.Rules()) and record.scores
    assert rows == [*earlier_rows, (seed, record.scores, (mark,), True)]


def test_the_table_keeps_its_settings_and_results(launch, home):
    move_in(home, match=True)
    user = launch("play")
    stored = json.loads((STORED / "table" / "settings.json").read_bytes())
    del stored["version"]
    assert user.session.preferences.model_dump().items() >= stored.items()
    user.press("g")
    assert {entry.seed: (entry.score, entry.lost, entry.marks) for entry in user.mode.entries} == {
        7: (-9, 3.41, ()),
        8: (None, None, ()),
        9: (None, None, ("undo",)),
        21: (-1, None, ()),
    }
