"""Ratings, habits and the review of a match."""

import json

import pytest

import big2
from big2.analysis.ratings import Digest, rate
from big2.analysis.summaries import commonest_mistakes, review_match
from big2.language import Phrase

CLEAN, SLIP = Digest((0.0,) * 6, ()), Digest((0.0, 0.2, 0.0, 4.0, 0.0, 1.5), ())


def test_a_rating_falls_with_the_costs_and_narrows_with_the_games():
    assert rate([]) is None and rate([Digest((), ())]) is None
    clean, mixed, poor = (rate(games * 10) for games in ([CLEAN, CLEAN], [CLEAN, SLIP], [SLIP, SLIP]))
    assert clean.rating > mixed.rating > poor.rating and clean.level == "level:5" > poor.level
    assert rate([CLEAN]).ci95 > rate([CLEAN] * 3).ci95 > clean.ci95 > 0
    assert clean.sentence == f"Rating {clean.rating} ± {clean.ci95}: you play like Champion."
    assert "more games" in rate([CLEAN]).sentence


def test_one_ruinous_move_counts_no_more_than_any_blunder():
    assert rate([CLEAN, Digest((6.0,), ())]) == rate([CLEAN, Digest((600.0,), ())])


def test_a_beginner_is_rated_below_the_champion():
    def rating(agent):
        games = big2.play_games([agent, *["champion"] * 3], games=6, seed=0)
        return rate(Digest.of(big2.review(game, 0, worlds=16), game.rules) for game in games).rating

    assert rating("level:1") + 300 < rating("champion")


def test_stored_mistakes_lead_to_themes_and_can_be_translated():
    mistakes = (("missing a sure win", 9.0), (None, 2.0), *[("breaking up a combination", 1.5)] * 2)
    stored = json.loads(json.dumps(Digest((), (*mistakes, ("a kind of a later release", 1.0)))))
    habits = commonest_mistakes([Digest(*stored)])
    assert [habit[1:] for habit in habits] == [(2, 3, "combinations"), (1, 9, "running out"), (2, 3, None)]
    assert isinstance(habits[0].kind, Phrase)


def test_a_match_is_the_sum_of_its_deals():
    match = big2.Match("hong-kong", deals=2, seed=0)
    while not match.over:
        match.play(match.game.legal_moves()[0])
    summary = review_match(match, 1, worlds=8)
    assert summary.reviews[1] == big2.review(match.games[1], 1, worlds=8)
    assert summary.score == match.totals[1] == pytest.approx(summary.deal + summary.mistakes + summary.rest)
    deal, worst = summary.worst(1)[0]
    assert worst == summary.reviews[deal].worst(1)[0]
    assert worst.cost == max(each.cost for review in summary.reviews for each in review.worst())
