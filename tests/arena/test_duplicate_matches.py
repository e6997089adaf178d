"""`evaluate` at every size of table, and the figures that compare its results."""

import copy
import dataclasses
import itertools
import json
import pickle

import numpy as np
import pytest

import big2
from big2.agents.baselines import GreedyAgent

BASELINES = ["random", "greedy", "heuristic"]


def with_games(agent, against, **options):
    played = []
    return big2.evaluate(agent, against, on_game=lambda *both: played.append(both), **options), played


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_figures_equal_a_plain_calculation_at_each_size_of_table(players):
    result, played = with_games(
        "greedy", "heuristic", deals=60, rules={"base": "hong-kong", "players": players}
    )
    assert [seat for _, seat in played] == [*range(players)] * 60
    assert len({game.deal for game, _ in played}) == 60 and result.games == 60 * players
    scores = np.array([game.scores[seat] for game, seat in played])
    by_deal = scores.reshape(60, players).mean(axis=1)
    assert result.deal_scores == pytest.approx(by_deal) and result.score == pytest.approx(by_deal.mean())
    assert result.ci95 == pytest.approx(2.000995 * by_deal.std(ddof=1) / 60**0.5)
    assert result.win_rate == np.mean([not game.hands[seat] for game, seat in played])
    assert players == 2 or result.win_rate < np.mean(scores > 0)  # a loser can come out ahead


def test_the_fast_loop_plays_the_same_games_as_asking_turn_by_turn(monkeypatch):
    fast, fast_games = with_games("greedy", "heuristic", deals=20, rules="taiwan")
    monkeypatch.setattr(GreedyAgent, "deterministic", False)
    slow, slow_games = with_games("greedy", "heuristic", deals=20, rules="taiwan")
    assert fast == slow and [game.plays for game, _ in fast_games] == [game.plays for game, _ in slow_games]


def test_different_opponents_follow_the_agent_in_turn_order():
    class Noting:
        def __init__(self):
            self.turns = set()

        def choose(self, view):
            self.turns.add((view.seat, view.plays))
            return view.legal_moves()[-1]

    bot, greedy = Noting(), big2.load_agent("greedy")
    _, played = with_games("heuristic", ["greedy", bot, "random"], deals=2, rules="standard")
    for game, seat in played:
        replay = big2.Game.from_deal(game.deal, game.rules)
        for play in game.plays:
            view, place = replay.view(), (play.seat - seat) % 4
            assert place != 1 or play.move == greedy.choose(view)
            assert place != 2 or (view.seat, view.plays) in bot.turns
            replay.play(play.move)
    assert big2.evaluate("greedy", ["random"] * 3, deals=9) == big2.evaluate("greedy", "random", deals=9)
    with pytest.raises(big2.Big2Error, match="at a table of 3, the opponents are one agent or a list of 2"):
        big2.evaluate("greedy", BASELINES, rules={"players": 3})


def test_a_result_is_still_four_numbers_and_keeps_its_deal_scores_through_a_pickle():
    result = big2.evaluate("greedy", "random", deals=5)
    rebuilt = big2.MatchResult(**json.loads(json.dumps(dataclasses.asdict(result))))
    assert json.loads(json.dumps(vars(result))) == vars(rebuilt) == vars(copy.deepcopy(rebuilt))
    assert rebuilt == result and hash(rebuilt) == hash(result)
    assert np.array_equal(pickle.loads(pickle.dumps(result)).deal_scores, result.deal_scores)
    with pytest.raises(big2.Big2Error, match=r"only a result from big2\.evaluate"):
        big2.paired_difference(rebuilt, result)


@pytest.mark.parametrize(("deals", "t"), [(2, 12.7062), (3, 4.30265), (5, 2.77645), (31, 2.04227)])
def test_the_interval_of_a_few_deals_is_students(deals, t):
    result = big2.evaluate("greedy", "random", deals=deals)
    assert result.ci95 == pytest.approx(t * result.deal_scores.std(ddof=1) / deals**0.5, rel=1e-5)


@pytest.fixture(scope="module")
def table():
    return {pair: big2.evaluate(*pair, deals=200) for pair in itertools.permutations(BASELINES, 2)}


def test_a_paired_difference_is_taken_deal_by_deal(table):
    first, second = table["heuristic", "random"], table["greedy", "random"]
    gap = big2.paired_difference(first, second)
    assert gap.score == pytest.approx(first.score - second.score)
    assert gap.ci95 == pytest.approx(
        1.971957 * np.std(first.deal_scores - second.deal_scores, ddof=1) / 200**0.5
    )
    assert big2.paired_difference(first, first) == big2.Estimate(0, 0)


@pytest.mark.parametrize(
    "options", [{"deals": 200, "seed": 1}, {"deals": 20}, {"deals": 200, "rules": "taiwan"}]
)
def test_matches_on_other_deals_cannot_be_paired(table, options):
    with pytest.raises(
        big2.Big2Error, match="must have the same deals and rules, but one has 200 deals of seed 0"
    ):
        big2.paired_difference(table["greedy", "random"], big2.evaluate("greedy", "random", **options))


def test_ratings_of_a_whole_table_are_the_mean_margins(table):
    ratings = big2.ratings(table)
    assert list(ratings) == BASELINES[::-1]
    for name, rating in ratings.items():
        others = [other for other in BASELINES if other != name]
        margins = sum(table[name, other].deal_scores - table[other, name].deal_scores for other in others) / 6
        assert rating.score == pytest.approx(margins.mean())
        assert rating.ci95 == pytest.approx(1.971957 * margins.std(ddof=1) / 200**0.5)


def test_ratings_need_a_chain_of_matches_and_no_more(table):
    chain = {pair: table[pair] for pair in [("heuristic", "greedy"), ("greedy", "random")]}
    ratings = big2.ratings(chain)
    for (agent, against), result in chain.items():
        assert ratings[agent].score - ratings[against].score == pytest.approx(result.score)
    with pytest.raises(big2.Big2Error, match="no chain of evaluations"):
        big2.ratings(chain | {("a", "b"): table["random", "greedy"]})
    with pytest.raises(big2.Big2Error, match="need a dict"):
        big2.ratings(list(table.values()))
