"""What a stored run keeps: its settings, its snapshots, the names of the user's code, and its precision."""

import shlex
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
import torch
from big2.trainer.learning import learner
from big2.trainer.settings import Settings
from big2.trainer.storage import start
from big2.trainer.storage.checkpoint import Checkpoint
from big2.trainer.storage.config_file import read_config
from big2.trainer.storage.folder import RunFolder
from big2.trainer.storage.incidents import Incident, reports_in

import big2
from big2.__main__ import main
from big2.agents.networks.agent_file import read_agent
from big2.plumbing.shell import command_line

from support.training_runs import metrics_of, train

RELEASE_1 = Path(__file__).parents[1] / "formats" / "release-1" / "run"
NETWORK, LOSS = "python:stored_code:Net", "python:stored_code:loss"
CODE = """
import torch
import big2

BROKEN = False


class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.last = torch.nn.Linear(8, 4), torch.nn.Linear(4, 2)
        self.dropout, self.norm = torch.nn.Dropout(), torch.nn.BatchNorm1d(4)

    def forward(self, inputs):
        return self.last(self.dropout(self.norm(self.first(inputs.moves[:, :8].float())))).unbind(1)


def loss(step):
    root_of_zero = (0 * step.values).sqrt().sum()  # finite, with a NaN gradient
    return big2.ppo_loss(step)["loss"] + (0 * root_of_zero if BROKEN else 0)
"""


@pytest.fixture
def code(tmp_path, monkeypatch):
    (tmp_path / "stored_code.py").write_text(CODE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("stored_code", None)


@pytest.mark.parametrize("run", [RELEASE_1, RELEASE_1.parents[1] / "release-2" / "3eda3dc" / "run"])
def test_released_files_leave_no_setting_to_todays_default(run):
    off_by_default = {name for name, field in Settings.model_fields.items() if field.default is None}
    checkpoint = Checkpoint.read(max(run.glob("checkpoints/*")))
    incident = Incident.read(reports_in(run / "incidents")[0])
    config = set(read_config(run / "config.toml"))
    for stored in (checkpoint.settings.model_fields_set, incident.settings.model_fields_set, config):
        assert not set(Settings.model_fields) - stored - off_by_default, "add it to stored_settings.py"


def test_a_config_without_a_version_names_only_what_was_typed(tmp_path):
    (tmp_path / "typed.toml").write_text("epochs = 2")
    assert read_config(tmp_path / "typed.toml") == {"epochs": 2}
    (tmp_path / "typed.toml").write_text("version = 1\nepochs = 2")
    assert read_config(tmp_path / "typed.toml")["observation"] == "compact"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("epochs = 2\ngames =\N{NO-BREAK SPACE}64\n", r"line 2.*'games =\\xa064'"),
        ('rules = ""', "rules is empty"),
        ("epochs = true", "epochs cannot be true"),
        ("epochs = 2\nEpochs = 3", "epochs is set twice"),
    ],
)
def test_a_slip_in_a_config_is_named(tmp_path, text, message):
    (tmp_path / "typed.toml").write_text(text, encoding="utf-8")
    with pytest.raises(big2.Big2Error, match=message):
        read_config(tmp_path / "typed.toml")


def test_a_config_reads_the_same_as_windows_saves_it_and_an_empty_one_gets_a_warning(tmp_path, capsys):
    (tmp_path / "typed.toml").write_bytes(b'\xef\xbb\xbfLearning-Rate = "0.01"\r\n\r\ngames = 1e5\r\n')
    assert read_config(tmp_path / "typed.toml") == {"learning_rate": 0.01, "games": 100_000}
    (tmp_path / "typed.toml").write_text("")
    assert read_config(tmp_path / "typed.toml") == {}
    assert "sets nothing" in capsys.readouterr().err


def test_a_resumed_run_of_version_1_keeps_every_setting_and_its_one_stage(tmp_path):
    run = Path(shutil.copytree(RELEASE_1, tmp_path / "run"))
    before = tomllib.loads((run / "config.toml").read_text())
    history = read_agent(run / "agent.safetensors")[1].history
    settings = read_config(run / "config.toml")
    max(run.glob("checkpoints/*")).unlink()  # so that there is something left to train
    with pytest.raises(ZeroDivisionError):
        big2.train(run, on_update=lambda _: 1 / 0)
    assert read_config(run / "config.toml") == settings
    assert tomllib.loads((run / "config.toml").read_text())["version"] > before["version"]
    assert len(read_agent(run / "agent.safetensors")[1].history) == len(history)


