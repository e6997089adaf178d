"""What a release wrote still opens, whole. tests/formats/README.md says how the files were made."""

import json
import shutil
import tomllib
import zipfile
from pathlib import Path

import pytest
import torch
from big2.gui.model.home import Home
from big2.gui.model.library import Library
from big2.gui.model.preferences import SettingsFile
from big2.gui.model.unfinished import games_in_progress
from safetensors import safe_open
from safetensors.torch import load_file, save_file

import big2
from big2.__main__ import main

RELEASE_1 = Path(__file__).parents[1] / "formats" / "release-1"
RELEASE_2 = RELEASE_1.with_name("release-2")
HOUSE = {"base": "standard", "straights": "hong-kong", "bombs": True}


@pytest.fixture
def run(tmp_path):
    return Path(shutil.copytree(RELEASE_1 / "run", tmp_path / "run"))


def settings_of(run):
    settings = tomllib.loads((run / "config.toml").read_text(encoding="utf-8"))
    return {name: value for name, value in settings.items() if name != "version"}


def description_of(agent_file):
    with safe_open(agent_file, "pt") as file:
        return json.loads(file.metadata()["big2.agent"])


def test_the_record_replays():
    record = big2.Record.load(RELEASE_1 / "record.txt")
    assert record.rules == big2.load_rules({"base": "standard", "suits": "CDHS", "bombs": True})
    assert record.players == ("you", "champion", "runs/第一 #2", "python:my_bot:Bot")
    assert (record.seed, len(record.moves)) == (2024, 20)
    assert record.game().scores == (-22, -7, 51, -22)


def test_the_rules_file_gives_the_same_rules(run):
    assert big2.load_rules(run / "run-rules.toml") == big2.load_rules(HOUSE)


@pytest.mark.parametrize(
    ("file", "probabilities", "value"),
    [
        ("", [0.166282, 0.1665505, 0.1665692, 0.1667084, 0.1670013, 0.1668885], -0.2552252),
        ("best.safetensors", [0.1663125, 0.1665577, 0.1665767, 0.1667057, 0.166976, 0.1668714], -0.2467659),
    ],
)
def test_the_agents_give_the_same_outputs(run, file, probabilities, value):
    reading = big2.load_agent(run / file).inspect(big2.Game(7, HOUSE).view())
    assert reading.probabilities == pytest.approx(probabilities, abs=1e-6)
    assert reading.value == pytest.approx(value, abs=1e-5)


def test_the_checkpoint_holds_the_agent(run):
    """With its budget spent, the run only writes its agent again."""
    (run / "agent.safetensors").unlink()
    assert main(["train", "--run-dir", str(run)]) == 0
    before, after = (load_file(folder / "agent.safetensors") for folder in (RELEASE_1 / "run", run))
    assert before.keys() == after.keys() and all(torch.equal(before[name], after[name]) for name in before)


@pytest.mark.parametrize("with_config", [True, False])
def test_the_run_resumes_with_its_own_settings_and_history(run, with_config):
    settings, metrics = settings_of(run), (run / "metrics.jsonl").read_bytes()
    if not with_config:
        (run / "config.toml").unlink()
    assert main(["train", "--run-dir", str(run), "--games", "32", "--workers", "1"]) == 0

    assert {name: settings_of(run).get(name) for name in settings} == settings | {"games": 32}
    assert (run / "metrics.jsonl").read_bytes().startswith(metrics)
    lines = [json.loads(line) for line in (run / "metrics.jsonl").read_bytes().splitlines()]
    assert [(line["update"], line["games"]) for line in lines] == [(n, 4 * n) for n in range(1, 9)]
    assert not any(line["rolled_back"] for line in lines[6:])
    assert sum(stage["games"] for stage in description_of(run / "agent.safetensors")["history"]) == 32
    assert len(list(run.glob("incidents/*.zip"))) == 2


def test_the_config_file_starts_an_equal_run(run, tmp_path):
    assert main(["train", "--run-dir", str(tmp_path / "again"), "--config", str(run / "config.toml")]) == 0
    assert settings_of(run).items() <= settings_of(tmp_path / "again").items()


def test_the_agent_starts_a_new_run(run, tmp_path):
    tiny = ["--games", "4", "--games-per-update", "4", "--eval-deals", "2", "--workers", "1"]
    assert main(["train", "--run-dir", str(tmp_path / "next"), "--init", str(run), *tiny]) == 0
    description = description_of(tmp_path / "next" / "agent.safetensors")
    assert description["rules"] == HOUSE
    assert [stage["games"] for stage in description["history"]] == [24, 4]


@pytest.mark.parametrize(
    ("update", "findings"),
    [(2, ["returns holds NaN", "names the operation"]), (5, ["KL of 2.53e-09", "The replay fails too"])],
)
def test_the_incidents_replay(run, capsys, update, findings):
    assert main(["diagnose", str(run / "incidents" / f"update-{update:09}.zip")]) == 0
    output = capsys.readouterr().out
    assert all(finding in output for finding in findings), output


