"""Each switch by example. `game_with` deals the named cards to seats 0, 1 ... and fills up the hands."""

import dataclasses

import pytest

from big2 import Game, IllegalMoveError, Rules

from support.tables import game_with, play

OPEN = Rules(opening="any")


def rules_with(**switches):
    return dataclasses.replace(OPEN, **switches)


def after_lead(lead, reply, rules):
    """Seat 0 has won a trick with the lowest card and led; seat 1, which holds `reply`, is to move."""
    lowest = "3" + rules.suits[0]
    return play(game_with(f"{lowest} {lead}", reply, rules=rules), f"{lowest}, pass, pass, pass, {lead}")


def beats(reply, lead, **switches):
    moves = after_lead(lead, reply, rules_with(**switches)).legal_moves()
    return set(reply.split()) in [set(move.cards) for move in moves]


def is_play(cards, **switches):
    try:
        after_lead(cards, "", rules_with(**switches))
    except IllegalMoveError as error:
        assert "is not a combination" in str(error)
        return False
    return True


def test_suits():
    assert beats("9S", "9D", suits="DCHS")
    assert beats("9D", "9S", suits="CSHD")
    assert not beats("9S", "9D", suits="CSHD")
    assert game_with("3D", "3C", rules=rules_with(suits="CSHD")).seat == 1


def test_opening_single_is_played_by_the_deal():
    game = game_with("3D 3S", rules=Rules(opening="single"))
    assert [(seat, str(move)) for seat, move in game.plays] == [(0, "3D")]
    assert game.seat == 1


def test_opening_any_must_contain_the_lowest_card():
    game = game_with("3D 3S 9H", rules=Rules(opening="any"))
    with pytest.raises(IllegalMoveError, match="the first play must contain 3D"):
        game.play("9H")
    assert str(play(game, "3D 3S").view().to_beat.move) == "3D 3S"


def test_triples():
    assert is_play("7D 7C 7H", triples=True)
    assert not is_play("7D 7C 7H", triples=False)
    assert is_play("7D 7C 7H 9D 9C", triples=False)


def test_four_cards():
    assert beats("4D 4C 4H 4S", "KD KC AD AC", four_cards=True)
    assert beats("4D 4C AH AS", "KD KC AD AC", four_cards=True)
    assert not is_play("4D 4C 4H 4S 9D", four_cards=True)
    assert not is_play("4D 4C 4H 4S", four_cards=False)
    assert not is_play("KD KC AD AC", four_cards=False)
    assert beats("4D 4C 4H 4S 9D", "AD AC AH KD KC", four_cards=False)


def test_five_card_kinds_from_low_to_high():
    kinds = ["10D JC QD KD AD", "4H 5H 6H 7H 9H", "8D 8C 8S 9D 9C", "4D 4C 4H 4S 5D", "3S 4S 5S 6S 7S"]
    assert beats(kinds[1], kinds[0]) and not beats(kinds[0], kinds[1])
    assert beats(kinds[2], kinds[1]) and not beats(kinds[1], kinds[2])
    assert beats(kinds[3], kinds[2], four_cards=False)
    assert beats(kinds[4], "AD AC AH AS 5D", four_cards=False)


def test_a_full_house_is_ranked_by_its_three():
    assert beats("4D 4C 9D 9C 9H", "8D 8C 8H 2H 2S")


def test_flushes():
    hearts, spades = "4H 6H 8H QH KH", "4S 6S 8S JS KS"
    assert beats(spades, hearts, flushes="top-card")
    assert beats("4D 6D 8D JD AD", spades, flushes="top-card")
    assert beats(spades, "4D 6D 8D JD AD", flushes="suit")
    assert beats(hearts, spades, flushes="ranks")
    assert beats("4S 6S 8S QS KS", hearts, flushes="ranks")
    assert not is_play(hearts, flushes="none")
    assert is_play("4H 5H 6H 7H 8H", flushes="none")


