"""The `moves` layout, against brute force over the plain rules."""

import functools
import math
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from big2 import Game
from big2.cards import RANKS
from big2.engine.combinations import MAX_MOVES
from big2.observations import MOVES, move_features
from big2.observations.plans import _BREAK_EVEN_RISK, SHORTEST, STRONGEST, planning_space
from big2.rules import PRESETS, Rules

from support.plain_encoders import at_least, flatten, kind_of, marks, rank_counts, suit_counts
from support.plain_rules import WEAKEST_FIRST, beats, deck, height, plays_in
from support.tables import THREE_OF_17, game_with, play, positions, random_rules

RULES = [*PRESETS.values(), *(random_rules(Random(seed)) for seed in range(8))]
RULES += [THREE_OF_17, replace(PRESETS["taiwan-online"], players=2, hand_size=17)]
MOST_COMBINATIONS = 5_000  # of unseen cards; listing more is too slow
each_rules = pytest.mark.parametrize("number", range(len(RULES)))


def turns(number):
    """For each turn of game after game: the plain game, and each legal move's cards with its features."""
    random = Random(number)
    while True:
        for game, plain in positions(random, RULES[number]):
            if not game.over:
                view = game.view()
                rows = view.move_features()
                assert ((rows >= 0) & (rows <= MOVES.high)).all()
                yield (
                    plain,
                    dict(zip([move.cards for move in view.legal_moves()], MOVES.named(rows), strict=True)),
                )


def first(how_many, turns, wanted=lambda plain: True):
    turns = (turn for turn in turns if wanted(turn[0]))
    return (next(turns) for _ in range(how_many))


def cheapest_splits(plays, cost, describe=lambda play: 0):
    """A function from cards to the least cost of playing them all, and each way of that cost, described."""

    @functools.cache
    def split(cards):
        if not cards:
            return 0, {()}
        options = [
            (play, *split(without(play, cards)))
            for play in plays
            if cards[0] in play and set(play) <= set(cards)
        ]
        least = min(cost(play) + rest for play, rest, _ in options)
        return least, {
            tuple(sorted([describe(play), *way]))
            for play, rest, ways in options
            if cost(play) + rest == least
            for way in ways
        }

    return split


def without(play, cards):
    return tuple(card for card in cards if card not in play)


@each_rules
def test_what_a_move_is_and_what_it_leaves(number):
    for plain, features in first(25, turns(number)):
        hand, split = plain.hands[plain.seat], cheapest_splits(plain.plays_of(plain.seat), lambda play: 1)
        opponents = [len(plain.hands[seat]) for seat in plain.opponents_of(plain.seat)]
        opponents += [None] * (3 - len(opponents))
        for move, row in features.items():
            rest = without(move, hand)
            fewest = split(rest)[0]
            assert row["move"]["kind"].tolist() == marks(
                [kind_of(move, plain.rules)], ["pass", *WEAKEST_FIRST]
            )
            assert row["move"]["ranks"].tolist() == rank_counts(move)
            assert row["move"]["could_finish"].tolist() == [held == len(move) for held in opponents]
            assert row["move"]["extra_plays"].tolist() == at_least(bool(move) + fewest - split(hand)[0], 3)
            assert row["rest"]["ranks"].tolist() == rank_counts(rest)
            assert row["rest"]["suits"].tolist() == [
                min(count, 6) for count in suit_counts(rest, plain.rules)
            ]
            assert row["rest"]["cards_left"] == min(len(rest), 13)
            assert row["plans"]["plays"][SHORTEST].tolist() == at_least(fewest, 7)


