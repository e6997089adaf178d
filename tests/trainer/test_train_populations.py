"""Training against populations: weights, `self`, folders, and an `on_update` that changes them."""

import os
import runpy
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from big2.trainer.learning import guard, rollout
from big2.trainer.learning.cast import Cast, draw_some
from big2.trainer.learning.learner import Learner
from big2.trainer.storage.checkpoint import Checkpoint
from big2.trainer.storage.config_file import read_config

import big2
from big2.__main__ import main
from big2.agents.lineup import Lineup
from big2.agents.networks.agent_file import read_agent
from big2.agents.networks.hardware import CPU
from big2.agents.playing import play_on

from support.training_runs import TINY, flags, same_weights, tiny_settings

AGENT = Path(__file__).parents[1] / "formats" / "release-2" / "run" / "agent.safetensors"
EXAMPLE = Path(__file__).parents[2] / "examples" / "prioritised_self_play.py"
prioritise = runpy.run_path(str(EXAMPLE))["prioritise"]
LEAGUE = {"opponents": {"self": 1, "self/snapshots": 2, "random": 1}, "snapshot_every": 1, "games": 96}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def train(run="run", **changes):
    return big2.train(run, quiet=True, **TINY | changes)


def met(run):
    return [{name.replace(os.sep, "/") for name in metrics["against"]} for metrics in run.metrics]


def test_tables_follow_the_weights_and_each_opponent_has_its_score():
    run = train(
        opponents={"random": 3, "heuristic": 1, "greedy": 0}, draw_by="table", games_per_update=800, games=1
    )
    against = run.metrics[0]["against"]
    assert against.keys() == {"random", "heuristic"}
    assert against["random"]["games"] + against["heuristic"]["games"] == 800
    assert against["random"]["games"] == pytest.approx(600, abs=40)
    assert against["random"]["score"] == pytest.approx(0, abs=1.5)  # an untrained network plays at random
    assert against["heuristic"]["score"] == pytest.approx(-6.5, abs=1.5)


def test_at_mixed_tables_a_score_still_tells_the_opponents_apart():
    against = train(opponents=["random", "heuristic"], games_per_update=800, games=1).metrics[0]["against"]
    assert against["random"]["games"] == pytest.approx(800 * 7 / 8, abs=40)
    assert against["random"]["score"] > against["heuristic"]["score"] + 5


@pytest.mark.parametrize("rules", ["classic", "standard with players=2"])
def test_against_one_opponent_the_score_is_the_learners_own(rules):
    settings, cast = tiny_settings(rules=rules), Cast({"greedy": (big2.load_agent("greedy"), 1)}, 0, False)
    shard = rollout.Shard(settings.game_rules, 0, 50, cast, np.random.default_rng(0))
    play_on(shard.games, Lineup.alone(big2.load_agent("heuristic")))
    cast.count(shard.lineup, shard.rewards(), settings.game_rules.players)
    games, seats, leads = cast.totals["greedy"]
    assert games == 50 and leads / seats == pytest.approx(shard.rewards()[:, 0].mean(), abs=1e-6)


def test_every_seat_of_self_learns():
    settings = tiny_settings(games_per_update=64, learn_share=1)
    greedy, learner = {"greedy": (big2.load_agent("greedy"), 1)}, Learner(settings, CPU)
    alone, everywhere = (
        rollout.play_games(learner, cast, settings, np.random.default_rng(0)).decisions
        for cast in (Cast(greedy, 0, False), Cast({}, 1, False))
    )
    assert everywhere > 3 * alone


def test_a_large_pool_takes_turns_in_proportion_to_its_weights():
    weights = {"self": 50.0, "heavy": 30.0} | {str(number): 0.1 + number % 2 for number in range(100)}
    random, sums = np.random.default_rng(0), Counter()
    for _ in range(4000):
        drawn = draw_some(weights, random)
        assert len(drawn) <= 9 and drawn["self"] == 50 and "heavy" in drawn
        sums.update(drawn)
    means = np.array([sums[name] / 4000 for name in weights])
    assert [means[1], means[2::2].mean(), means[3::2].mean()] == pytest.approx([30, 0.1, 1.1], rel=0.15)


def test_a_folder_is_read_again_and_a_bad_file_in_it_does_not_end_the_run(capsys):
    Path("pool").mkdir()

    def grow(metrics):
        if metrics["update"] == 1:
            shutil.copy(AGENT, "pool/a.safetensors")
        Path("pool/b.safetensors").write_bytes(AGENT.read_bytes()[: 100 if metrics["update"] < 3 else None])

    first, second = "sample:pool/a.safetensors", "sample:pool/b.safetensors"
    assert met(train(opponents=["sample:pool"], games=64, on_update=grow)) == [
        {"self"},
        {first},
        {first},
        {first, second},
    ]
    warnings = capsys.readouterr().err
    assert warnings.count("holds no agent file yet") == warnings.count("b.safetensors is cut off") == 1


def test_a_folder_of_other_things_is_refused():
    Path("runs/a").mkdir(parents=True)
    with pytest.raises(big2.AgentError, match="holds no agent files"):
        train(opponents=["runs"], games=16)
    assert not Path("run").exists()


