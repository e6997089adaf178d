"""An illegal move costs more than the worst real game, under every way of scoring."""

import itertools

import pytest

import big2
from big2.rules import CHOICES

from support.tables import game_with

WORST_HAND = "9H 10H JH QH KH AD AC AH AS 2D 2C 2H 2S"  # every 2, four of a kind and a straight flush
WINNING_HAND = "3D 3C 3H 3S 4D 4C 4H 4S 5D 5C 5H 5S 6D"


def rout(rules, last_play_size):
    """The scores when seat 1 plays singles and then one last play, while everyone else passes."""
    game = game_with(WORST_HAND, WINNING_HAND, rules=rules)
    while not game.over:
        hand = game.view().hand
        if game.seat != 1:
            game.play("pass")
        else:
            game.play(" ".join(hand) if len(hand) == last_play_size else hand[0])
    return game.scores


def fines(rules):
    """Each seat's reward when seat 1 opens with an illegal pass."""
    env = big2.parallel_env(rules=rules)
    env.reset(seed=1, options={"leader": 1})
    with pytest.warns(UserWarning, match="The game ends with a reward of"):
        return list(env.step({"player_1": big2.PASS_ACTION})[1].values())


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("scoring", CHOICES["scoring"])
def test_cheating_is_worse_than_a_rout(scoring, players):
    for settlement, last_card in itertools.product(CHOICES["settlement"], CHOICES["last_card"]):
        rules = {"scoring": scoring, "settlement": settlement, "last_card": last_card, "players": players}
        rules["base"] = "taiwan-online"  # where four of a kind with a kicker is a bomb
        rewards = fines(rules)
        assert len(rewards) == players and sum(rewards) == 0
        assert rewards[1] < min(rout(rules, 1) + rout(rules, 5))


@pytest.mark.parametrize(
    ("rules", "last_play_size", "worst", "penalty"),
    [
        ("classic", 1, -13, -15),
        ("pusoy-dos", 1, -13, -15),
        ("standard", 1, -39, -42),
        ("taiwan", 1, -416, -417),
        ("hong-kong", 1, -468, -471),
        ("taiwan-online", 5, -3328, -3330),
    ],
)
def test_the_figures_of_the_manual(rules, last_play_size, worst, penalty):
    assert (min(rout(rules, last_play_size)), fines(rules)[1]) == (worst, penalty)