def test_the_run_is_plotted(run):
    assert main(["plot", str(run)]) == 0
    assert (run / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_the_records_of_release_2_replay():
    whole, seen = (big2.load_record(RELEASE_2 / name) for name in ("record.txt", "one-hand.txt"))
    assert whole.rules == seen.rules == big2.load_rules({"base": "hong-kong", "players": 3})
    assert (whole.players, whole.leader, whole.scores) == (("Mei", "greedy", "陳"), 2, (-2, 4, -2))
    assert len(seen.moves) == 39 and seen.moves == whole.moves
    assert seen.view(1, 0).hand == whole.view(1, 0).hand


def test_the_run_of_release_2_plays_replays_its_incident_and_resumes(tmp_path, capsys):
    run = Path(shutil.copytree(RELEASE_2 / "run", tmp_path / "run"))
    view = big2.Game(7, run / "run-rules.toml", leader=2).view()
    for agent in (run, run / "checkpoints" / "000000003.ckpt"):
        assert big2.load_agent(agent).inspect(view).value == pytest.approx(6.80272, abs=1e-4)
    assert main(["diagnose", str(run)]) == 0
    assert "The replay fails too" in capsys.readouterr().out

    settings, changes = settings_of(run), ["--games", "16", "--max-kl", "0.3", "--workers", "1"]
    assert main(["train", "--run-dir", str(run), *changes]) == 0
    assert settings_of(run).items() >= (settings | {"games": 16, "max_kl": 0.3}).items()
    assert [stage["games"] for stage in description_of(run / "agent.safetensors")["history"]] == [8, 4, 4]


def test_the_table_remembers_what_release_2_stored(tmp_path):
    home = Home(Path(shutil.copytree(RELEASE_2 / "table", tmp_path / "table")))
    assert SettingsFile(home).preferences.by_suit
    assert [(entry.seed, entry.score) for entry in Library(home).entries() if entry.finished] == [(7, -7)]
    (offer,) = games_in_progress(home)
    assert offer.state.series().totals == (-7, -1, 8)
    assert [str(play.move) for play in offer.state.game().plays] == ["8H 9C 10H JH QC", "4D 4S 7D 7C 7S"]
    assert not home.problems


# A later format may have keys that we do not know, so the version must be read before them.
FROM_THE_FUTURE = {"version": 99, "not_invented_yet": 1}


def newer_text(path):
    text = path.read_text(encoding="utf-8").replace("version = 1\n", "")
    if path.suffix == ".toml":
        text = "not_invented_yet = 1\nversion = 99\n" + text
    path.write_text(text.replace("record 1\n", "record 99\nnot invented yet: 1\n"), encoding="utf-8")


def newer_agent(path):
    weights = {name: tensor.clone() for name, tensor in load_file(path).items()}
    description = json.dumps(description_of(path) | FROM_THE_FUTURE)
    save_file(weights, path, {"big2.agent": description})


def newer_archive(path):
    with zipfile.ZipFile(path) as archive:
        state = json.loads(archive.read("state.json"))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("state.json", json.dumps(state | FROM_THE_FUTURE))
        archive.writestr("tensors.not-invented-yet", "")


@pytest.mark.parametrize(
    ("file", "make_newer", "command"),
    [
        ("run-rules.toml", newer_text, "rules {file}"),
        ("config.toml", newer_text, "train --run-dir {run}-2 --config {file}"),
        ("config.toml", newer_text, "train --run-dir {run}"),
        ("agent.safetensors", newer_agent, "eval {file} --against greedy"),
        ("agent.safetensors", newer_agent, "train --run-dir {run}-2 --init {file} --workers 1"),
        ("checkpoints/000000006.ckpt", newer_archive, "train --run-dir {run}"),
        ("checkpoints/000000006.ckpt", newer_archive, "eval {file} --against greedy"),
        ("incidents/update-000000005.zip", newer_archive, "diagnose {file}"),
    ],
)
def test_a_newer_file_is_refused_and_left_alone(run, capsys, file, make_newer, command):
    def contents():
        return {path: path.read_bytes() for path in run.rglob("[!.]*") if path.is_file()}

    make_newer(run / file)
    before = contents()
    assert main([word.format(run=run, file=run / file) for word in command.split()]) == 1
    assert "needs a newer big2" in capsys.readouterr().err
    assert contents() == before


def test_a_newer_record_is_refused(tmp_path):
    path = Path(shutil.copy(RELEASE_1 / "record.txt", tmp_path))
    newer_text(path)
    with pytest.raises(big2.Big2Error, match="needs a newer big2"):
        big2.Record.load(path)
