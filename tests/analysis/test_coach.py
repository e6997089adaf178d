"""The coach: its prices and reasons in known positions, and what it may and may not know."""

import dataclasses
import random

import numpy as np
import pytest

import big2
from big2.agents.search.rollouts import stakes
from big2.agents.search.trials import Dealer
from big2.analysis import reviews
from big2.analysis.plans import plan_for
from big2.analysis.prices import gather_evidence, price_moves
from big2.analysis.reviews import decision_turns, review_decision
from big2.cards import RANKS, SUITS
from big2.game import batch_of_views

from support.endgames import leading_from, leading_to_a_last_card
from support.tables import game_with, play, random_rules

QUICK = {"worlds": 16}
STRONG, WEAK = "10D JC QH KS AD AC AH KD KC 2D 2C 2H 2S", "3D 3C 4H 5S 6D 8C 8H 9S 10C JH 4D 5C 9D"


def advice_on(game, move, **options):
    return next(each for each in big2.analyse(game.view(), **options) if str(each.move) == move)


@pytest.fixture(scope="module")
def record():
    return big2.Record.from_game(big2.play_games("greedy", games=1, seed=3)[0])


def test_every_legal_move_is_priced_and_the_best_comes_first():
    view = big2.Game(seed=1, rules="standard").view()
    advice = big2.analyse(view, **QUICK)
    assert sorted(each.move.action for each in advice) == sorted(move.action for move in view.legal_moves())
    assert (advice[0].cost, advice[0].verdict) == (0, "fine")
    assert [each.cost for each in advice] == sorted(each.cost for each in advice)
    for each in advice:
        assert each.points == pytest.approx(advice[0].points - each.cost, abs=1e-5) and each.ci95 > 0
        assert each.verdict == "fine" or each.cost > each.cost_ci95
        cards = [card for move in (each.move, *each.plan) for card in move.cards]
        assert sorted(cards) == sorted(view.hand)


def test_a_verdict_needs_a_cost_that_is_large_for_the_stakes_and_clear_of_the_noise():
    def typical_score(rules):
        return abs(big2.play_games("heuristic", 1024, seed=0, rules=rules).scores).mean()

    unit, verdicts, excused = typical_score("hong-kong") / typical_score("classic"), set(), 0
    for seed in range(6):
        for each in big2.analyse(
            big2.Game(seed, "hong-kong", leader=0).view(), agent="champion:release-1", **QUICK
        ):
            size = sum(each.cost / unit >= least for least in (1, 2.5, 5))
            is_clear = each.cost > each.cost_ci95
            assert each.verdict == ("fine", "inaccuracy", "mistake", "blunder")[size * is_clear]
            verdicts.add(each.verdict)
            excused += size and not is_clear
    assert excused and {"fine", "mistake", "blunder"} <= verdicts


def test_a_table_that_multiplies_every_penalty_multiplies_the_stakes():
    plain = big2.load_rules("classic with players=3, hand_size=17")
    assert stakes(dataclasses.replace(plain, multipliers={1: 5})) == pytest.approx(5 * stakes(plain))


@pytest.mark.parametrize("leader", [0, 1])
def test_a_hand_with_very_many_plays_is_valued_in_fewer_deals(leader, monkeypatch):
    deck, tried = [rank + suit for rank in RANKS for suit in SUITS], []
    rich = [*deck[::4], "3C", "3H", "3S", "4C"]
    rest = [card for card in deck if card not in rich and card != "4H"]
    rules = "standard with players=3, hand_size=17"
    games = (
        big2.Game.from_deal([rich, rest[::2], rest[1::2]], rules, leader=leader),
        big2.Game(1, rules=rules),
    )

    def roll_out(agent, games, seats):
        tried.append(len(games))
        return np.zeros(len(games)), None

    monkeypatch.setattr(reviews, "roll_out", roll_out)
    for game in games:
        reviews.deal_value(big2.Record.from_game(game), 0)
    assert 100 < tried[0] < 128 and tried[1] == 1024


def test_the_narrowest_interval_is_twice_that_of_a_mean_of_rollouts_and_a_little_more():
    view = big2.Game(seed=1, leader=0).view()
    dealer = Dealer(big2.load_beliefs(), batch_of_views(view), 0)
    evidence = gather_evidence(big2.load_agent("champion").under(view.rules), dealer, 16)
    prices, plain = price_moves(dealer.views, evidence), 1.96 * evidence.errors[evidence.leads][0]
    assert plain <= prices.ci95.min() / 2 <= np.hypot(plain, 1.1)  # the network's values have an error too


def test_a_large_cost_has_a_wide_interval_unless_it_is_exact():
    views = batch_of_views(big2.Game(seed=1, leader=0).view())
    dealer = Dealer(big2.load_beliefs(), views, 0)
    evidence = gather_evidence(big2.load_agent("champion").under(views.rules), dealer, 16)
    gaps, nothing = -np.linspace(2, 30, len(evidence.gaps)) * ~evidence.leads, np.zeros(len(evidence.gaps))
    alike = evidence._replace(gaps=gaps, values=gaps, gap_errors=nothing, guessed=nothing + 1)
    prices = price_moves(views, alike)
    margins = prices.costs_ci95[prices.order[1:]]
    assert 1 < margins[0] < 2 and 10 < margins[-1] < 15
    assert not price_moves(views, alike._replace(guessed=nothing)).costs_ci95.any()


