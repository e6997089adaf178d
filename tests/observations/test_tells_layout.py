"""The belief model's input, against a plain encoder. Stored belief files depend on every cell of it."""

from random import Random

import numpy as np

from big2.agents.search.tells import TELLS, encode_tells
from big2.game import batch_of_views

from support import plain_encoders
from support.plain_rules import PlainGame
from support.tables import game_with, play, positions, random_rules


def late_pass_on_a_triple():
    """Too rare in random play."""
    game = game_with("3D 4C 5D 6C 7D 8D 8C 8H 9D 9C 9H", rules="standard")
    plain = PlainGame(game.deal, game.rules)
    play(game, "3D 4C 5D 6C 7D, pass, pass, pass, 8D 8C 8H, pass, pass, pass, 9D 9C 9H, pass, pass, pass")
    for made in game.plays:
        plain.play(made.move.cards)
    return [(game, plain)]


def test_every_cell_under_random_rules():
    random, seen = Random(1), np.zeros(TELLS.size, np.int8)
    for points in [late_pass_on_a_triple(), *(positions(random, random_rules(random)) for _ in range(24))]:
        for game, plain in points:
            seat = random.choice(plain.seats)
            (cells,) = encode_tells(batch_of_views(game.view(seat)))
            assert cells.tolist() == list(map(plain_encoders.flatten, plain_encoders.tells(plain, seat)))
            seen = np.maximum(seen, cells.max(axis=0))
    assert (seen <= TELLS.high).all()
    assert all(seen[span.start : span.stop].any() for span in TELLS.spans()), "a field was never tried"
