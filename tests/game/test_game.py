"""`Game`, `View` and cards as text."""

import copy
import pickle

import numpy as np
import pytest

import big2
from big2 import Big2Error, Game, IllegalMoveError, InvalidMoveError, Rules
from big2.engine.deals import MAX_SEED, seeded_deals
from big2.notation import parse_cards, parse_move

from support.tables import game_with, play

PINNED = (
    "3S 4C 4H 6H 8D 8C 10C 10H JD QH AD AC 2C",
    "5H 6D 7C 9D 9C 10D 10S JC JS QD KD 2D 2S",
    "4D 4S 5C 5S 7H 8H 8S 9H QC KC KH KS AS",
    "3D 3C 3H 5D 6C 6S 7D 7S 9S JH QS AH 2H",
)


def finish(game):
    while not game.over:
        game.play(game.legal_moves()[0])
    return game


def test_a_seed_always_gives_the_same_deal():
    assert Game(seed=7).deal == PINNED


def test_a_game_without_a_seed_tells_the_one_that_it_drew():
    game = Game()
    assert Game(game.seed).deal == game.deal != Game().deal


@pytest.mark.parametrize("seed", [-1, MAX_SEED + 1, 1.5, "7", True])
def test_bad_seeds(seed):
    with pytest.raises(Big2Error, match="a seed must be a whole number from 0"):
        Game(seed)


@pytest.mark.parametrize("source", ["one seed", "many seeds"])
def test_deals_are_uniform(source):
    deals = 20_000
    if source == "one seed":
        hands = seeded_deals(MAX_SEED, 0, deals)
    else:
        hands = np.concatenate([seeded_deals(seed, 0, 1) for seed in range(deals)])
    holds = (hands[:, :, None] >> np.arange(52) & 1).astype(float)
    assert (holds.sum(axis=1) == 1).all() and (holds.sum(axis=2) == 13).all()
    assert len(np.unique(hands, axis=0)) == deals
    cards = holds.reshape(-1, 52)
    together = (cards.T @ cards)[np.triu_indices(52, 1)] / deals
    for shares, chance in ((holds.mean(axis=0), 1 / 4), (together, 12 / 51)):
        errors = (shares - chance) / np.sqrt(chance * (1 - chance) / deals)
        assert np.abs(errors).max() < 4.5
        assert 0.8 < errors.std() < 1.2


