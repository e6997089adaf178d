"""The arithmetic of `big2 review` over many games, with a coach whose costs are known."""

import json

import pytest

import big2
from big2.__main__ import main

# By the seed of the game: its rules, and the cost of each of its mistakes.
GAMES = {0: ("classic", [2, 6]), 1: ("classic", []), 2: ("classic", [1, 3, 4, 5]), 3: ("taiwan", [30])}


def known_review(record, seat, **options):
    move = record.game().legal_moves()[0]
    unjudged = {"turn": 0, "hand": (), "to_beat": None, "cards_left": (), "played": move, "best": move}
    unjudged |= {"points": 0.0, "ci95": 0.1, "kind": None, "reason": None, "plan": ()}
    judged = [(0.5, "fine"), *((cost, "mistake") for cost in GAMES[record.seed][1])]
    decisions = [big2.Decision(**unjudged, cost=cost, verdict=verdict) for cost, verdict in judged]
    return big2.Review(seat, tuple(decisions), None, 0.0)


def test_each_set_of_rules_has_its_own_mean_interval_and_worst_moves(tmp_path, monkeypatch, capsys):
    for seed, (rules, _) in GAMES.items():
        big2.Record.from_game(big2.Game(seed, rules)).save(tmp_path / f"{seed}.txt")
    monkeypatch.setattr("big2.analysis.reviews.review", known_review)
    assert main(["review", str(tmp_path), "--seat", "0", "--json"]) == 0
    classic, taiwan = json.loads(capsys.readouterr().out)["summaries"]
    assert (classic["games"], classic["points_lost"]) == (3, 7)  # 8, 0 and 13, whose variance is 43
    assert classic["ci95"] == pytest.approx(4.303 * (43 / 3) ** 0.5, rel=1e-3)  # Student's t
    assert classic["verdicts"] == {"fine": 3, "inaccuracy": 0, "mistake": 6, "blunder": 0}
    assert [move["cost"] for move in classic["worst"]] == [6, 5, 4, 3, 2]
    assert (taiwan["rules"], taiwan["points_lost"], taiwan["ci95"]) == ("taiwan", 30, None)
