"""The table rules by example: players, the last card, the settlement, and the two newer scorings."""

import pytest

from big2 import Big2Error, Game, IllegalMoveError

from support.tables import game_with, play

# Seat 0 goes out in three plays of five, five and two cards, and then a single.
RUNAWAY = "3D 4D 5D 6D 7C 9D 10D JD QD KD AD AC 8H"
FIRST, SECOND, PAIR = "3D 4D 5D 6D 7C", "9D 10D JD QD KD", "AD AC"


def unanswered(game, *plays):
    for cards in plays:
        game.play(cards)
        while not game.over and game.view().to_beat:
            game.play("pass")
    return game


@pytest.mark.parametrize("players", [2, 3])
def test_a_small_table_gets_the_first_hands_of_the_full_deal(players):
    game = Game(7, {"players": players})
    assert game.deal == Game(7).deal[:players]
    assert {len(game.scores), len(game.view().cards_left), len(game.view().passed)} == {players}
    with pytest.raises(Big2Error, match=f"at a table of {players}, a seat is .*, not {players}"):
        game.view(players)
    with pytest.raises(Big2Error, match=f"a deal is a list of {players} hands"):
        Game.from_deal(Game(7).deal, game.rules)


def test_the_lowest_card_dealt_opens():
    deal = ["5D 2D 2C 2H 2S AD AC AH AS KD KC KH KS", "4S QD QC QH QS JD JC JH JS 10D 10C 10H 10S"]
    game = Game.from_deal(deal, "standard with players=2")
    assert game.seat == 1 and all("4S" in move.cards for move in game.legal_moves())
    assert play(game, "4S, pass").view().to_beat is None


def test_a_leader_plays_anything_and_no_card_is_played_for_it():
    game = Game.from_deal(game_with("3D", "", "9H").deal, leader=2)
    assert (game.plays, game.seat, game.leader) == ((), 2, 2)
    assert play(game, "9H").seat == 3


def test_highest_allows_one_single_and_names_the_rule():
    game = unanswered(
        game_with(RUNAWAY, "2S 2H 4C 4H 9C", rules="standard with players=2, last_card=highest"),
        FIRST,
        SECOND,
    )
    play(game, f"{PAIR}, 2H 2S, pass")
    singles = [move.cards for move in game.legal_moves() if len(move.cards) == 1]
    assert singles == [game.hands[1][-1:]] and game.view().move("4C 4H")
    with pytest.raises(IllegalMoveError, match=r"the next player has one card left.*last_card = highest"):
        game.play("4C")


@pytest.mark.parametrize(("holder", "payer"), [(3, 3), (2, None)])
def test_only_the_seat_just_before_the_winner_pays_for_all(holder, payer):
    hands = [RUNAWAY, "2D", "2C", ""]
    hands[holder] += " 2H 2S"
    game = unanswered(game_with(*hands, rules="standard with last_card=pays"), FIRST, SECOND, PAIR, "8H")
    assert game.scores == ((117, 0, 0, -117) if payer else (117, -39, -39, -39))


@pytest.mark.parametrize(("last_card", "scores"), [("free", (71, 7, -137, 59)), ("pays", (71, 71, 71, -213))])
def test_a_loser_can_come_out_ahead_unless_it_let_the_winner_out(last_card, scores):
    """The hands end with 0, 8, 13 and 3 cards, for penalties of 0, 16, 52 and 3."""
    hands = [RUNAWAY, "4C 5C 6C 7H 8C", "", "5S 6S 7S 8S 9H 9S 10S JS QS KH 2S 2H 4H"]
    game = Game.from_deal(game_with(*hands).deal, f"hong-kong with last_card={last_card}", leader=0)
    play(game, f"{FIRST}, 4C 5C 6C 7H 8C, pass, 5S 6S 7S 8S 9H, pass, pass, pass")
    play(game, f"9S 10S JS QS KH, {SECOND}, pass, pass, pass")
    play(game, f"{PAIR}, pass, pass, pass, 8H")  # seat 3 keeps its pair of 2s
    assert game.scores == scores


@pytest.mark.parametrize(
    ("last_plays", "loser", "penalty"),
    [
        ((SECOND, PAIR, "8H"), "3C 3H 4C 4H 6C 6H 8C 8S 10C 10H QC QH KS", 26),
        ((SECOND, PAIR, "8H"), "3C 3H 4C 4H 6C 6H 8C 8S 10C 10H QC 2H 2S", 104),
        ((SECOND, PAIR, "8H"), "3C 3H 4C 4H 6C 6H 8C 8S 10C 2D 2C 2H 2S", 26 * 16 * 2),
        ((SECOND, PAIR, "8H"), "3H 4H 5H 6H 7H 6C 8C 8S 10C 10H QC QH KS", 52),
        (("8H", PAIR, SECOND), "3C 3H 4C 4H 6C 6H 8C 8S 10C 10H QC QH KS", 52),
    ],
)
def test_taiwan_online_doubles_for_twos_and_bombs(last_plays, loser, penalty):
    game = Game.from_deal([RUNAWAY, loser], "taiwan-online with players=2", leader=0)
    assert unanswered(game, FIRST, *last_plays).scores == (penalty, -penalty)


@pytest.mark.parametrize(
    ("last", "penalty"), [("2C 3C 4D 5D 6D", 52), ("AC 2C 3C 4D 5D", 26), ("9D 9C 9H 2C 2D", 26)]
)
def test_taiwan_online_doubles_only_if_a_2_ranks_the_last_play(last, penalty):
    singles = ["7D", "7C", "8D", "8H", "10D", "JD", "QD", "KD"]
    deal = [[*singles, *last.split()], "3H 3S 4C 4H 6C 6H 8C 8S 10C 10H QC QH KS"]
    game = Game.from_deal(deal, "taiwan-online with players=2", leader=0)
    assert unanswered(game, *singles, last).scores == (penalty, -penalty)