def plan_fields(way):
    """The cells of a plan, from the size and the risk of each of its plays."""
    risks = sorted((risk for _, risk in way), reverse=True)
    of_size = [[risk for size, risk in way if size == wanted] for wanted in range(1, 6)]
    return flatten(
        {
            "plays": at_least(len(way), 7),
            "sizes": [min(len(plays), 4) for plays in of_size],
            "riskiest": [*risks, 0, 0, 0, 0][:4],
            "control": [100 - min(plays, default=100) for plays in of_size],
            "total_risk": min(sum(risks) // 5, 100),
        }
    )


@each_rules
def test_each_plan_is_one_of_the_best_for_its_aim(number):
    # At a lead every play is legal, so the features give the risk of them all.
    for plain, features in first(6, turns(number), lambda plain: plain.history and not plain.top):
        risks = {move: int(row["move"]["risk"]) for move, row in features.items()}
        for aim, price_of_a_play in ((SHORTEST, 10_000), (STRONGEST, -_BREAK_EVEN_RISK)):
            costs = {move: price_of_a_play + risk for move, risk in risks.items()}
            split = cheapest_splits(risks, costs.get, {move: (len(move), risks[move]) for move in risks}.get)
            for move, row in features.items():
                _, ways = split(without(move, plain.hands[plain.seat]))
                assert list(row["plans"][aim].tobytes()) in [plan_fields(way) for way in ways]


@pytest.mark.parametrize(("others", "fewest"), [("3C 3H 3S 4C 4H", 4), ("4C 4H 5C 5H 6C", 3)])
def test_the_richest_hands_leave_room_to_spare(others, fewest):
    hand = [*(rank + "D" for rank in RANKS), *others.split()]
    rest = [card for card in deck(THREE_OF_17) if card not in hand]
    game = Game.from_deal([hand[:17], rest[::2], rest[1::2]], replace(THREE_OF_17, four_cards=True), leader=0)
    plays = MOVES.named(game.view().move_features())["plans"]["plays"][:, SHORTEST].sum(axis=1)
    assert len(game.hands[0]) == 18 and 1300 < len(plays) < 0.75 * MAX_MOVES and plays.min() == fewest
    options = planning_space()[0]["options"]
    assert not options[len(options) // 2 :].any()


def beatable_plays(plain):
    """The plays of the seat to move that some unseen cards beat, of a size that an opponent could hold."""
    longest = max(len(plain.hands[seat]) for seat in plain.opponents_of(plain.seat))
    replies = plays_in(plain.unseen_by(plain.seat), plain.rules, longest)
    return {
        play
        for play in plain.plays_of(plain.seat)
        if any(beats(reply, play, plain.rules) for reply in replies)
    }


@each_rules
def test_unbeatable_and_sure_win_hold_against_all_unseen_cards(number):
    def late(plain):
        longest = max(len(plain.hands[seat]) for seat in plain.opponents_of(plain.seat))
        combinations = math.comb(len(plain.unseen_by(plain.seat)), min(longest, 5))
        return combinations <= MOST_COMBINATIONS and len(plain.legal_moves()) > 1

    for plain, features in first(6, turns(number), late):
        beatable, plays = beatable_plays(plain), plain.plays_of(plain.seat)
        split = cheapest_splits(plays, beatable.__contains__)
        # The features may fear an unseen flush that is really a straight flush, which here beats no flush.
        exact = not (plain.rules.same_kind and any(kind_of(play, plain.rules) == "flush" for play in plays))
        # The duty to block a last card can forbid the order of plays that would have won.
        exact &= plain.rules.last_card != "highest" or min(map(len, plain.hands)) > 1
        for move, row in features.items():
            rest = without(move, plain.hands[plain.seat])
            unbeatable = bool(move) and move not in beatable
            claims = [row["move"]["unbeatable"], row["move"]["sure_win"], *(1 - row["rest"]["beatable"])]
            truths = [unbeatable, not rest or (unbeatable and split(rest)[0] <= 1)]
            truths += [split(rest)[0] < number for number in (1, 2, 3)]
            assert claims == truths if exact else np.less_equal(claims, truths).all()
            assert (row["move"]["risk"] == 0) == (row["move"]["unbeatable"] or not move)


@each_rules
def test_a_seat_that_keeps_to_sure_wins_does_win(number):
    random = Random(number)
    for seed in range(8):
        game, sure = Game(seed, RULES[number]), None
        while not game.over:
            view = game.view()
            moves, wins = view.legal_moves(), MOVES.named(view.move_features())["move"]["sure_win"]
            if sure in (None, game.seat) and wins.any():
                sure, moves = game.seat, [move for move, win in zip(moves, wins, strict=True) if win]
            else:
                assert sure is None or list(map(str, moves)) == ["pass"]
            game.play(random.choice(moves))
        assert game.seat == sure


@each_rules
def test_a_stronger_play_is_never_riskier(number):
    for plain, features in first(4, turns(number), lambda plain: not plain.top):
        risks = {move: row["move"]["risk"] for move, row in list(features.items())[:40]}
        for move in risks:
            assert all(risks[move] <= risks[other] for other in risks if beats(move, other, plain.rules))


def test_the_risk_of_a_single_is_the_log_of_the_cards_above_it():
    for plain, features in first(40, turns(0)):
        for move in [move for move in features if len(move) == 1]:
            above = sum(
                height(card, plain.rules) > height(*move, plain.rules) for card in plain.unseen_by(plain.seat)
            )
            assert features[move]["move"]["risk"] == pytest.approx(
                100 * math.log(1 + above, 40) + 0.5, abs=0.501
            )


@pytest.mark.parametrize(("bombs", "unbeatable"), [(False, 1), (True, 0)])
def test_the_highest_card_fears_only_bombs(bombs, unbeatable):
    view = play(game_with("3D 2S", rules=Rules(bombs=bombs)), "pass, pass, pass").view()
    row = MOVES.named(view.move_features())[view.legal_moves().index(view.move("2S"))]
    assert row["move"]["unbeatable"] == unbeatable


def test_a_batch_gives_each_view_the_features_that_it_has_alone():
    views = [game.view() for seed in range(3) for game, _ in positions(Random(seed), PRESETS["taiwan"])]
    Random(0).shuffle(views)
    ones = [view._views for view in views]
    batch = ones[0]._replace(
        **{
            name: np.concatenate([getattr(one, name) for one in ones], dtype=getattr(ones[0], name).dtype)
            for name in ("seats", "hands", "tables")
        }
    )
    alone = np.concatenate([view.move_features() for view in views])
    assert np.array_equal(move_features(batch, batch.choices()), alone)
