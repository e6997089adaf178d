"""Hands of 17, the spare card, dragons and a table's own scoring, through mouse and key events."""

import itertools
from dataclasses import replace

import pytest
from big2.gui.drawing.cards import card_area
from big2.gui.drawing.seating import arrange
from pygame import FRect

import big2
from big2 import Game, Match, load_agent, load_rules
from big2.record import SeatRecord, load_record

from support.tables import DRAGON_SEED, THREE_OF_17


def seed_where(taker, rules=THREE_OF_17):
    return next(seed for seed in itertools.count() if Game(seed, rules).spare_seat == taker)


def test_three_are_offered_17_cards_first_and_each_table_remembers_its_choice(launch):
    user = launch("play")
    user.click("Play")
    assert "17" not in user.spots()
    user.click("3")
    assert (user.mode.rules, user.spot("17").area.left < user.spot("13").area.left) == (THREE_OF_17, True)
    user.click("13", "2")
    assert user.mode.rules.hand_size == 13
    user.click("17", "Deal")
    assert [len(seat.cards) for seat in user.mode.scene().seats] == [17, 17]
    user.close()
    user = launch("play")
    user.click("Play", "3")
    assert user.mode.rules.hand_size == 13


@pytest.mark.parametrize("inspector", ["", "--inspector"])
def test_each_of_18_cards_can_be_clicked(launch, inspector):
    user = launch(f"play --against greedy {inspector} --seed {seed_where(0)} --rules", THREE_OF_17)
    user.wait(2)
    hand = user.mode.handling.hand
    assert len(hand.cards) == 18
    assert all(user.spot(card).area.width > 71 for card in hand.cards), "none is cut off by an edge"
    user.click(*hand.cards)
    assert hand.selected == set(hand.cards)


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize(("size", "corner"), [((784, 604), False), ((540, 500), True), ((1250, 604), False)])
def test_the_hands_the_pile_and_the_spare_card_keep_apart(launch, players, size, corner):
    scene = launch("watch greedy --seed 1 --rules", replace(THREE_OF_17, players=players)).mode.scene()
    seating, felt = arrange(FRect((0, 0), size), scene, corner), FRect((0, 0), size)
    parts = [card_area(seating.pile).inflate(2 * seating.pile.width - 4, 0), *[seating.corner] * corner]
    parts += [card_area(seating.spare)] * (players == 3)
    for seat, place in zip(scene.seats, seating.places, strict=True):
        first, *others = (card_area(place.pose(index, len(seat.cards))) for index in range(len(seat.cards)))
        parts += [first.unionall(others), place.plate]
    assert all(map(felt.contains, parts))
    assert not [pair for pair in itertools.combinations(parts, 2) if pair[0].colliderect(pair[1])]


def test_the_spare_card_lies_open_in_its_takers_hand_until_it_is_played(launch, home):
    game = Game(seed_where(1), THREE_OF_17)
    user = launch(f"play --against greedy --seed {game.seed} --rules", THREE_OF_17)
    scene = user.mode.scene()
    assert (scene.spare, scene.seats[1].cards) == ((game.spare, 1, False), (*[None] * 17, game.spare))
    assert len(user.mode.unseen()) == 35
    user.finish_game()
    (saved,) = (home / "games").iterdir()
    assert user.mode.scene().spare.played == (game.spare in " ".join(load_record(saved).moves))
    user.press("r", "i", "1", "i")
    user.let_the_coach_work()
    assert user.mode.job.review == big2.review(saved, 0, worlds=16)


def test_a_dragon_is_shown_counted_saved_and_reviewed(launch, home):
    game = Game(DRAGON_SEED, "classic, dragon")
    user = launch("play --against greedy --inspector --rules classic,dragon --seed", DRAGON_SEED)
    assert user.status == "Kit wins with a dragon: +39"
    assert user.mode.game.series.totals == game.scores
    user.press("h", "tab", "u", "d", "r", "right", "p", "l", "i")
    user.let_the_coach_work()
    assert (user.mode.job.review.score, user.mode.job.review.decisions) == (-13, ())
    user.press("escape", "enter")
    assert (user.mode.position.over, user.mode.game.series.played) == (False, 1)
    (saved,) = (home / "games").iterdir()
    assert load_record(saved).scores == game.scores


