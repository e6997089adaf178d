"""Evaluations against populations, and of runs that differ only in their seed."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import big2
from big2.__main__ import main
from big2.arena.comparisons import difference_of_means

RUN = Path(__file__).parents[1] / "formats" / "release-2" / "3eda3dc" / "run"
FILES = [RUN / "agent.safetensors", RUN.parents[1] / "run" / "agent.safetensors"]
FILES.append(RUN.parents[2] / "release-1" / "run" / "agent.safetensors")


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def as_json(capsys, command):
    assert main(["eval", *command.split(), "--deals", "20", "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_by_table_each_deal_is_as_against_one_member_in_proportion_to_the_weights():
    mixed = big2.evaluate("heuristic", {"greedy": 3, "self": 1, "random": 0}, deals=600, draw_by="table")
    greedy = big2.evaluate("heuristic", "greedy", deals=600).deal_scores
    assert ((mixed.deal_scores == greedy) | (mixed.deal_scores == 0)).all()
    assert (mixed.deal_scores == greedy)[greedy != 0].mean() == pytest.approx(0.75, abs=0.06)


def test_by_seat_a_deal_keeps_its_opponents_in_their_places_whoever_the_agent_is():
    class Listed:
        def __init__(self):
            self.seats = set()

        def choose(self, view):
            self.seats.add((view.seat, frozenset(view.hand)) if len(view.hand) == 13 else None)
            return view.legal_moves()[0]

    first, second = Listed(), Listed()
    big2.evaluate("greedy", {first: 1, "greedy": 5}, deals=12)
    big2.evaluate("heuristic", {second: 1, "greedy": 5}, deals=12)
    assert first.seats == second.seats and 4 < len(first.seats) < 48


def test_a_folder_shares_its_weight_among_its_files(capsys):
    Path("pool").mkdir()
    names = [str(shutil.copy(file, f"pool/{number}.safetensors")) for number, file in enumerate(FILES)]
    spelt_out = big2.evaluate("greedy", {names[0]: 1, names[1]: 1, "random": 2}, deals=20)
    assert big2.evaluate("greedy", {"pool": 2, "random": 2, names[2]: 0}, deals=20) == spelt_out
    assert as_json(capsys, f"greedy --against pool random {names[2]} --weights 2 2 0") == vars(spelt_out)
    whole = big2.evaluate("greedy", "pool", deals=20, draw_by="table")
    assert as_json(capsys, "greedy --against pool --draw-by table") == vars(whole)
    both = as_json(capsys, "heuristic greedy --against pool random --weights 2 2")["matches"]
    assert both[1]["against"] == {"pool": 2, "random": 2}
    assert both[1]["score"] == big2.evaluate("greedy", {"pool": 1, "random": 1}, deals=20).score


def test_a_folder_of_snapshots_gives_a_cross_table_with_numbered_columns(capsys):
    Path("snapshots").mkdir()
    names = [
        shutil.copy(file, Path("snapshots", f"update-{n:09}.safetensors")) for n, file in enumerate(FILES)
    ]
    assert as_json(capsys, "snapshots") == as_json(capsys, " ".join(map(str, names)))
    assert main(["eval", "snapshots", "--deals", "2"]) == 0
    *_, titles, _, _, last = capsys.readouterr().out.splitlines()
    assert titles.split() == ["(1)", "(2)", "(3)"] and last.startswith(f"(3) {names[2]}")


@pytest.mark.parametrize(
    ("against", "message"),
    [
        ({}, "above 0"),
        ({"greedy": "1"}, "must be a number"),
        ({".": 1}, "not a run"),
        ({"gredy": 1}, "greedy"),
    ],
)
def test_a_bad_population_is_refused(against, message):
    with pytest.raises(big2.Big2Error, match=message):
        big2.evaluate("greedy", against, deals=2)


def test_runs_that_differ_only_in_their_seed_are_summed_up(capsys):
    for rate, files in (("0.1", FILES), ("0.2", FILES[::-1])):
        for seed, file in enumerate(files):
            (run := Path(f"{rate}-{seed}")).mkdir()
            shutil.copy(file, run)
            (run / "config.toml").write_text(f"seed = {seed}\nlearning_rate = {rate}\nclip = 0.2")
    command = " ".join(
        [*sorted(map(str, Path().iterdir())), "greedy", "--against", "greedy", "--rules", "classic"]
    )
    report = as_json(capsys, command)
    scores = np.array([match["score"] for match in report["matches"][:6]]).reshape(2, 3)
    first, second = report["groups"]
    assert (first["group"], second["group"]) == ("learning_rate=0.1", "learning_rate=0.2")
    assert first["agents"] == ["0.1-0", "0.1-1", "0.1-2"] and first["score"] == pytest.approx(
        scores[0].mean()
    )
    assert first["ci95"] == pytest.approx(4.303 * scores[0].std(ddof=1) / 3**0.5, rel=1e-3)
    (gap,) = report["group_differences"]
    assert gap["ci95"] == pytest.approx(4.303 * (scores[1] - scores[0]).std(ddof=1) / 3**0.5, rel=1e-3)
    assert main(["eval", *command.split(), "--deals", "20"]) == 0
    assert f"{first['score']:+.2f} ± {first['ci95']:.2f}" in capsys.readouterr().out
    assert [group["against"] for group in as_json(capsys, "0.1-0 0.1-1 greedy")["groups"]] == [None]


def test_welchs_interval():
    gap = difference_of_means(np.array([1.0, 2, 3]), np.array([0.0, 1, 2]))  # four degrees of freedom
    assert (gap.score, gap.ci95) == pytest.approx((1, 2.776 * (2 / 3) ** 0.5), rel=1e-3)
    assert difference_of_means(np.array([1.0, 3]), np.zeros(5)).ci95 == pytest.approx(12.706, rel=1e-3)


def test_a_list_of_seats_cannot_be_drawn_by_table():
    with pytest.raises(big2.Big2Error, match="give a dict of weights"):
        big2.evaluate("greedy", ["greedy", "random", "heuristic"], deals=2, draw_by="table")


def test_a_population_that_was_trained_for_other_rules_is_pointed_out_once(capsys):
    for name in "ab":
        big2.save_agent(big2.Network(), f"pool/{name}.safetensors", rules="taiwan")
    against = ["--against", "pool", "self", "missing", "--weights", "1", "1", "0"]
    assert main(["eval", "greedy", "--deals", "2", *against]) == 0
    assert capsys.readouterr().err.count("trained for the rules 'taiwan'") == 1
