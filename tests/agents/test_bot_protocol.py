"""What a request and a description hold, `big2 bot`, and the bots of the manual and the examples."""

import io
import json
import re
import runpy
import shutil
import sys
import threading
from pathlib import Path
from random import Random

import pytest

import big2
from big2.agents.programs.protocol import as_line, requests_of, views_of
from big2.agents.programs.serving import serve
from big2.game import batch_of_views
from big2.plumbing.shell import command_line
from big2.rules.wording import explain

from support.tables import any_rules, positions

ROOT = Path(__file__).parents[2]
A_TURN = r"Seat (\d)(?: \(you\))? (?:(?:led|played) (.*) \(|passed)"
PAGE = (ROOT / "docs" / "bots.md").read_text(encoding="utf-8")


def request_of(view, number=1):
    views = batch_of_views(view)
    return json.loads(as_line(requests_of(views, views.choices(), number, 10.0)[0]))


def answers(agent, *requests, threads=1):
    sink, text = io.StringIO(), "\n".join(map(json.dumps, requests))
    serve(big2.load_agent(agent), io.BytesIO(text.encode()), sink, threads)
    return [json.loads(line) for line in sink.getvalue().splitlines()]


@pytest.fixture(scope="module")
def games():
    """For each of some games under random rules, the view at every turn."""
    random, games = Random(0), []
    for number in range(24):
        turns = positions(random, any_rules(random), leader=None if number % 3 else 1)
        games.append([game.view() for game, _ in turns if not game.over])
    return games


def test_a_request_has_all_that_a_view_knows(games):
    def as_json(play):
        return play and {"seat": play.seat, "move": str(play.move), "kind": play.move.kind}

    for views in games:
        requests = list(map(request_of, views))
        for view, request in zip(views, requests, strict=True):
            assert request["legal_moves"] == list(map(str, view.legal_moves()))
            assert request["plays"] == list(map(as_json, view.plays))
            assert request["to_beat"] == as_json(view.to_beat)
            for field in ("hand", "cards_left", "passed"):
                assert tuple(request[field]) == getattr(view, field)
            assert (request["spare"], request["spare_seat"]) == (view.spare, view.spare_seat)
            assert big2.load_rules(request["rules"]) == view.rules
        original, rebuilt = batch_of_views(views), views_of(requests)
        assert rebuilt.rules == original.rules
        for part in ("seats", "hands", "tables", "logs"):
            assert (getattr(rebuilt, part) == getattr(original, part)).all(), part


def test_reshuffling_the_hidden_cards_changes_neither_a_request_nor_a_description(games):
    deals = 0
    for view in (view for views in games for view in views[::7]):
        worlds = view.sample_games(3, seed=1)
        deals += len({world.hands for world in worlds}) > 1
        for world in worlds:
            assert request_of(world.view()) == request_of(view)
            assert world.view().describe() == view.describe()
    assert deals > 50


def test_a_description_has_the_rules_the_history_and_the_legal_moves(games):
    for view in (view for views in games for view in views[::5]):
        rules, history, position, moves = (part.splitlines()[1:] for part in view.describe().split("\n\n"))
        assert rules[:-1] == [f"{heading}: {text}" for heading, text in explain(view.rules).values()]
        told = [re.match(A_TURN, line) for line in history]
        assert [(int(found[1]), found[2] or "pass") for found in told if found] == [
            (play.seat, str(play.move)) for play in view.plays
        ]
        assert position[1].endswith(" ".join(view.hand)) and moves == list(map(str, view.legal_moves()))
        assert ("to beat" in position[3]) == bool(view.to_beat)


def test_a_seat_that_is_not_to_move_is_told_of_no_moves():
    game = big2.Game(1, leader=0)
    assert game.view(1).describe().endswith("Seat 0 has the lead.")
    game = big2.play_games("greedy", 1, seed=1)[0]
    assert game.view().describe().endswith(f"The game is over. Seat {game.seat} (you) won.")


