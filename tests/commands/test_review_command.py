"""`big2 review`: which seats it picks, what it prints, and what it refuses."""

import json
import signal

import pytest

import big2
from big2.__main__ import main
from big2.language import use_language

from support.endgames import leading_from
from support.tables import DRAGON_SEED, THREE_OF_17, play


@pytest.fixture
def folder(tmp_path):
    """A short game in which seat 0 throws away a sure win: once whole, and once with that hand alone."""
    game = play(leading_from("9D 2H 2S"), "9D")
    big2.Record.from_game(game, ["[bold]Ann", "champion", "level:2", "greedy"]).save(tmp_path / "whole.txt")
    big2.SeatRecord.from_view(game.view(0), ["[bold]Ann", "", "", ""]).save(tmp_path / "one hand.txt")
    return tmp_path


def review(capsys, *arguments):
    status = main(["review", *map(str, arguments), "--worlds", "4"])
    printed = capsys.readouterr()
    return status, " ".join((printed.err if status else printed.out).split())


def test_one_game_is_told_move_by_move_for_the_seat_that_no_agent_played(folder, capsys):
    status, text = review(capsys, folder / "whole.txt")
    assert status == 0 and text.count("under standard rules") == 1
    for part in ("seat 0 ([bold]Ann)", "lead 9D BLUNDER", "wins by force", "no final score"):
        assert part in text


def test_many_games_are_summed_up_in_text_and_in_json(folder, capsys):
    found = json.loads(review(capsys, folder, "--json", "--player", "[BOLD]ann")[1])
    one_hand, whole = found["reviews"]
    assert one_hand["decisions"] == whole["decisions"] and whole["decisions"][-1]["played"] == "9D"
    (summary,) = found["summaries"]
    assert (summary["games"], summary["points_lost"]) == (2, pytest.approx(-whole["mistakes"]))
    assert {"kind": "missing a sure win", "count": 2}.items() <= summary["kinds"][0].items()
    (rating,) = found["ratings"]
    assert (rating["player"], rating["games"]) == ("[bold]Ann", 2)
    text = review(capsys, folder)[1]
    assert rating["ci95"] > 1040 and "more games to tell your rating" in text and "programs only" in text
    assert f"{summary['points_lost']:.1f} ± 0.0 points a game" in text and "missing a sure win 2" in text


def test_a_record_that_stops_at_ones_own_turn_gets_advice(tmp_path, capsys):
    big2.SeatRecord.from_view(leading_from("9D 2H 2S").view()).save(tmp_path / "game.txt")
    text = review(capsys, tmp_path / "game.txt")[1]
    assert "It is your lead. You hold 9D 2H 2S" in text and "best: expect +117.0 ± 0.0" in text
    advice = json.loads(review(capsys, tmp_path / "game.txt", "--json")[1])["reviews"][0]["advice"]
    assert (advice[-1]["move"], advice[-1]["kind"], advice[0]["plan"][-1]) == (
        "9D",
        "missing a sure win",
        "9D",
    )


@pytest.mark.parametrize("rules", ["classic", "hong-kong"])
def test_a_dragon_is_put_down_to_the_deal(tmp_path, capsys, rules):
    game = big2.Game(DRAGON_SEED, f"{rules} with dragon=true")
    whole = big2.review(game, 0)
    assert (whole.decisions, whole.deal, whole.rest) == ((), game.scores[0], 0)
    big2.SeatRecord.from_view(game.view(0)).save(tmp_path / "game.txt")
    status, text = review(capsys, tmp_path / "game.txt")
    assert status == 0 and "A dragon won this game" in text and "Rating" not in text


def test_the_seat_with_the_spare_card_is_reviewed_with_its_18_cards(tmp_path, capsys):
    game = big2.play_games("greedy", games=1, seed=0, rules=THREE_OF_17)[0]
    seat = game.plays[0].seat
    big2.SeatRecord.from_view(game.view(seat)).save(tmp_path / "game.txt")
    (found,) = json.loads(review(capsys, tmp_path / "game.txt", "--json")[1])["reviews"]
    assert len(found["decisions"][0]["hand"]) == 18 and found["score"] == game.scores[seat]


def test_the_text_is_translated_and_the_json_is_not(folder, capsys):
    entries = {
        "BLUNDER: it costs {cost:.1f} ± {margin:.1f} points": "大錯：{cost:.1f}",
        "missing a sure win": "錯過必勝",
    }
    catalog = "".join(f'msgid "{english}"\nmsgstr "{chinese}"\n\n' for english, chinese in entries.items())
    (folder / "own.po").write_text(catalog, "utf-8")
    try:
        text = review(capsys, folder, "--details", "--language", folder / "own.po")[1]
        found = review(capsys, folder, "--json", "--language", folder / "own.po")[1]
    finally:
        use_language("en")
    assert "lead 9D 大錯：" in text and "錯過必勝 2" in text and "BLUNDER" not in text
    assert "missing a sure win" in found and "wins by force" in found


def test_the_rules_and_an_error_come_in_a_shipped_language(tmp_path, capsys):
    try:
        assert main(["rules", "hong-kong", "--language", "zh_HK"]) == 0
        assert main(["review", str(tmp_path / "absent.txt"), "--language", "zh_CN"]) == 1
    finally:
        use_language("en")
    rules, error = capsys.readouterr()
    assert "夫佬" in rules and "找不到这个文件" in error


def test_each_deal_of_a_match_is_reviewed_and_a_stop_keeps_those_that_are_done(tmp_path, capsys, monkeypatch):
    match = big2.Match(deals=3, seed=0, players=["Ann", "greedy", "greedy", "greedy"])
    while not match.over:
        match.play(match.game.legal_moves()[0])
    match.save(tmp_path / "match.txt")

    def two_reviews(record, seat, **options):
        if record.deal == match.games[2].deal:
            signal.raise_signal(signal.SIGTERM)
        return big2.Review(seat, (), record.scores[seat], 0.0)

    monkeypatch.setattr("big2.analysis.reviews.review", two_reviews)
    assert main(["review", str(tmp_path / "match.txt")]) == 143
    text = capsys.readouterr().out
    assert f"deal 2, seat 0 (Ann): score {match.scores[1][0]:+}" in text and "over 2 games" in text
    total = match.scores[0][0] + match.scores[1][0]
    assert "seat 0 (Ann), over 2 deals" in text and f"{total:+5}    your score" in text


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["one hand.txt", "--seat", "1"], "only the hand of seat 0"),
        (["whole.txt", "--player", "greedi"], "Did you mean 'greedy'?"),
        (["whole.txt", "missing.txt"], "missing.txt"),
        (["whole.txt", "impossible.txt"], "impossible.txt: line "),
        (["empty"], "holds no records"),
    ],
)
def test_a_bad_request_is_refused_before_any_review(folder, capsys, monkeypatch, arguments, problem):
    monkeypatch.chdir(folder)
    (folder / "empty").mkdir()
    (folder / "impossible.txt").write_text((folder / "one hand.txt").read_text() + "1: 2S\n")
    status, text = review(capsys, *arguments)
    assert status == 1 and problem in text
