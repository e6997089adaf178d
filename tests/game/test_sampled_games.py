"""`View.sample_games`: every game gives the view, and every deal that gives the view is equally likely."""

import pickle
from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

import big2
from big2.cards import from_bits
from big2.engine.hidden import may_hold
from big2.game import batch_of_views
from big2.rules import PRESETS

from support.tables import game_with, play


def replayed(deal, like):
    """The moves of the game `like` from another deal. The engine refuses if they could not have happened."""
    game = big2.Game.from_deal(deal, like.rules, leader=like.leader)
    for turn in like.plays[len(game.plays) :]:
        assert game.seat == turn.seat
        game.play(turn.move)
    return game


def random_game(seed, rules, stop=lambda game: False):
    random = Random(seed)
    game = big2.Game(seed, rules, leader=1 if seed % 3 == 2 else None)
    while not game.over and not stop(game):
        game.play(random.choice(game.legal_moves()))
    return game


@pytest.mark.parametrize("players", [4, 3, 2])
@pytest.mark.parametrize("preset", ["classic", "hong-kong", "taiwan-online"])
def test_a_sampled_game_gives_the_view_and_replays_from_its_deal(preset, players):
    rules = replace(PRESETS[preset], players=players)
    for seed, turns in enumerate([0, 0, 0, 1, 9, 25, 40, 200, 200]):
        game = random_game(seed, rules, lambda game, turns=turns: len(game.plays) >= turns)
        view = game.view(seed % players)
        for world in view.sample_games(4, seed=seed):
            again, seen = replayed(world.deal, game), world.view(view.seat)
            assert (again.hands, again.seat, again.scores) == (world.hands, game.seat, world.scores)
            assert (seen.plays, seen.observe().tobytes()) == (view.plays, view.observe().tobytes())


def assert_even(counts, outcomes):
    assert set(counts) == set(outcomes)
    expected = counts.total() / len(outcomes)
    chi_squared = sum((count - expected) ** 2 / expected for count in counts.values())
    assert chi_squared < len(outcomes) + 4 * (2 * len(outcomes)) ** 0.5


def test_the_deals_are_those_that_the_moves_allow_and_come_equally_often():
    def few_cards_left(game):
        return sum(game.view().cards_left[1:]) <= 6

    narrowed = 0
    for seed in range(40):
        game = random_game(seed, {"last_card": "highest"}, few_cards_left)
        view = game.view(0)
        allowed = may_hold(batch_of_views(view))[0].tolist()
        if game.over or len(set(allowed[1:])) == 1:
            continue
        unseen, possible = {card for hand in game.hands[1:] for card in hand}, []
        played = [set(dealt.split()) - set(hand) for dealt, hand in zip(game.deal, game.hands, strict=True)]
        for first in map(frozenset, combinations(unseen, view.cards_left[1])):
            for second in map(frozenset, combinations(unseen - first, view.cards_left[2])):
                hands = (frozenset(view.hand), first, second, frozenset(unseen - first - second))
                try:
                    replayed([hand | gone for hand, gone in zip(hands, played, strict=True)], game)
                except big2.IllegalMoveError:
                    continue
                possible.append(hands)
        worlds = view.sample_games(40 * len(possible), seed=seed)
        assert_even(Counter(tuple(map(frozenset, world.hands)) for world in worlds), possible)
        narrowed += 1
    assert narrowed >= 2


def test_before_the_first_play_the_opener_holds_the_lowest_card_dealt():
    rules = {"base": "standard", "players": 3}
    view = game_with("3H 2D 2C 2H 2S AD AC AH AS KD KC KH KS", "3D", rules=rules).view(0)
    holders = Counter()
    for world in view.sample_games(3000, seed=0):
        holders[
            tuple(next((s for s in (1, 2) if card in world.hands[s]), None) for card in ("3D", "3C"))
        ] += 1
    # 13 places in each of two hands and 13 undealt; two cards share a place in 12 ways, or else in 13.
    ways = {(1, 1): 12, (1, 2): 13, (1, None): 13, (None, 1): 13}
    assert set(holders) == set(ways)
    for case, count in holders.items():
        assert count / 3000 == pytest.approx(ways[case] / 51, abs=0.03)


def test_cards_below_the_opening_card_are_in_no_hand():
    game = game_with("4D 2D 2C 2H 2S AD AC AH AS KD KC KH KS", "QD QC QH QS JD JC JH JS 10D 10C 10H 10S 9D",
                     rules={"players": 2})  # fmt: skip
    allowed = may_hold(batch_of_views(play(game, "pass").view(1)))[0]
    assert from_bits(allowed[0], "DCHS")[0] == "4C" and not allowed[2:].any()


def test_a_seed_repeats_the_games_and_no_seed_does_not():
    view = big2.Game(1).view()
    deals = [[game.deal for game in view.sample_games(3, seed)] for seed in (5, 5, 6, None)]
    deals.append([game.deal for game in pickle.loads(pickle.dumps(view)).sample_games(3)])
    assert deals[0] == deals[1] and len({tuple(three) for three in deals}) == 4


def test_the_games_are_a_sequence_of_copies():
    worlds = big2.Game(1).view().sample_games(5, seed=0)
    worlds[0].play("pass")
    assert len(worlds) == 5 and len(worlds[0].plays) == 1 and worlds.scores.shape == (5, 4)
    assert [game.deal for game in worlds[3:]] == [worlds[3].deal, worlds[-1].deal]
    with pytest.raises(IndexError):
        worlds[5]


@pytest.mark.parametrize("n", [0, -1, 2.0, True, "3", 10**7])
def test_a_bad_number_of_games_is_refused(n):
    with pytest.raises(big2.Big2Error, match="the number of games must be a whole number from 1"):
        big2.Game(1).view().sample_games(n)
