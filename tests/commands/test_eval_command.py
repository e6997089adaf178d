"""`big2 eval`, and the duplicate matches behind it."""

import dataclasses
import json
import subprocess
import sys

import numpy as np
import pytest

import big2
from big2.__main__ import main
from big2.agents.champion import champion_file

BASELINES = ["random", "greedy", "heuristic"]


@pytest.fixture
def run(capsys):
    def run(*words):
        assert main(["eval", *map(str, words)]) == 0
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in words else output

    return run


def test_the_figures_equal_a_plain_calculation_over_deals():
    scores, deals, calls = [], [], []

    def note(game, seat):
        scores.append(game.scores[seat])
        deals.append((game.deal, seat))

    result = big2.evaluate("greedy", "random", deals=520, on_game=note, progress=calls.append)
    means = np.reshape(scores, (520, 4)).mean(axis=1)
    assert len(set(deals)) == result.games == 2080
    assert len({deal for deal, _ in deals}) == 520
    assert result.score == pytest.approx(means.mean())
    assert result.ci95 == pytest.approx(1.964545 * means.std(ddof=1) / 520**0.5)
    assert result.win_rate == np.mean(np.array(scores) > 0)
    assert calls == [512, 520]


def test_a_deterministic_agent_draws_with_itself(run):
    result = run("greedy", "--against", "greedy", "--deals", 20, "--json")
    assert result == {"score": 0, "ci95": 0, "win_rate": 0.25, "games": 80}


def test_the_command_passes_on_its_seed_and_rules(run):
    expected = big2.evaluate("heuristic", "random", deals=20, seed=3, rules="taiwan")
    words = "heuristic", "--against", "random", "--deals", 20, "--seed", 3, "--rules", "taiwan"
    assert run(*words, "--json") == dataclasses.asdict(expected)
    assert run(*words) == f"{expected}\n"


@pytest.mark.parametrize(
    ("trained", "flags", "noticed"),
    [("taiwan", [], True), ("taiwan", ["--rules=classic"], False), ("classic", [], False)],
)
def test_a_forgotten_rules_flag_is_pointed_out(trained, flags, noticed, capsys):
    agent = str(champion_file(big2.load_rules(trained)))
    assert main(["eval", agent, "greedy", "--deals=2", *flags]) == 0
    assert capsys.readouterr().err.count(f"{agent} was trained for the rules '{trained}'") == noticed


def test_each_cell_of_a_cross_table_is_the_match_alone(run):
    expected = {(a, b): big2.evaluate(a, b, deals=20) for a in BASELINES for b in BASELINES if a != b}
    assert run(*BASELINES, "--deals", 20, "--json")["matches"] == [
        {"agent": a, "against": b, **dataclasses.asdict(result)} for (a, b), result in expected.items()
    ]
    header, *rows = run(*BASELINES, "--deals", 20).splitlines()[-4:]
    assert header.split() == BASELINES
    cell = expected["random", "greedy"]
    assert rows[0].split()[:6] == f"random - {cell.score:+.2f} ± {cell.ci95:.2f} {cell.win_rate:.0%}".split()


def test_several_opponents_give_a_row(run):
    matches = run("greedy", "--against", "random", "greedy", "--deals", 5, "--json")["matches"]
    assert [(match["agent"], match["against"]) for match in matches] == [
        ("greedy", "random"),
        ("greedy", "greedy"),
    ]


def test_a_cross_table_has_ratings(run):
    expected = big2.ratings(
        {(a, b): big2.evaluate(a, b, deals=20) for a in BASELINES for b in BASELINES if a != b}
    )
    assert run(*BASELINES, "--deals", 20, "--json")["ratings"] == [
        {"agent": name, **dataclasses.asdict(rating)} for name, rating in expected.items()
    ]
    lines = [" ".join(line.split()) for line in run(*BASELINES, "--deals", 20).splitlines()]
    assert lines[2:5] == [f"{name} {rating}" for name, rating in expected.items()]


def test_two_agents_at_one_mixed_table_get_a_paired_difference(run):
    table = ["random", "greedy", "random"]
    first, second = (big2.evaluate(name, table, deals=20) for name in ("greedy", "heuristic"))
    gap, words = (
        big2.paired_difference(second, first),
        ["greedy", "heuristic", "--deals", 20, "--opponents", *table],
    )
    report = run(*words, "--json", "--deal-scores")
    assert report["differences"] == [
        {"agent": "heuristic", "minus": "greedy", "against": table, "score": gap.score, "ci95": gap.ci95}
    ]
    assert [match["deal_scores"] for match in report["matches"]] == [
        [*first.deal_scores],
        [*second.deal_scores],
    ]
    assert f"heuristic {gap}" in " ".join(run(*words).split())


