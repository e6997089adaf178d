"""Reshuffling the cards that a seat cannot see changes nothing that it, or an agent in it, is given."""

from random import Random

import pytest

import big2
from big2.rules import PRESETS

from support.tables import game_with, play, positions


def with_hidden_cards_reshuffled(game, seat, random):
    """The same moves, played from a deal in which the other seats' unplayed cards changed hands."""
    twin = big2.Game.from_deal(game.view(seat).sample_games(1, random.randrange(1000))[0].deal, game.rules)
    for _, move in game.plays[len(twin.plays) :]:
        twin.play(move)
    return twin


def all_that_is_given(view, agents):
    layouts = [name for name in big2.LAYOUTS if name != "classic" or view.rules == PRESETS["classic"]]
    return {
        "text": (str(view), view.hand, view.cards_left, view.passed, view.to_move),
        "plays": [(seat, move.cards, move.kind, move.action) for seat, move in view.plays],
        "moves": [(move.cards, move.kind, move.action) for move in view.legal_moves()],
        "arrays": [
            array.tobytes()
            for array in (view.action_mask(), view.move_features(), *map(view.observe, layouts))
        ],
        "choices": [agent.choose(view) for agent in agents if view.to_move == view.seat],
        "private fields": repr(vars(view)),
    }


@pytest.mark.parametrize(
    "preset", ["classic", "taiwan-online", "hong-kong with players=3", "pusoy-dos with players=2"]
)
def test_hidden_cards_change_nothing(preset):
    random, agents = Random(preset), [big2.load_agent(name) for name in ("greedy", "heuristic", "champion")]
    reshuffles = 0
    for game, _ in positions(random, big2.load_rules(preset)):
        for seat in {game.seat, random.randrange(game.rules.players)}:
            twin = with_hidden_cards_reshuffled(game, seat, random)
            reshuffles += twin.hands != game.hands
            assert all_that_is_given(twin.view(seat), agents) == all_that_is_given(game.view(seat), agents)
    assert reshuffles > 20


def test_an_action_id_would_tell_how_many_lower_cards_a_hand_has_so_only_its_player_sees_it():
    game = play(game_with("3D", "3C 3H 3S 4D"), "4D, pass")
    assert [move.action for _, move in game.plays] == [0, 3, big2.PASS_ACTION]
    assert [move.action for _, move in game.view(1).plays] == [-1, 3, big2.PASS_ACTION]
    assert game.view(3).to_beat.move.action == -1