@pytest.mark.parametrize("deal", [1, 2])
def test_a_dragon_in_a_match_gets_its_turn_on_the_table_and_counts_once(launch, monkeypatch, deal):
    seeds = [7, 7]
    seeds[deal - 1] = DRAGON_SEED
    monkeypatch.setattr(big2.match, "_later_seed", lambda _, played: seeds[played])
    user = launch("play --against greedy --rules classic,dragon --deals 2 --seed", seeds[0])
    match = Match("classic, dragon", deals=2, seed=seeds[0])
    for number in (1, 2):
        user.finish_game()
        series = user.mode.game.series
        assert (user.mode.position.is_dragon, series.played) == (number == deal, number)
        assert series.over == (number == 2)
        for move in user.moves[1:]:
            match.play(move)
        if number == 1:
            user.close()
            user = launch("play")
            user.press("c")
            user.press("enter")
    assert (series.totals, len(series.rows)) == (match.totals, 2)


@pytest.mark.parametrize(("taker", "leader"), [(0, None), (2, None), (1, 2)])
def test_a_game_of_17_is_entered_with_its_spare_card(launch, home, taker, leader):
    title, rules = ("Hong Kong", "hong-kong") if leader else ("Standard", "standard")
    rules = load_rules(f"{rules}, players=3, hand_size=17")
    game, agent = Game(seed_where(taker, rules), rules, leader=leader), load_agent("greedy")
    user = launch("play")
    user.click("Enter a game", "3", title, "Next", *game.deal[0].split(), "Next", game.spare)
    if taker:
        user.click("seat 0")
        assert user.status.startswith("The spare card goes to whoever holds 3")
        user.press(str(taker))
    user.press("u")
    user.press(*"u" * (user.mode.game.spare is not None))
    user.click(
        game.spare, *[f"seat {taker}"] * bool(taker), *["Last winner", f"seat {leader}"] * bool(leader)
    )
    user.close()
    user = launch("play")
    user.press("c")
    while not game.over:
        game.play(move := agent.choose(game.view()))
        user.click(*move.cards, "Play" if move.cards else "Pass")
    user.press("enter")
    (saved,) = (home / "games").iterdir()
    assert load_record(saved) == SeatRecord.from_view(game.view(0), ["you", "", ""])


def test_ones_own_dragon_is_entered_with_the_hand(launch, home):
    (home / "rules").mkdir()
    (home / "rules" / "Ours.toml").write_text("dragon = true")
    user = launch("play")
    user.click("Enter a game", "3")
    user.press("down", "down", "left", "enter")
    assert user.mode.rules == load_rules("classic, dragon, players=3")
    user.click(*user.mode.deck.rows[0], "Next", "Review")
    assert user.status == "You win with a dragon: +26"


def test_the_editor_sets_the_new_switches_and_says_what_is_wrong_with_steps(launch, home):
    user = launch("play")
    user.click("Play", "House rules")
    user.press("down", "down", "down", "right")
    assert user.mode.rules.dragon
    user.pick("Cards each", "17, for two or three players")
    user.pick("Penalty", "One point for losing")
    user.click("Own multipliers")
    user.press(*"11:2 11:3", "enter")
    assert "Each step has its own number of cards" in user.mode.dialog.text
    user.press("escape")
    user.click("Own multipliers")
    user.press("end", *["backspace"] * 3, *"3:3", "down", "right", "enter")
    expected = replace(THREE_OF_17, scoring="win", multipliers="11:2 13:3", double_twos=True)
    assert user.mode.rules == load_rules(home / "rules" / "Our rules.toml") == expected
    user.click("4", "Deal")
    assert (user.mode.title, user.mode.rules) == ("Our rules", replace(expected, players=4, hand_size=13))
    user.press("n", "enter")
    assert user.mode.rules.multipliers == "11:2 13:3"
