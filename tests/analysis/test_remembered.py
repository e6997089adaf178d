"""Advice on a position that is set up from memory."""

import pickle
from random import Random

import numpy as np
import pytest

import big2
from big2.analysis.remembered import ForgetfulDealer, remembered_view
from big2.cards import to_bits
from big2.engine.counts import count_cards
from big2.game import batch_of_views

from support.tables import any_rules, positions


def remember(view, gone):
    seats = [(view.seat + steps) % view.rules.players for steps in range(view.rules.players)]
    top = view.to_beat
    return remembered_view(
        view.rules,
        " ".join(view.hand),
        [view.cards_left[seat] for seat in seats[1:]],
        gone=" ".join(gone),
        to_beat=str(top.move) if top else "",
        played_by=None if top is None else seats.index(top.seat),
        passed=[place for place, seat in enumerate(seats) if view.passed[seat]],
    )


def test_any_real_position_can_be_set_up_and_gets_whole_worlds():
    random = Random(0)
    for _ in range(12):
        for game, _ in positions(random, any_rules(random)):
            view, played = game.view(), [card for play in game.plays for card in play.move.cards]
            if game.over or not played:
                continue
            gone = random.sample(played, random.randint(0, len(played)))
            again = remember(view, gone)
            assert again.legal_moves() == view.legal_moves()
            assert again.cards_left == view.cards_left[view.seat :] + view.cards_left[: view.seat]
            dealer = ForgetfulDealer(big2.load_beliefs(), batch_of_views(again), 0)
            worlds = dealer.games(np.zeros(2, np.int64), dealer.deal(0, 2))
            assert (count_cards(worlds.hands) == worlds.views(np.arange(2)).cards_left).all()
            assert not (worlds.hands & to_bits(gone, view.rules.suits)).any()
            everywhere = np.bitwise_or.reduce(worlds.hands | worlds.tables["played"], axis=1)
            assert (count_cards(everywhere) == len(played) + sum(view.cards_left)).all()


def test_only_the_cards_known_to_be_gone_make_a_win_sure():
    def best(gone):
        view = remembered_view("classic", "4D 2H", [5, 5, 5], gone=gone, to_beat="AS")
        return big2.analyse(pickle.loads(pickle.dumps(view)), worlds=64)[0]

    assert (best("2S").points, best("2S").ci95) == (15, 0) and "wins by force" in best("2S").reason
    assert 3 < best("").points < 14 and "only 2S is above 2H" in best("").reason


def test_the_first_play_of_a_game_has_the_lowest_card():
    view = remembered_view("standard", "3D 3C 4H 5S 6D 8C 8H 9S 10C JH QD KC 2D", [13, 13, 13])
    assert view.legal_moves() and all("3D" in move.cards for move in view.legal_moves())


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"others": [5, 5]}, "cards of 3 opponents"),
        ({"others": [5, 0, 5]}, "from 1 to 13"),
        ({"others": [5, 14, 5]}, "from 1 to 13"),
        ({"hand": ""}, "from 1 to 13"),
        ({"hand": "4D 4X"}, "not a card"),
        ({"gone": "9S 4D"}, "4D cannot be both"),
        ({"to_beat": "5D 6D"}, "not a combination"),
        ({"to_beat": "5D", "played_by": 0}, "from an opponent"),
        ({"played_by": 7}, "from an opponent"),
        ({"to_beat": "5D 5H", "others": [5, 5, 12]}, "so many cards left"),
        ({"others": [13] * 3, "gone": "3D 3C 3H 3S 5D 5C 5H 5S 6D 6C 6H 6S"}, "only 11 have been played"),
    ],
)
def test_an_impossible_position_is_explained(changes, problem):
    with pytest.raises(big2.Big2Error, match=problem):
        remembered_view("classic", **{"hand": "4D 2H", "others": [5, 5, 5], **changes})