@pytest.mark.parametrize(("release", "observation"), [("release-1", "compact"), ("release-2", "extended")])
def test_settings_written_for_an_earlier_champion_start_from_it(release, observation):
    rules, given = big2.load_rules({"bombs": True}), {"init": "champion", "observation": observation}
    with RunFolder(None) as folder:
        first = start.starting_point(folder, given | {"rules": {"bombs": True}}, workers=1)
    weights = read_agent(start.champion_file(rules, release))[0]
    assert first.tensors["weights/head.weight"].equal(weights["head.weight"].float())


def test_snapshots_are_kept_and_load_as_agents(tmp_path):
    assert train(tmp_path, games=16 * 7, snapshot_every=3, keep_checkpoints=2) == 0
    first, second = sorted((tmp_path / "snapshots").iterdir())
    assert (first.name, second.name) == ("update-000000003.safetensors", "update-000000006.safetensors")
    assert read_agent(first)[1].history[-1].games == 48
    sixth = read_agent(tmp_path / "checkpoints" / "000000006.ckpt")[0]
    torch.testing.assert_close(big2.load_agent(second).network.state_dict(), sixth, rtol=0, atol=0)


def test_no_stored_file_makes_big2_import_a_network_or_a_loss(code, capsys):
    assert train("run", games=32, network=NETWORK, loss=LOSS, max_kl=100) == 0
    assert command_line("big2", "eval", f"{NETWORK}@run") in capsys.readouterr().out
    weights, description = read_agent(Path("run/checkpoints/000000002.ckpt"))
    assert description.network == NETWORK and weights["norm.num_batches_tracked"].dtype == torch.int64
    del sys.modules["stored_code"]

    assert main(["train", "--run-dir", "run", "--games", "48"]) == 1
    assert f"Add --network {NETWORK} --loss {LOSS}" in capsys.readouterr().err
    assert train("next", games=16, init="run") == 1
    assert "--network" in capsys.readouterr().err
    assert "stored_code" not in sys.modules

    assert main(["train", "--run-dir", "run", "--games", "48", "--network", NETWORK, "--loss", LOSS]) == 0
    assert len(metrics_of(Path("run"))) == 3
    assert train("next", games=16, init="run", network=NETWORK, max_kl=100) == 0


def test_diagnose_replays_a_users_network_and_loss_once_it_is_told_them(code, capsys):
    import stored_code

    stored_code.BROKEN = True
    assert train("run", games=32, network=NETWORK, loss=LOSS, max_undos=1) == 1
    hint = next(line for line in capsys.readouterr().err.splitlines() if "to replay it" in line)
    words = shlex.split(hint.partition("to replay it: big2 ")[2], posix=sys.platform != "win32")
    command = [word.strip('"') for word in words]
    assert main(["diagnose", "run"]) == 1
    assert "--network" in capsys.readouterr().err
    assert main(command) == 0
    assert "SqrtBackward0" in capsys.readouterr().out
    stored_code.BROKEN = False
    assert main(command) == 0
    assert "draws random numbers" in capsys.readouterr().out  # and so the hardware is not blamed


def test_diagnose_replays_in_the_precision_that_the_run_used(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(learner, "fastest_precision", lambda device: torch.bfloat16)
    doomed = {"max_kl": 1e-30, "learning_rate": 1, "max_undos": 1}
    assert train(tmp_path, games=32, games_per_update=2, precision="auto", **doomed) == 1
    monkeypatch.setattr(learner, "fastest_precision", lambda device: torch.float32)  # another machine
    assert main(["diagnose", str(tmp_path)]) == 0
    said = capsys.readouterr().out
    assert "Replaying in bfloat16" in said and "float32" not in said
    fault = Incident.read(reports_in(tmp_path / "incidents")[0]).fault
    assert f"The replay fails too, though no operation returned NaN: {fault}." in said