@pytest.mark.parametrize(
    "clone", [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_in_mid_play_goes_on_by_itself(clone):
    game = Game(seed=3, rules="taiwan")
    for _ in range(9):
        game.play(game.legal_moves()[0])
    before, twin = (game.hands, game.plays), clone(game)
    assert (twin.hands, twin.plays, twin.rules, twin.seed) == (*before, game.rules, 3)
    finish(twin)
    assert (game.hands, game.plays) == before
    assert (finish(game).plays, game.scores) == (twin.plays, twin.scores)


def test_a_view_stays_as_it_was_when_the_game_goes_on():
    game = Game(seed=3)
    view, fresh = game.view(), Game(seed=3).view()
    finish(game)
    assert (view.hand, view.plays, view.legal_moves()) == (fresh.hand, fresh.plays, fresh.legal_moves())


def test_what_a_view_says():
    game = play(game_with("3D", "5D 5H", "", "9S"), "5H, pass")
    view = game.view()
    assert (view.seat, view.to_move, view.cards_left) == (3, 3, (12, 12, 13, 13))
    assert (view.to_beat.seat, str(view.to_beat.move), view.to_beat.move.kind) == (1, "5H", "single")
    assert view.passed == (False, False, True, False)
    assert [(seat, str(move)) for seat, move in view.plays] == [(0, "3D"), (1, "5H"), (2, "pass")]
    assert sorted(move.action for move in view.legal_moves()) == np.flatnonzero(view.action_mask()).tolist()
    assert str(game).endswith("seat 3 to beat 5H from seat 1")


def test_a_seat_off_turn_has_no_moves():
    view = game_with("3D", "5D", "9S").view(2)
    assert view.legal_moves() == [] and not view.action_mask().any() and len(view.move_features()) == 0
    with pytest.raises(IllegalMoveError, match="it is the turn of seat 1, not of seat 2"):
        view.move("9S")


def test_a_move_is_a_move_its_text_or_its_id():
    move = Game(seed=7).legal_moves()[1]
    for form in (
        move,
        str(move),
        str(move).lower(),
        move.action,
        np.int16(move.action),
        np.array(move.action),
    ):
        game = Game(seed=7)
        game.play(form)
        assert game.plays[-1].move == move and game.plays[-1].move.action == move.action


@pytest.mark.parametrize(
    "text",
    [
        *("10H 10S", "10h 10s", "TH ts", "10♥ 10♠", "10♥\ufe0f,10♤", " 10H,  10S\n", "10H10S"),
        *("１０Ｈ，１０Ｓ", "10H、10S。", "♥10 ♠10", "♥10♠10", "H10 ST", "10❤️ 10♠️", "10H-10S", "10H – 10S"),
        *("10H/10S.", "10H+10S!", "['10H', '10S']", "(10H) & (10S)", "10 ♥ 10 ♠", "♥ 10, ♠ 10"),
        *("紅心10 黑桃10", "10H\u200b 10S", "Ten of Hearts and 10 spades"),
    ],
)
def test_cards_are_read_as_people_type_them(text):
    assert parse_cards(text) == ("10H", "10S")


@pytest.mark.parametrize("text", ["pass.", "Pass!", "(pass)", "passed", "P", "過", "过。", "不要"])
def test_a_pass_is_read_as_people_type_it(text):
    assert parse_move(text) == ()


def test_cards_in_any_order_and_pass_in_any_case():
    game = play(game_with("3D 10H 10S"), "PASS, Pass, pass , 10S 10H")
    assert str(game.plays[-1].move) == "10H 10S"


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("1H", "'1H' is not a card"),
        ("5D 11S", "'11S' is not a card"),
        ("5X", "'5X' is not a card"),
        ("5D ?", r"'\?' is not a card"),
        ("♦5 6 ♠7", "'6' is not a card"),
        ("pass 5D", "'pass' is not a card"),
        ("5D 5d", "5D is named twice"),
        ("", "a move needs cards"),
        ("5D " * 1000, "3,000 characters are too many"),
        (1695, "out of range"),
        (-1, "out of range"),
        (2**70, "out of range"),
        (1.0, "is not a move"),
        (True, "is not a move"),
        (None, "is not a move"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_names_no_move(move, cause):
    with pytest.raises(InvalidMoveError, match=cause):
        Game(seed=7).play(move)


LEADER = "3D 4D 4C 4H 4S 6C 7C 8C 9C 10H JC KD KC"
REPLIER = "3C 3H 3S 5D 6D 7D 8D 9H 9S QD QC QH AD"
TAKES_THE_LEAD = "3D, pass, pass, pass"


@pytest.mark.parametrize(
    ("switches", "lead", "move", "cause"),
    [
        ({}, "", "pass", "the seat with the lead may not pass"),
        ({}, "", "4D 2S", "seat 0 does not hold 2S"),
        ({}, "", "4D 6C", "4D 6C is not a combination: two cards must be a pair"),
        ({}, "", "4D 4C 6C", "three cards must be of one rank"),
        ({"triples": False}, "", "4D 4C 4H", "these rules have no plays of 3 cards"),
        ({}, "", "4D 4C 4H 6C", "four cards must be two pair or four of a kind"),
        ({}, "", "4D 4C 4H 4S 6C", r"without a fifth card \(the rule four_cards = true\)"),
        (
            {"flushes": "none"},
            "",
            "6C 7C 8C 9C JC",
            r"a flush is not a play here \(the rule flushes = none\)",
        ),
        ({}, "", "4D 4C 4H 6C 7C", "five cards must be a straight, flush, full house or straight flush"),
        ({}, "", "6C 7C 8C 9C 10H JC", "a play has at most five cards"),
        ({}, "", 12, "action 12 is illegal: it names card 13 of a hand of 12"),
        ({}, "KD", "9H", "9H does not beat KD: it is a lower single"),
        ({}, "KD", 0, "action 0 is illegal: 3C does not beat KD"),
        ({}, "4D", "9H 9S", "a reply needs the same number of cards, 1"),
        ({}, "6C 7C 8C 9C JC", "5D 6D 7D 8D 9H", "straight ranks below flush"),
        ({"same_kind": True}, "6C 7C 8C 9C 10H", "9H 9S QD QC QH", "only the same kind, straight, beats it"),
        ({"bombs": True}, "4D 4C 4H 4S", "9H 9S QD QC", "only a higher bomb beats a bomb"),
    ],
)
def test_an_illegal_move_names_its_rule_and_changes_nothing(switches, lead, move, cause):
    game = play(game_with(LEADER, REPLIER, rules=Rules(opening="any", **switches)), TAKES_THE_LEAD)
    if lead:
        game.play(lead)
    before = pickle.dumps(game)
    with pytest.raises(IllegalMoveError, match=cause):
        game.play(move)
    assert pickle.dumps(game) == before


def test_a_straight_of_other_rules_names_the_switch():
    with pytest.raises(
        IllegalMoveError, match=r"A-2-3-4-5 is not a straight here \(the rule straights = two-high"
    ):
        game_with("3D 4C 5D AD 2S", rules=Rules(opening="any")).play("AD 2S 3D 4C 5D")


@pytest.mark.parametrize("move", ["pass", 0, big2.PASS_ACTION])
def test_no_move_follows_the_end(move):
    game = finish(Game(seed=7))
    assert game.legal_moves() == [] and game.view().to_move is None
    with pytest.raises(IllegalMoveError, match="the game is over"):
        game.play(move)


def test_a_deal_is_text_or_lists_and_outlasts_the_game():
    game = finish(Game(seed=7))
    assert Game.from_deal([hand.split() for hand in game.deal]).hands == Game(seed=7).hands
    assert Game.from_deal([hand.lower().replace(" ", ", ") for hand in game.deal]).deal == PINNED


@pytest.mark.parametrize(
    ("deal", "cause"),
    [
        (PINNED[:3], "a deal is a list of 4 hands"),
        (" ".join(PINNED), "a deal is a list of 4 hands"),
        (None, "a deal is a list of 4 hands"),
        ([*PINNED[:3], "3D 4D"], "seat 3 is dealt 2 cards, not 13"),
        ([*PINNED[:3], "3D 1D"], "the hand of seat 3: '1D' is not a card"),
        ([*PINNED[:3], None], "the hand of seat 3: 'None' is not a card"),
        ([*PINNED[:3], PINNED[1]], "is dealt more than once, to seats 1 and 3"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_bad_deals(deal, cause):
    with pytest.raises(Big2Error, match=cause):
        Game.from_deal(deal)


def test_bad_seats_and_layouts():
    with pytest.raises(Big2Error, match="a seat is 0, 1, 2 or 3, not 4"):
        Game(seed=7).view(4)
    with pytest.raises(Big2Error, match=r"unknown observation 'clasic'\. Did you mean 'classic'"):
        Game(seed=7).observe(0, "clasic")
    with pytest.raises(Big2Error, match="the classic observation cannot describe the rules 'taiwan'"):
        Game(seed=7, rules="taiwan").observe(0, "classic")
