"""Larger hands, a table's own scoring, and dragons."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import big2
from big2 import Big2Error, Game, Rules, load_rules
from big2.agents.champion import champion_file
from big2.agents.networks.conventions import points_per_reward
from big2.engine.rulebook import worst_penalty
from big2.rules import PRESETS, rules_line
from big2.rules.wording import explain

from support.tables import DRAGON_SEED, THREE_OF_17, any_rules, game_with, play


@pytest.mark.parametrize(
    "steps",
    [
        "8:2 10:3",
        "10:3 8:2",
        "8:2, 10:3",
        "8 : 2; 10 : 3",
        "8x2 10×3",
        {8: 2, "10": 3},
        [(8, 2), [10, 3]],
        ["8:2", "10:3"],
    ],
)
def test_steps_have_one_form_however_they_are_given(steps):
    assert Rules(multipliers=steps).multipliers == "8:2 10:3"
    if isinstance(steps, str):
        line = f"standard with multipliers={steps}, bombs=true"
        assert str(load_rules(line)) == "standard with bombs=true, multipliers=8:2 10:3"


@pytest.mark.parametrize(
    "value",
    [
        '"11:2 13:3"',
        "11:2 13:3",
        "11:2, 13:3  # ours",
        "１１：２　１３：３",
        '["11:2", "13:3"]',
        "{11 = 2, 13 = 3}",
    ],
)
def test_steps_in_a_rules_file(tmp_path, value):
    (path := tmp_path / "club.toml").write_text(
        f"multipliers = {value}\r\nhand-size = 17\nplayers = 3", "utf-8"
    )
    assert load_rules(path) == Rules(multipliers="11:2 13:3", hand_size=17, players=3)


def test_a_table_as_people_say_it():
    assert load_rules("standard, 3 players, 17 cards, double twos") == replace(THREE_OF_17, double_twos=True)
    assert rules_line(THREE_OF_17) == "standard, players = 3, hand_size = 17"


@pytest.mark.parametrize(
    ("switches", "cause"),
    [
        ({"hand_size": 17}, "needs players = 3 or 2"),
        ({"hand_size": 18, "players": 2}, "must be 13 or 17"),
        ({"hand_size": 17.0, "players": 2}, "must be 13 or 17"),
        ({"hand_size": 17, "players": 3, "dragon": True}, "needs hand_size = 13"),
        ({"multipliers": "8:2 8:3"}, "two steps for 8 cards"),
        ({"multipliers": "8:0"}, "a multiple of 1 to 100"),
        ({"multipliers": "0:2"}, "1 to 18 cards"),
        ({"multipliers": "8:1.5"}, "steps of CARDS:MULTIPLE"),
        ({"multipliers": "8:2:3"}, "steps of CARDS:MULTIPLE"),
        ({"multipliers": "8:-2"}, "steps of CARDS:MULTIPLE"),
        ({"multipliers": 2}, "steps of CARDS:MULTIPLE"),
    ],
)
def test_what_cannot_work_is_refused(switches, cause):
    with pytest.raises(Big2Error, match=cause):
        load_rules(switches)


@pytest.mark.parametrize(("spare", "takes_it"), [("2S", 1), ("3D", 2)])
def test_the_spare_card_goes_to_the_lowest_of_the_others(spare, takes_it):
    cards = [card for rank in big2.cards.RANKS for suit in "DCHS" if (card := rank + suit) != spare]
    deal = (
        [cards[2::3], cards[0::3], cards[1::3]] if takes_it == 1 else [cards[1::3], cards[2::3], cards[::3]]
    )
    for leader in (None, 0):
        game = Game.from_deal(deal, THREE_OF_17, leader=leader)
        assert (game.spare, game.spare_seat, game.seat) == (
            spare,
            takes_it,
            takes_it if leader is None else 0,
        )
        assert (game.view(0).spare, game.view(0).cards_left[takes_it]) == (spare, 18)
        assert spare in game.hands[takes_it] and [hand.split() for hand in game.deal] == deal
    with pytest.raises(Big2Error, match="leave the spare card out"):
        Game.from_deal(game.hands, THREE_OF_17)


def test_seeded_deals_of_17_are_even():
    games = [Game(seed, THREE_OF_17) for seed in range(1560)]
    spares, holders = Counter(game.spare for game in games), Counter(game.spare_seat for game in games)
    assert sum((count - 30) ** 2 / 30 for count in spares.values()) < 90 and len(spares) == 52
    assert all(abs(count - 520) < 70 for count in holders.values())
    assert Game(1, replace(THREE_OF_17, players=2)).deal == games[1].deal[:2]


def test_larger_hands_have_no_action_ids():
    game = Game(1, THREE_OF_17)
    assert {move.action for move in game.legal_moves()} == {-1}
    for use in (lambda: game.play(0), game.view().action_mask):
        with pytest.raises(Big2Error, match="action ids name only 13 cards"):
            use()


@pytest.mark.parametrize(
    ("switches", "penalty"),
    [
        ("scoring=tiered", 17 * 3),
        ("multipliers=11:2 17:5 18:9", 17 * 5),
        ("scoring=cards, double_twos=true", 17 * 2),
        ("scoring=taiwan, double_twos=true, multipliers=9:3", 17 * 3 * 2),
        ("scoring=win", 4),
        ("scoring=win, multipliers=10:3, double_twos=true", 4 * 3 * 2),
    ],
)
def test_a_whole_hand_with_one_two_loses_to_a_pair_of_twos(switches, penalty):
    plays = ["3D 4D 5D 6D 7D", "8D 9D 10D JD QD", "3C 4C 5C 6C 7C", "2H 2S"]
    game = game_with(" ".join(plays), "2C", rules=f"standard, players=2, hand_size=17, {switches}")
    assert play(game, ", pass, ".join(plays)).scores == (penalty, -penalty)


def test_a_dragon_ends_the_game_at_the_deal():
    game = Game(DRAGON_SEED, "standard with dragon=true")
    assert (
        game.over and not game.plays and not game.legal_moves() and sorted(game.scores) == [-39] * 3 + [117]
    )
    with pytest.raises(big2.IllegalMoveError, match=f"seat {game.seat} was dealt a dragon"):
        game.play("pass")


def test_the_scoring_is_worded_from_the_steps_that_a_hand_can_reach():
    text = explain(replace(THREE_OF_17, multipliers="8:2 9:3 14:4"))["scoring"].text
    assert "×2 for 8 cards, ×3 for 9 to 13 cards, ×4 for 14 to 18 cards." in text
    assert "×4" not in explain(Rules(multipliers="8:2 9:3 14:4"))["scoring"].text


@pytest.mark.parametrize("seed", range(12))
def test_rewards_have_about_one_scale_under_any_rules(seed):
    rules = any_rules(Random(seed))
    scores = big2.play_games("heuristic", 300, seed=0, rules=rules).scores
    assert 0.35 < scores.std() / points_per_reward(rules) < 2.5 and -scores.min() <= worst_penalty(rules)


def test_released_rules_keep_their_scale():
    assert [points_per_reward(rules) for rules in PRESETS.values()] == [10, 15, 18, 10, 22 * 1.5 * 1.25, 24]
    assert points_per_reward(load_rules("taiwan with players=3")) == 13.5
    assert points_per_reward(Rules(multipliers="1:7")) == pytest.approx(70)


def test_a_preset_s_network_plays_wherever_the_game_is_the_preset_s():
    for rules, name in [
        ("classic with dragon=true", "classic"),
        ("pusoy-dos with multipliers=10:2 13:3", "standard"),
        ("taiwan with double_twos=true", "taiwan"),
        ("standard with multipliers=11:2 13:3", "general"),
    ]:
        assert champion_file(load_rules(rules)).stem == name


def test_an_older_network_plays_on_and_says_what_it_cannot_see(capsys):
    run = Path(__file__).parents[1] / "formats" / "release-2" / "3eda3dc" / "run"
    scores = big2.play_games(run, 20, seed=0, rules=THREE_OF_17).scores
    assert scores.any(axis=1).all() and "shows only a part of the rules" in capsys.readouterr().err