@pytest.mark.parametrize("name", ["heuristic", "champion"])
def test_big2_bot_answers_as_the_agent_does_under_mixed_rules(games, name):
    views, agent = [view for views in games[:6] for view in views[::3]], big2.load_agent(name)
    given = answers(name, {"news": "is ignored"}, *(request_of(view, n) for n, view in enumerate(views)))
    assert given == [{"id": n, "move": str(agent.choose(view))} for n, view in enumerate(views)]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"protocol": 2}, "needs a newer big2"),
        ({"switches": "rules.toml"}, "wrong type"),
        ({"switches": {"jokers": True}}, "unknown switch"),
        ({"hand": ["3D"] * 2}, "twice"),
        ({"hand": ["3D"]}, "a card twice"),
        ({"hand": ["2S"]}, "do not agree"),
        ({"hand": None}, "wrong type"),
        ({"plays": [{}]}, "no field 'move'"),
        ({"seat": 9}, "a seat is"),
        ({"plays": [{"seat": 0, "move": "pass"}]}, "lead"),
    ],
)
def test_big2_bot_answers_a_bad_request_with_the_reason_and_goes_on(change, reason):
    good = request_of(big2.Game(7).view())
    bad, fine = answers("greedy", good | change | {"id": 5}, good)
    assert bad["id"] == 5 and reason in bad["error"] and fine["move"] in good["legal_moves"]


@pytest.mark.parametrize("line", [b"hello\n", b"x" * 2_000_000], ids=["text", "endless"])
def test_big2_bot_stops_at_a_line_that_is_no_json(line):
    with pytest.raises(big2.Big2Error, match="a request is a line of"):
        serve(big2.load_agent("greedy"), io.BytesIO(line), io.StringIO())


def test_big2_bot_champion_scores_exactly_as_champion_does():
    for against in ("heuristic", "random"):
        ours, theirs = (
            big2.evaluate(a, against, deals=20) for a in ("champion", "process:big2 bot champion")
        )
        assert ours.deal_scores.tolist() == theirs.deal_scores.tolist()


def test_the_manual_opens_with_a_complete_bot_and_shows_a_true_request(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(PAGE.split("```")[1].partition("\n")[2])
    assert big2.evaluate(f"process:{command_line(sys.executable)} bot.py", "greedy", deals=2).games == 8
    shown = json.loads(PAGE.split("```json")[1].split("```")[0])
    real = request_of(big2.Game(7).view())
    assert shown == real | {"switches": {name: real["switches"][name] for name in shown["switches"]}}
    assert re.findall(r"^\| `(\w+)` \|", PAGE.split("### An answer")[0], re.MULTILINE) == list(shown)


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_the_javascript_example_beats_random(monkeypatch):
    monkeypatch.chdir(ROOT)
    for rules in ("classic", "taiwan-online with players=3"):
        result = big2.evaluate("process:node examples/node_bot.js", "random", deals=60, rules=rules)
        assert result.score > result.ci95


@pytest.fixture
def text_player():
    return runpy.run_path(str(ROOT / "examples" / "text_player.py"))["Player"]


def test_the_text_player_asks_again_with_the_reason(text_player):
    view, prompts = big2.Game(7).view(), []
    replies = iter(["Move: 3D", f"Not Move: pass.\n**Move:** `{view.legal_moves()[1]}`."])
    player = text_player(lambda prompt: prompts.append(prompt) or next(replies))
    assert player.choose(view) == view.legal_moves()[1]
    assert prompts[0].startswith(view.describe()) and "That cannot be played" in prompts[1]
    (answer,) = answers(text_player(lambda prompt: "I resign"), request_of(view))
    assert "no legal move in 3 tries" in answer["error"]


def test_threads_keep_many_calls_to_a_model_under_way(text_player):
    all_there = threading.Barrier(8, timeout=60)
    player = text_player(lambda prompt: f"{all_there.wait()}\nMove: pass")
    given = answers(player, *(request_of(big2.Game(7).view(), n) for n in range(8)), threads=8)
    assert sorted((answer["id"], answer["move"]) for answer in given) == [(n, "pass") for n in range(8)]


def test_the_text_player_plays_as_the_manual_says(monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    name = re.search(r'"(process:big2 bot python:text_player.*)"', PAGE)[1]
    assert big2.evaluate(name, "greedy", deals=2).games == 8
