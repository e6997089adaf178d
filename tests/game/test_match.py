"""Matches: their deals, leads, totals and ends, and their files."""

import pickle
from pathlib import Path

import pytest

from big2 import Big2Error, Game, IllegalMoveError, Match, Record

from support.tables import play_randomly

SAMPLE = Path(__file__).parents[1] / "formats" / "match-1.txt"


def finished(match):
    while not match.over:
        play_randomly(match.game)
    return match


def state(match):
    games = [(game.seed, game.deal, game.leader, game.plays) for game in (*match.games, match.game)]
    return match.rules, match.deals, match.until, match.seed, match.players, match.totals, games


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_totals_add_up_the_deals(players):
    match = Match({"base": "hong-kong", "players": players}, deals=3, seed=7)
    assert (match.totals, match.scores, match.winners) == ((0,) * players, (), ())
    finished(match)
    assert len({game.deal for game in match.games}) == len(match.scores) == 3
    assert match.totals == tuple(map(sum, zip(*(game.scores for game in match.games), strict=True)))
    assert match.winners == (match.totals.index(max(match.totals)),)
    assert str(match).splitlines()[-1].split() == ["total", *(f"{total:+}" for total in match.totals)]
    with pytest.raises(IllegalMoveError, match="the match is over"):
        match.play("pass")


def test_seats_that_tie_for_the_highest_total_all_win():
    matches = (finished(Match({"players": 2}, deals=2, seed=seed)) for seed in range(200))
    assert next(match for match in matches if match.totals == (0, 0)).winners == (0, 1)


def test_the_last_winner_leads_only_under_next_lead_winner():
    first, second = finished(Match({"next_lead": "winner"}, deals=2, seed=1)).games
    assert (first.leader, str(first.plays[0].move)) == (None, "3D")
    assert second.leader == second.plays[0].seat == first.seat and str(second.plays[0].move) != "3D"
    assert [str(game.plays[0].move) for game in finished(Match(deals=2, seed=1)).games] == ["3D", "3D"]


def test_until_ends_the_match_at_the_first_total_that_reaches_it():
    sheet = finished(Match(deals=6, seed=2)).scores
    worst = [min(map(sum, zip(*sheet[:played], strict=True))) for played in range(1, 7)]
    for until in (-worst[0], 1 - worst[0], -min(worst)):
        expected = next(played for played, total in enumerate(worst, 1) if total <= -until)
        assert finished(Match(until=until, seed=2)).scores == sheet[:expected]
    assert len(finished(Match(deals=2, until=1000, seed=2)).games) == 2


def test_a_seed_fixes_the_cards_and_nearby_seeds_share_none():
    games = [game for seed in (1, 2) for game in finished(Match(deals=3, seed=seed)).games]
    assert len({game.deal for game in games}) == 6 and games[0].seed == 1
    assert all(Game(game.seed).deal == game.deal for game in games)
    assert Match(deals=1).seed != Match(deals=1).seed


def test_a_copy_of_the_deal_counts_once_it_is_added():
    match = Match("hong-kong", deals=2, seed=3)
    copy = play_randomly(match.game.copy())
    assert match.scores == ()
    for wrong, message in [(match.game, "only a finished game"), (play_randomly(Game(3)), "is not deal 1")]:
        with pytest.raises(Big2Error, match=message):
            match.add(wrong)
    match.add(copy)
    with pytest.raises(Big2Error, match="is not deal 2"):
        match.add(copy)
    match.add(last := play_randomly(match.game))
    assert match.scores == (copy.scores, last.scores)


@pytest.mark.parametrize("rules", ["classic", {"base": "hong-kong", "players": 3}])
def test_a_saved_match_goes_on_as_it_would_have(tmp_path, rules):
    match = Match(
        rules, deals=3, until=900, seed=4, players=["JC", "李 #1", "c", ""][: 3 + (rules == "classic")]
    )
    for turns in (0, 5, 1000, 3, 1000, 1000):
        play_randomly(match.game, turns)
        match.save(tmp_path / "match.txt")
        loaded = Match.load(tmp_path / "match.txt")
        assert state(loaded) == state(match) == state(pickle.loads(pickle.dumps(match)))
        match = loaded
    assert match.over and Record.from_game(match.games[1]).scores == match.scores[1]


def test_the_first_format_still_opens():
    match = Match.load(SAMPLE)
    assert (match.players, match.deals, len(match.games)) == (("Mei", "Wing", "champion"), 3, 1)
    assert (match.totals, match.game.leader, len(match.game.plays)) == ((-4, 2, 2), 1, 4)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("match 1", "match 2", "line 1: this match is of version 2, which needs a newer big2"),
        ("match 1", "record 1", "line 1: this file is a record, not a match"),
        ("seed: 7\n", "", "there is no line for the seed"),
        ("seed: 7", "seed: 8", "line 11: seed 8 deals"),
        ("deals: 3", "deals: 0", "line 7: deals must be a whole number from 1 to 10,000"),
        ("deals: 3", "deals: 1", "the match ended with deal 1"),
        ("deals: 3", "deals: 3\n0: 3D", "line 8: moves must follow a line such as 'deal 1'"),
        ("deal 2", "deal 3", "deal 2 should come next"),
        ("deal 1\n", "deal 1\ndeal 2\n", "line 11: the moves of deal 1 do not finish it"),
        ("totals: ", "totals: 1 ", "line 8: the deals add up to"),
    ],
)
def test_an_impossible_match_is_refused(tmp_path, old, new, message):
    (tmp_path / "match.txt").write_text(
        SAMPLE.read_text(encoding="utf-8").replace(old, new), encoding="utf-8"
    )
    with pytest.raises(Big2Error, match=message):
        Match.load(tmp_path / "match.txt")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "a match needs an end"),
        ({"deals": 2.5}, "deals must be a whole number from 1"),
        ({"until": -100}, "until must be a whole number from 1"),
        ({"deals": 1, "players": 3}, "the size of the table is set in the rules"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(Big2Error, match=message):
        Match(**settings)