def test_saved_games_name_each_seat_at_a_table_of_three(run, tmp_path):
    (tmp_path / "three.toml").write_text("players = 3")
    flags = "--rules", tmp_path / "three.toml", "--deals", 2, "--save-games", tmp_path
    run("heuristic", "--opponents", "greedy", "random", *flags)
    assert len(list(tmp_path.glob("deal-*"))) == 6
    assert big2.Record.load(tmp_path / "deal-2-seat-1.txt").players == ("random", "heuristic", "greedy")


@pytest.mark.parametrize(("agent", "files"), [("greedy", 3), ("random", 12)])
def test_self_play_saves_each_different_game_once(run, tmp_path, agent, files):
    run(agent, "--against", agent, "--deals", 3, "--save-games", tmp_path)
    games = [big2.Record.load(file).moves for file in tmp_path.iterdir()]
    assert len(games) == len(set(games)) == files


def test_each_side_can_sample(run):
    words = "champion", "--against", "champion", "--deals", 20, "--json"
    assert run(*words)["ci95"] == 0
    sampling = big2.load_agent("champion", sample=True, seed=0)
    assert run(*words, "--sample") == dataclasses.asdict(big2.evaluate(sampling, "champion", deals=20))
    assert run(*words, "--sample-against")["ci95"] > 0
    table = run("champion", "greedy", "--sample", "--deals", 2)
    assert "champion (sampling)" in table and "greedy (sampling)" not in table


def test_the_2018_agent_scores_as_it_is_known_to(run, reference):
    agent = f"2018:{reference / 'modelParameters136500'}"
    forward, back = run(agent, "random", "--json")["matches"]
    assert forward["score"] == pytest.approx(13.6, abs=2 * forward["ci95"])
    assert forward["win_rate"] == pytest.approx(0.81, abs=0.03)
    assert back["score"] == pytest.approx(-6.6, abs=2 * back["ci95"])


def test_saved_games_replay_to_the_score_and_are_never_overwritten(run, tmp_path, capsys):
    folder = tmp_path / "new [bold]" / "games"
    words = "heuristic", "--against", "random", "--deals", "3", "--rules", "taiwan", "--save-games", folder
    result = run(*words, "--json")
    files = sorted(folder.iterdir())
    assert [file.stem for file in files] == [f"deal-{n}-seat-{seat}" for n in (1, 2, 3) for seat in range(4)]
    records = [big2.Record.load(file) for file in files]
    assert [record.players.index("heuristic") for record in records] == [0, 1, 2, 3] * 3
    assert np.mean([record.game().scores[n % 4] for n, record in enumerate(records)]) == result["score"]
    assert main(["eval", *map(str, words), "--seed", "1"]) == 1
    assert "already holds saved games" in capsys.readouterr().err
    assert [big2.Record.load(file) for file in files] == records


def test_a_cross_table_saves_a_folder_for_each_match(run, tmp_path):
    run("greedy", "random", "--deals", 2, "--save-games", tmp_path)
    firsts = [big2.Record.load(file).players[0] for file in sorted(tmp_path.glob("match-*/deal-1-seat-0.*"))]
    assert firsts == ["greedy", "random"]


def test_progress_and_a_bots_prints_go_to_stderr(tmp_path, monkeypatch, capsys):
    (tmp_path / "chatty_policy.py").write_text(
        "import big2\nagent = big2.PolicyAgent(lambda observation, mask: print('thinking') or mask.argmax())"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("FORCE_COLOR", "1")  # rich then takes stderr for a terminal
    monkeypatch.setenv("TERM", "xterm")
    assert main(["eval", "python:chatty_policy:agent", "--against", "greedy", "--deals", "2", "--json"]) == 0
    output, errors = capsys.readouterr()
    assert json.loads(output)["games"] == 8
    assert "thinking" in errors and "2/2" in errors


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("greedy", "one agent needs an opponent"),
        ("greedy random heuristc", "Did you mean 'heuristic'"),
        ("greedy random --deals 1", "deals must be a whole number from 2"),
        ("greedy random --deals 1e3", "invalid int value"),
        ("greedy random --seed -1", "a seed must be"),
        ("greedy random --rules tawian", "Did you mean 'taiwan'"),
        ("greedy random --deal 5", "Did you mean '--deals'"),
        ("greedy --opponents random greedy", "--opponents names 2 agents, but at a table of 4 it takes 3"),
        ("greedy random --save-games=", "cannot be empty"),
    ],
)
def test_bad_input_is_one_line_and_saves_nothing(words, message, tmp_path, capsys):
    saving = [] if "--save-games" in words else ["--save-games", str(tmp_path / "games")]
    assert main(["eval", *saving, *words.split()]) != 0
    output, errors = capsys.readouterr()
    assert message in errors and errors.count("\n") == 1
    assert not output and not list(tmp_path.iterdir())


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "big2", "eval", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "--save-games" in done.stdout and "argparse" in imported
    assert not imported & {"torch", "numba", "pygame", "gymnasium"}