@pytest.mark.parametrize(
    ("straights", "low_to_high", "no_plays"),
    [
        ("two-high", ["34567", "TJQKA", "JQKA2"], ["A2345", "23456"]),
        ("no-two", ["34567", "TJQKA"], ["A2345", "23456", "JQKA2"]),
        ("ace-low", ["A2345", "23456", "34567", "TJQKA"], ["JQKA2"]),
        ("taiwan", ["A2345", "34567", "TJQKA", "23456"], ["JQKA2"]),
        ("hong-kong", ["34567", "TJQKA", "23456", "A2345"], ["JQKA2"]),
    ],
)
def test_straights(straights, low_to_high, no_plays):
    def cards(run, suits):
        return " ".join(rank.replace("T", "10") + suit for rank, suit in zip(run, suits, strict=True))

    for place, lower in enumerate(low_to_high):
        for higher in low_to_high[place + 1 :]:
            assert beats(cards(higher, "CCCCD"), cards(lower, "HHHHS"), straights=straights)
            assert not beats(cards(lower, "HHHHS"), cards(higher, "CCCCD"), straights=straights)
    for run in [*no_plays, "QKA23"]:
        assert not is_play(cards(run, "HHHHS"), straights=straights)


def test_the_card_that_decides_between_wrapped_straights():
    high_five, high_two = "AC 2C 3C 4C 5S", "AH 2S 3H 4H 5D"
    assert beats(high_five, high_two, straights="ace-low")
    assert beats(high_five, high_two, straights="taiwan")
    assert beats(high_two, high_five, straights="hong-kong")
    high_six, high_two = "2C 3C 4C 5C 6S", "2S 3H 4H 5H 6D"
    assert beats(high_six, high_two, straights="ace-low")
    assert beats(high_two, high_six, straights="taiwan")
    assert beats(high_two, high_six, straights="hong-kong")


def test_same_kind():
    full_house, straight = "9D 9C 9H JD JC", "4D 5C 6D 7D 8D"
    assert beats(full_house, straight, same_kind=False)
    assert not beats(full_house, straight, same_kind=True)
    assert beats("5D 6C 7H 8H 9S", straight, same_kind=True)


def test_bombs():
    four, straight_flush = "4D 4C 4H 4S", "5H 6H 7H 8H 9H"
    assert not beats(four, "2S", bombs=False)
    assert beats(four, "2S", bombs=True)
    assert beats(f"{four} 9D", "2H 2S", bombs=True, four_cards=False, same_kind=True)
    assert beats(straight_flush, four, bombs=True)
    assert beats("KD KC KH KS", four, bombs=True)
    assert not beats("KD KC KH KS", straight_flush, bombs=True)
    assert not beats("AD AC AH KD KC", f"{four} 9D", bombs=True, four_cards=False)


@pytest.mark.parametrize(("pass_locks", "next_seat"), [(False, 1), (True, 2)])
def test_pass_locks(pass_locks, next_seat):
    game = game_with("3D KD", "", "5D", "9D", rules=rules_with(pass_locks=pass_locks))
    assert play(game, "3D, pass, 5D, 9D, KD").seat == next_seat


def test_a_locked_seat_is_back_at_the_next_lead():
    game = game_with("3D 4D KD", "", "5D", "9D", rules=rules_with(pass_locks=True))
    assert play(game, "3D, pass, 5D, 9D, KD, pass, pass, 4D").seat == 1


@pytest.mark.parametrize(
    ("scoring", "scores"),
    [("cards", (33, -8, -12, -13)), ("tiered", (71, -8, -24, -39)), ("taiwan", (138, -16, -96, -26))],
)
def test_scoring(scoring, scores):
    deal = [
        "3D 4D 5D 6D 7C 9D 10D JD QD KD 8H AC 2S",
        "3C 4C 5C 6C 7S 8D 9C 10C JC QC KC AH 2D",  # is left with 8 cards, one of them a 2
        "3H 4H 5H 6H 7D 8C 9H 10H JH QH KH 2C 2H",  # with 12, two of them 2s
        "3S 4S 5S 6S 7H 8S 9S 10S JS QS KS AD AS",  # with all 13
    ]
    game = Game.from_deal(deal, rules_with(scoring=scoring))
    play(game, "3D 4D 5D 6D 7C, 3C 4C 5C 6C 7S, pass, pass, 9D 10D JD QD KD, pass, pass, pass")
    play(game, "8H, pass, 9H, pass, 2S, pass, pass, pass, AC")
    assert game.scores == scores
