"""Updates that go bad are undone, explained, and do not stop the learning."""

import os
import subprocess
import sys

import pytest
import torch
from big2.trainer import loop
from big2.trainer.learning import learner, yardstick
from big2.trainer.learning.loss import ppo_loss
from big2.trainer.storage import incidents
from big2.trainer.storage.checkpoint import Checkpoint
from big2.trainer.storage.incidents import Incident, reports_in, save_report

import big2
from big2.__main__ import main
from big2.arena.duplicates import MatchResult

from support import inject_faults
from support.inject_faults import FAULT_OF_UPDATE
from support.training_runs import PATIENCE, flags, metrics_of, train


@pytest.mark.slow
def test_every_fault_on_one_rank_of_two_is_undone_by_both(tmp_path):
    run, updates = tmp_path / "run", max(FAULT_OF_UPDATE) + 1
    command = [sys.executable, inject_faults.__file__, *flags(run, workers=2, games=32 * updates)]
    environment = os.environ | {"STATE_LOGS": str(tmp_path)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr

    assert [line["update"] for line in metrics_of(run) if line["rolled_back"]] == list(FAULT_OF_UPDATE)
    states = (tmp_path / "rank-0").read_text().split()
    assert states == (tmp_path / "rank-1").read_text().split()
    reports = {incident.update: incident for incident in map(Incident.read, reports_in(run / "incidents"))}
    for update, (place, value, stage) in FAULT_OF_UPDATE.items():
        before, undone, following = states[update - 2 : update + 1]
        assert before == undone != following, (place, value)
        incident = reports[update]
        assert (incident.rank, incident.fault.stage) == (1, stage), (place, value, incident.fault)
        assert incident.batch.decisions > 0
        assert f"update {update} was rolled back: on rank 1, {incident.fault}" in done.stderr
        if stage in ("batch", "weights", "optimizer"):
            assert incident.fault.tensor == place


def spoil_updates(monkeypatch, is_spoilt):
    """Put a NaN into the batch of each update for which `is_spoilt(update)`."""
    play_games, updates = loop.play_games, iter(range(10**6))  # the first call only warms up

    def spoilt(*arguments):
        batch = play_games(*arguments)
        if is_spoilt(next(updates)):
            batch.returns[0] = float("nan")
        return batch

    monkeypatch.setattr(loop, "play_games", spoilt)


def test_a_run_that_cannot_recover_stops_with_its_last_good_agent(tmp_path, monkeypatch, capsys):
    spoil_updates(monkeypatch, lambda update: update > 2)
    assert train(tmp_path, games=10**6, max_undos=3, checkpoint_every=100) == 1
    assert "3 updates in a row were rolled back" in capsys.readouterr().err
    assert [line["rolled_back"] for line in metrics_of(tmp_path)] == [False, False, True, True, True]
    first, *_, last = (Checkpoint.read(file) for file in sorted(tmp_path.glob("checkpoints/*")))
    head = big2.load_agent(tmp_path).network.head.weight
    assert torch.equal(head, last.tensors["weights/head.weight"])
    assert not torch.equal(head, first.tensors["weights/head.weight"])


def test_a_run_learns_although_every_third_update_is_undone(tmp_path, monkeypatch):
    spoil_updates(monkeypatch, lambda update: update % 3 == 0)
    assert train(tmp_path, games=6000, games_per_update=128, minibatch_size=400, move_width=32) == 0
    assert big2.evaluate(tmp_path, "greedy", deals=200).score > 2


def test_a_learning_rate_that_wrecks_the_policy_is_undone(tmp_path):
    assert train(tmp_path, games=10**6, learning_rate=5, max_undos=1, minibatch_size=10**6) == 1
    assert Incident.read(reports_in(tmp_path / "incidents")[0]).fault.stage == "policy"


def test_diagnose_names_the_operation_that_made_the_nan(tmp_path, monkeypatch, capsys):
    def with_a_root_of_zero(step):  # a finite loss with a NaN gradient
        return ppo_loss(step)["loss"] + 0 * (0 * step.values).sqrt().sum()

    monkeypatch.setattr(learner, "ppo_loss", with_a_root_of_zero)
    assert train(tmp_path, games=100, max_undos=1) == 1
    assert "big2 diagnose" in capsys.readouterr().err
    assert main(["diagnose", str(tmp_path)]) == 0
    assert "SqrtBackward0" in capsys.readouterr().out

    monkeypatch.undo()
    assert main(["diagnose", str(tmp_path)]) == 0
    assert "The replay is clean" in capsys.readouterr().out


@pytest.mark.parametrize("tensor", ["returns", "log_probabilities", "moves"])
def test_a_batch_too_large_for_a_report_is_sampled_around_its_fault(tmp_path, monkeypatch, capsys, tensor):
    def spoilt(*arguments):
        batch = play_games(*arguments)
        getattr(batch, tensor)[-5] = -1 if tensor == "moves" else torch.nan
        return batch

    play_games = loop.play_games
    monkeypatch.setattr(loop, "play_games", spoilt)
    monkeypatch.setattr(incidents, "_MOST_BATCH_BYTES", 20_000)
    assert train(tmp_path, games=16, max_undos=1) == 1
    incident = Incident.read(reports_in(tmp_path / "incidents")[0])
    assert incident.thinned_by > 5 and incident.batch.moves.nbytes < 40_000
    assert main(["diagnose", str(tmp_path)]) == 0
    assert f"It is bad as saved, before any replay: {tensor} holds" in capsys.readouterr().out


def test_a_report_that_passes_its_cap_is_thinned_and_replays_all_the_steps(tmp_path, monkeypatch, capsys):
    steps, step = [], learner.Learner.step
    monkeypatch.setattr(learner.Learner, "step", lambda *arguments: steps.append(step(*arguments)))
    large = {"games_per_update": 300, "learn_share": 1, "minibatch_size": 128, "max_report_mb": 1}
    assert train(tmp_path, games=300, max_kl=1e-9, max_undos=1, **large) == 1
    (report,), taken = reports_in(tmp_path / "incidents"), len(steps)
    assert report.stat().st_size < 10**6 and Incident.read(report).thinned_by > 1
    assert main(["diagnose", str(report)]) == 0
    assert "The replay fails too" in capsys.readouterr().out
    assert len(steps) - taken == pytest.approx(taken, rel=0.25)


def test_reports_stay_under_their_cap(tmp_path):
    for update in range(1, 8):
        save_report(tmp_path, update, bytes(300_000), max_megabytes=1)
    assert [report.name[-5] for report in reports_in(tmp_path)] == ["5", "6", "7"]


def test_a_slow_collapse_is_announced_and_the_best_agent_kept(tmp_path, monkeypatch, capsys):
    scores, heads = iter([1.0, 5.0, 4.8, 1.0]), []

    def scripted(self, network, ranks):
        heads.append(network.head.weight.detach().clone())
        self.last_result = MatchResult(next(scores), 0.2, 0.25, 16)
        return self.last_result

    monkeypatch.setattr(yardstick.Yardstick, "score", scripted)
    assert train(tmp_path, games=64, eval_every=1) == 0
    warnings = capsys.readouterr().err
    assert warnings.count("has fallen") == 1
    assert "fallen to +1.00 from a best of +5.00" in warnings
    assert torch.equal(big2.load_agent(tmp_path / "best.safetensors").network.head.weight, heads[1])


@pytest.mark.parametrize("what", ["missing", "empty run", "not a report"])
def test_diagnose_refuses_what_is_no_report(tmp_path, capsys, what):
    (tmp_path / "not a report").write_text("hello")
    (tmp_path / "empty run").mkdir()
    assert main(["diagnose", str(tmp_path / what)]) == 1
    assert what in capsys.readouterr().err