def test_a_run_meets_its_own_snapshots_and_so_does_a_repeat_of_it():
    run = train(opponents={"self": 1, "run/snapshots": 9}, games=21, games_per_update=1)
    assert met(run)[:20] == [{"self"}] * 20 and "run/snapshots/update-000000020.safetensors" in met(run)[20]
    assert (
        run.settings["opponents"] == {"self": 1, "self/snapshots": 9} and run.settings["rules"] == "classic"
    )
    again = big2.train("again", quiet=True, **run.settings)
    assert "again/snapshots/update-000000020.safetensors" in met(again)[20]
    assert same_weights(run.path, again.path)


def test_the_snapshots_of_a_users_network_are_opponents_too():
    class Mine(big2.Network):
        pass

    assert (
        "run/snapshots/update-000000001.safetensors" in met(train(network=Mine, **LEAGUE | {"games": 32}))[1]
    )


def test_on_update_changes_the_weights_and_they_outlast_a_rollback(monkeypatch):
    seen, faults = [], iter([None, guard.Fault("policy", "the policy", "fails"), None])
    monkeypatch.setattr(guard, "check_policy", lambda *_: next(faults, None))

    def switch(metrics):
        seen.append(metrics["opponents"])
        return {"opponents": {"heuristic": 2}} if metrics["update"] == 1 else None

    run = train(opponents=["greedy", "greedy"], games=48, on_update=switch)
    assert [metrics["rolled_back"] for metrics in run.metrics] == [False, True, False]
    assert met(run) == [{"greedy"}, {"heuristic"}, {"heuristic"}]
    assert seen == [{"greedy": 2}, {"heuristic": 2}, {"heuristic": 2}]
    assert met(train(opponents=["greedy", "greedy"], games=64))[-1] == {"heuristic"}


def test_other_opponents_on_a_resume_replace_those_of_on_update():
    train(opponents=["greedy"], games=32, on_update=lambda _: {"opponents": ["heuristic"]})
    assert met(train(opponents=["random"], games=48)) == [{"greedy"}, {"heuristic"}, {"random"}]


def test_the_example_prefers_the_opponents_that_beat_it():
    against = {"weak": {"score": 4}, "strong": {"score": -4}}
    weights = prioritise({"opponents": {"self": 1}, "against": against})["opponents"]
    assert weights["strong"] > 2 * weights["weak"]
    assert weights["self"] / sum(weights.values()) == pytest.approx(0.35)
    assert len(EXAMPLE.read_text("utf-8").splitlines()) < 40


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_steered_league_resumes_exactly_after_a_crash(workers):
    settings = LEAGUE | {"workers": workers, "games": 96 * workers, "keep_checkpoints": 9}
    whole = train("whole", on_update=prioritise, **settings)
    assert all(
        sum(one["games"] for one in each["against"].values()) >= 16 * workers for each in whole.metrics
    )
    shutil.copytree("whole", "crashed")  # with the snapshots of the updates that are now lost
    for file in sorted(Path("crashed/checkpoints").iterdir())[4:]:
        file.unlink()
    assert Checkpoint.read(Path("crashed/checkpoints/000000003.ckpt")).progress.opponents
    assert same_weights(whole.path, train("crashed", on_update=prioritise, **settings).path)
    if workers == 1:
        assert not same_weights(whole.path, train("unsteered", **settings).path)


@pytest.mark.parametrize(
    ("opponents", "answer", "message"),
    [
        (["greedy"], {"heuristik": 1}, "heuristik"),
        (["greedy"], {"greedy": float("nan")}, "the weight of greedy"),
        (["greedy"], {"greedy": 0}, "above 0"),
        (["greedy"], {"process:big2 bot greedy": 1}, "the setting opponents must name it"),
        ([], {"greedy": 1}, "a run that has none"),
    ],
)
def test_a_bad_answer_of_on_update_is_refused_and_the_run_goes_on_later(opponents, answer, message):
    with pytest.raises(big2.Big2Error, match=message):
        train(opponents=opponents, games=32, on_update=lambda _: {"opponents": answer})
    assert Path("run/checkpoints/000000001.ckpt").exists() and train(games=32).finished


def test_whatever_else_on_update_returns_changes_nothing():
    plain = train("plain", **LEAGUE)
    assert same_weights(plain.path, train("echo", on_update=lambda metrics: metrics, **LEAGUE).path)
    assert train("number", on_update=lambda metrics: metrics["update"], games=32).finished


def test_weights_as_flags_and_in_a_config_file(capsys):
    weighted = ["--opponents", "self", "greedy", "greedy", "--weights", "1", "2", "0.5", "--draw-by", "table"]
    assert main([*flags("run", games=16), *weighted, "--quiet"]) == 0
    assert capsys.readouterr() == ("", "")
    assert read_config(Path("run/config.toml"))["opponents"] == {"self": 1, "greedy": 2.5}
    (stage,) = read_agent(Path("run/agent.safetensors"))[1].history
    assert "--opponents self greedy --weights 1.0 2.5 --draw-by table" in stage.command
    assert main([*flags("other", games=16), *weighted[:-3]]) == 2
    assert "has 2 for 3" in capsys.readouterr().err