def test_a_forced_win_is_priced_exactly_and_missing_it_is_named():
    game = leading_from("9D 2H 2S")
    best = big2.analyse(game.view(), **QUICK)[0]
    assert (best.points, best.ci95) == (3 * 39, 0)  # each opponent pays three times its 13 cards
    missed = advice_on(game, "9D", **QUICK)
    assert (missed.verdict, missed.kind) == ("blunder", "missing a sure win")
    assert "wins by force" in missed.reason and str(best.plan[-1]) == "9D"  # it must come last


def test_a_low_single_to_a_last_card_is_said_to_let_it_out():
    advice = advice_on(leading_to_a_last_card(), "4H", worlds=64)
    assert advice.kind == "letting a player out"
    assert advice.reason.startswith("With 1 card left, the next player")


def test_a_broken_straight_is_named():
    game = play(game_with("3D", "5D 6C 7H 8S 9D JD JC KD KC AH AS 2H 2S", rules="standard"), "3D")
    advice = advice_on(game, "7H", worlds=32)
    assert advice.kind == "breaking up a combination" and "the straight 5-6-7-8-9" in advice.reason


def test_a_plan_splits_the_rest_of_the_hand_into_the_fewest_plays():
    view = game_with("3D 5D 6C 7H 8S 9D JD JC KD KC KH AS 2S", rules="standard").view()
    plan = plan_for(view, view.move("3D"))
    assert list(map(str, plan)) == ["5D 6C 7H 8S 9D", "JD JC KD KC KH", "AS", "2S"]


def test_two_games_that_give_the_same_view_get_the_same_advice(record):
    view = record.view(0, decision_turns(record, 0)[1])
    other = view.sample_games(1, seed=0)[0]
    assert other.deal != record.deal
    advice = big2.analyse(view, **QUICK)
    assert big2.analyse(other.view(), **QUICK) == advice != big2.analyse(view, seed=1, **QUICK)


def test_a_review_of_one_hand_is_that_of_the_whole_game(record):
    review = big2.review(record, seat=2, **QUICK)
    assert big2.review(big2.SeatRecord.from_view(record.view(2)), **QUICK) == review
    assert (review.seat, review.score) == (2, record.scores[2])
    assert review.decisions[-1] == review_decision(record, 2, decision_turns(record, 2)[-1], **QUICK)
    assert all(str(each.played) == record.moves[each.turn] for each in review.decisions)


def test_a_review_has_every_decision_of_the_seat_with_the_advice_on_it(record):
    game, expected = big2.Game.from_deal(record.deal), []
    for turn, move in list(enumerate(record.moves))[len(game.plays) :]:
        if game.seat == 2 and len(game.legal_moves()) > 1:
            best, played = big2.analyse(game.view(), **QUICK)[0], advice_on(game, move, **QUICK)
            expected.append((turn, best.move, best.points, played.cost, played.cost_ci95, played.verdict))
        game.play(move)
    review = big2.review(record, seat=2, **QUICK)
    assert [(d.turn, d.best, d.points, d.cost, d.ci95, d.verdict) for d in review.decisions] == expected
    assert any(decision.cost for decision in review.decisions)


def test_the_deal_is_worth_what_such_a_hand_scores_among_champions():
    """`rest` is whatever remains of a score, so only this shows that `deal` is the right part of it."""
    record = big2.Record.from_game(game_with(STRONG, WEAK, rules="standard"))
    for seat in (0, 1):
        games = record.view(seat, 0).sample_games(300, seed=1)
        mean = big2.play_out(games, "champion")[:, seat].mean()
        review = big2.review(record, seat, worlds=64)
        assert review.deal == pytest.approx(mean, rel=0.15, abs=3) and abs(mean) > 6
    assert (review.score, review.rest, review.decisions) == (None, None, ())


def test_only_clear_mistakes_count_against_the_player(record):
    decision = review_decision(record, 0, decision_turns(record, 0)[0], **QUICK)
    judged = [(0.75, "fine"), (1.5, "inaccuracy"), (6.0, "blunder")]
    decisions = [dataclasses.replace(decision, cost=cost, verdict=verdict) for cost, verdict in judged]
    review = big2.Review(seat=0, decisions=tuple(decisions), score=-9, deal=2.0)
    assert (review.mistakes, review.rest) == (-7.5, -3.5)
    assert review.worst() == [decisions[2], decisions[1]]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_reviews_random_play_under_any_rules(players):
    rules = dataclasses.replace(random_rules(random.Random(players)), players=players, last_card="pays")
    game = big2.play_games("random", games=1, seed=players, rules=rules)[0]
    review = big2.review(game, seat=1, worlds=4)
    assert review.decisions and all(each.cost >= 0 and each.ci95 >= 0 for each in review.decisions)


@pytest.mark.parametrize(
    ("call", "problem"),
    [
        (lambda game: big2.analyse(game), "takes a View"),
        (lambda game: big2.analyse(game.view((game.seat + 1) % 4)), "no move to choose"),
        (lambda game: big2.analyse(game.view(), worlds=10**9), "worlds must be"),
        (lambda game: big2.analyse(game.view(), agent="greedy"), "greedy is neither"),
        (lambda game: big2.review(game, seat=4), "a seat is"),
        (lambda game: big2.review(game.view()), "takes a record"),
    ],
)
def test_a_wrong_argument_is_explained(call, problem):
    with pytest.raises(big2.Big2Error, match=problem):
        call(big2.Game(seed=0))
