"""The spare card and dragons in sampled games, records and matches."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

import big2
from big2 import Big2Error, Game, Match, Record, SeatRecord, load_rules

from support.tables import DRAGON_SEED, THREE_OF_17, deal_with_dragons, play_randomly

DRAGONS = load_rules("standard with dragon=true")


def replayed(deal, like):
    game = Game.from_deal(deal, like.rules, leader=like.leader)
    for turn in like.plays[len(game.plays) :]:
        game.play(turn.move)
    return game


@pytest.mark.parametrize("seed", range(8))
def test_sampled_games_and_beliefs_know_who_has_the_spare_card(seed):
    rules = replace(THREE_OF_17, last_card="highest", opening=("any", "single")[seed // 4])
    for turns in (0, 1, 6, 40):
        game = play_randomly(Game(seed, rules, leader=[None, 1][seed % 2]), turns)
        view, beliefs = game.view(seed % 3), big2.load_beliefs()
        for world in (*view.sample_games(6, seed=0), *beliefs.sample_games(view, 6, seed=0)):
            again = replayed(world.deal, game)
            assert (again.spare, again.spare_seat, again.hands) == (game.spare, game.spare_seat, world.hands)
        if chances := beliefs.chances(view).get(game.spare):
            assert chances[game.spare_seat] == pytest.approx(1)


def test_every_deal_that_fits_the_spare_card_comes_equally_often():
    def late_game(seed):
        game, random = Game(seed, replace(THREE_OF_17, last_card="highest"), leader=0), Random(seed)
        while not game.over and sum(game.view().cards_left[1:]) > 7:
            moves = game.legal_moves()
            game.play(random.choice([move for move in moves if game.spare not in move.cards] or moves))
        return game

    games = (game for game in map(late_game, range(99)) if not game.over and game.spare in game.hands[1])
    game = next(game for game in games if len(game.hands[1]) > 2 and len(game.hands[2]) > 1)
    unseen, possible = {*game.hands[1], *game.hands[2]}, set()
    played = [
        {*dealt.split(), game.spare} - set(hand) for dealt, hand in zip(game.deal, game.hands, strict=True)
    ]
    for first in map(set, combinations(unseen, len(game.hands[1]))):
        hands = (set(game.hands[0]), first, unseen - first)
        try:
            deal = [(hand | gone) - {game.spare} for hand, gone in zip(hands, played, strict=True)]
            possible.add(replayed(deal, game).hands)
        except Big2Error:
            continue
    counts = Counter(world.hands for world in game.view(0).sample_games(100 * len(possible), seed=0))
    assert (
        set(counts) == possible
        and len(possible) > 2
        and 60 < min(counts.values()) <= max(counts.values()) < 140
    )


def test_no_sampled_hand_is_a_dragon_once_play_has_begun():
    ranks = big2.cards.RANKS
    deal = [[rank + "D" for rank in ranks[:12]] + ["AC"], [rank + "H" for rank in ranks[:12]] + ["KC"]]
    game = Game.from_deal(deal, replace(DRAGONS, players=2))
    for card in deal[0][:12]:
        game.play(card)
        game.play("pass")
    view = game.view(1)
    for worlds in (view.sample_games(200, seed=0), big2.load_beliefs().sample_games(view, 200, seed=0)):
        last_cards = {world.hands[0][0] for world in worlds}
        assert len(last_cards) > 5 and not any(card[0] == "2" for card in last_cards)
    with pytest.raises(Big2Error, match="a game without a dragon"):
        SeatRecord.from_view(view).after("2S")


@pytest.mark.parametrize("seed", range(6))
def test_a_dragon_in_samples_and_records(load, seed):
    rules = replace(DRAGONS, players=2 + seed % 3, opening=("any", "single")[seed % 2])
    game = Game.from_deal(
        deal_with_dragons(Random(seed), rules, 1 + seed % 2), rules, leader=[None, 0][seed // 3]
    )
    whole = Record.from_game(game)
    assert load(str(whole)) == whole and whole.scores == game.scores and f"dragon: {game.seat}" in str(whole)
    for seat in range(rules.players):
        for world in game.view(seat).sample_games(20, seed=0):
            again = Game.from_deal(world.deal, rules)
            assert (again.over, again.seat) == (True, game.seat)
        record = SeatRecord.from_view(game.view(seat))
        assert load(str(record)) == record and (record.dragon, record.scores) == (game.seat, game.scores)


def test_a_match_counts_a_dragon_and_deals_again(tmp_path):
    match = Match(replace(DRAGONS, next_lead="winner"), deals=3, seed=DRAGON_SEED)
    (dragon,) = match.games
    assert match.totals == dragon.scores and match.game.leader == dragon.seat
    while not match.over:
        match.save(tmp_path / "match.txt")
        assert Match.load(tmp_path / "match.txt").totals == match.totals
        play_randomly(match.game)
    only = Match(DRAGONS, deals=1, seed=DRAGON_SEED)
    only.save(tmp_path / "match.txt")
    assert Match.load(tmp_path / "match.txt").winners == only.winners == (dragon.seat,)


def test_a_hand_may_be_typed_with_its_spare_card(load):
    game = play_randomly(Game(3, THREE_OF_17), 9)
    seat, hand = game.spare_seat, game.deal[game.spare_seat]
    for record in (Record.from_game(game), SeatRecord.from_view(game.view(seat))):
        text = str(record).replace(hand, f"{game.spare} {hand}").replace(", players = 3", "") + "players: 3\n"
        assert load(text) == record
        with pytest.raises(Big2Error, match="say which is the spare card"):
            load(text.replace(f"spare: {game.spare}", ""))


def test_what_a_record_of_one_hand_needs_to_know_of_the_spare_card(load):
    game = Game(3, THREE_OF_17, leader=0)
    seat, other = (game.spare_seat + 1) % 3, (game.spare_seat + 2) % 3
    text = str(SeatRecord.from_view(game.view(seat)))
    for old, new, cause in [
        (f"spare: {game.spare}", "", "give it too"),
        (f"spare seat: {game.spare_seat}", "", "who took the spare card"),
        (f"spare seat: {game.spare_seat}", f"spare seat: {seat}", "does not take the spare card"),
        ("leader: 0", f"leader: {other}\n{other}: {game.spare}", "took the spare card, so it holds that"),
        ("leader: 0", f"opener: {other}", "took the spare card, so it opens"),
    ]:
        with pytest.raises(Big2Error, match=cause):
            load(text.replace(old, new))


def test_a_player_may_be_called_dragon(load):
    game = play_randomly(Game(1, DRAGONS), 6)
    record = Record.from_game(game, ["Dragon", "Spare", "", ""])
    assert load(str(record).replace("\n0:", "\nDragon:").replace("\n1:", "\nSpare:")) == record


def test_evaluations_datasets_and_reviews_take_a_dragon(tmp_path):
    result = big2.evaluate("champion", "champion", deals=2, seed=DRAGON_SEED, rules=DRAGONS)
    assert (result.score, result.games) == (0, 8)
    dragon, other = games = big2.play_games("greedy", 2, seed=DRAGON_SEED, rules=DRAGONS)
    assert not dragon.plays and big2.export_games(games, tmp_path / "a") == big2.export_games(
        [other], tmp_path / "b"
    )
    review = big2.review(dragon, dragon.seat, worlds=2)
    assert (review.decisions, review.score, review.deal) == ((), 117, 117)


def test_a_deal_that_was_played_in_place_may_be_added_though_a_dragon_follows(monkeypatch):
    monkeypatch.setattr("big2.match._later_seed", lambda seed, played: DRAGON_SEED if played == 1 else 0)
    match = Match(DRAGONS, deals=3, seed=1)
    match.add(play_randomly(match.game))
    assert [bool(game.plays) for game in match.games] == [True, False]


@pytest.mark.parametrize(
    ("lines", "hint"),
    [
        ("players: 3\nhand 0: {hand}", "players = 3, hand_size = 17"),
        ("hand 0: {hand} {spare}", "players = 3, hand_size = 17"),
        ("hand 0: {hand}\nspare: {spare}", "players = 3, hand_size = 17"),
        ("players: 3\nhand size: 17\nhand 0: {hand}", "hand_size = 17"),
        ("seed: 1\ndragon: 2", "dragon = true"),
    ],
)
def test_a_record_whose_rules_lack_a_switch_is_told_what_to_type(load, lines, hint):
    game = Game(3, THREE_OF_17)
    with pytest.raises(Big2Error, match=f"'rules: standard, {hint}'"):
        load("big2 record 2\nrules: standard\n" + lines.format(hand=game.deal[0], spare=game.spare))


def test_other_spellings_of_the_spare_cards_lines(load):
    record = SeatRecord.from_view(Game(3, THREE_OF_17, leader=0).view(0))
    assert load(str(record).replace("spare:", "Spare card:").replace("spare seat:", "spare_seat:")) == record
