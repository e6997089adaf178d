"""`random`, `greedy`, and the habits of `heuristic`."""

from collections import Counter

import pytest

import big2
from big2.rules import PRESETS

from support.tables import game_with, play

ROUND = "pass, pass, pass"


def choice(agent, game):
    return str(big2.load_agent(agent).choose(game.view()))


def replying(hand, single, rules="classic"):
    """Seat 2 holds `hand`; seat 0 has opened with the 3D, and seat 1 has played `single`."""
    game = game_with("3D", single, hand, rules=rules)
    return play(game, single if game.plays else f"3D, {single}")


def leading(hand):
    """Seat 0 holds these twelve cards, and leads."""
    return play(game_with(f"3D {hand}"), ROUND)


def before_a_seat_with_one_card(hand, rules="classic"):
    """Seat 0 holds these twelve cards and is to beat the 3H. Seat 1, the next, has one card left."""
    game = game_with(f"3D {hand}", "AC 4C 5C 6C 7C 8C 9C 10C JC QC KC 3H 9D", rules=rules)
    return play(game, f"AC, {ROUND}, 4C 5C 6C 7C 8C, {ROUND}, 9C 10C JC QC KC, {ROUND}, 3H, pass, pass")


def test_random_picks_each_legal_move_alike_and_repeats_with_its_seed():
    view = replying("2H 2S 3C 3H 3S 4D 4C 4H 4S 5D 5C 5H 5S", "AS").view()
    first, second = big2.load_agent("random", seed=1), big2.load_agent("random", seed=1)
    moves = [str(first.choose(view)) for _ in range(600)]
    assert moves[:50] == [str(second.choose(view)) for _ in range(50)]
    assert Counter(moves) == pytest.approx({"2H": 200, "2S": 200, "pass": 200}, abs=40)


def test_greedy_plays_the_most_cards_then_the_lowest_and_passes_only_when_it_must():
    assert choice("greedy", leading("4D 4C 6H 7S 8D 9C 10H JS KD KC AH 2S")) == "6H 7S 8D 9C 10H"
    hand = "3C 3H 4D 4C 6H 7S 8D 9C 10H JS KD KC 2H"
    assert choice("greedy", replying(hand, "QS")) == "KD"
    assert choice("greedy", replying(hand, "2S")) == "pass"


@pytest.mark.parametrize("rules", ["classic", "standard"])
def test_heuristic_keeps_its_combinations(rules):
    game = replying("4D 4C 5H 6S 7D 8C 9H 10D 10S QC KH KS 2S", "4S", rules)
    assert choice("greedy", game) == "5H"
    assert choice("heuristic", game) == "QC"


def test_heuristic_sees_the_combinations_of_the_rules_in_force():
    hand = "3S 5S 8S 10S QS 4D 4C 9D 9C KH AD AC 2H"
    assert choice("heuristic", replying(hand, "4H", big2.Rules(flushes="suit"))) == "KH"
    assert choice("heuristic", replying(hand, "4H", big2.Rules(flushes="none"))) == "5S"


def test_heuristic_leads_its_weak_combination_first():
    assert choice("heuristic", leading("4D 5C 6H 7S 8D 10C JH KD KC AH 2H 2S")) == "4D 5C 6H 7S 8D"


def test_heuristic_saves_its_control_card():
    assert choice("heuristic", replying("3C 4H 5S 6D 8C 8H 9S 10D JC JH KS KD 2S", "AS")) == "pass"


def test_heuristic_spends_its_control_card_when_the_rest_can_follow():
    game = replying("4D 5C 6H 7S 8D AD AC AH AS 2D 2C 2H 2S", "KS")
    while not game.over:
        game.play(choice("heuristic" if game.seat == 2 else "greedy", game))
    assert [len(hand) for hand in game.hands] == [12, 12, 0, 13]


def test_heuristic_plays_high_before_a_seat_with_one_card():
    hand = "4D 4H 5S 6D 6H 8S 9S 10D 10H QD KH AS"
    assert choice("heuristic", replying(f"3C {hand}", "3H")) in ("5S", "8S")
    assert choice("heuristic", before_a_seat_with_one_card(hand)) == "AS"


def test_heuristic_leads_no_single_to_a_seat_with_one_card():
    game = play(before_a_seat_with_one_card("3S 4D 6H 6S 7D 9H 10S JD KH KS AD 2S"), f"2S, {ROUND}")
    assert len(choice("heuristic", game).split()) > 1


def test_heuristic_breaks_up_its_hand_rather_than_pay_for_everyone():
    hand = "4D 4H 5S 5D 6H 6S 7D 10D JH QD KH AS"
    assert choice("heuristic", before_a_seat_with_one_card(hand)) == "7D"
    assert choice("heuristic", before_a_seat_with_one_card(hand, {"last_card": "pays"})) == "AS"


@pytest.mark.parametrize("rules", [*PRESETS, {"players": 3}, {"players": 2}], ids=str)
def test_heuristic_beats_greedy(rules):
    result = big2.evaluate("heuristic", "greedy", deals=200, rules=rules)
    assert result.score - result.ci95 > (2 if isinstance(rules, str) else 0)
