"""The themes of practice, and which positions belong to each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from big2.cards import RANKS, SEATS
from big2.engine.counts import count_cards
from big2.engine.jit import Ints
from big2.engine.views import ViewBatch
from big2.language import phrase
from big2.observations import MOVES, move_features


class Theme(NamedTuple):
    title: str
    summary: str


THEMES = {
    "combinations": Theme(
        phrase("Keeping combinations"), phrase("Find the move that keeps your hand together.")
    ),
    "twos": Theme(phrase("When to spend a 2"), phrase("Play your 2 now, or save it?")),
    "last card": Theme(phrase("Stopping a last card"), phrase("An opponent has one card left.")),
    "running out": Theme(phrase("Running out"), phrase("Play your last cards in the right order.")),
    "lead": Theme(phrase("Winning the lead"), phrase("Judge when a trick is worth a strong play.")),
    "shedding": Theme(phrase("Shedding weak cards"), phrase("Get rid of what will be hard to play later.")),
}
# On the scale of a move's `risk`, where 0 is unbeatable and 100 is the lowest single at the start.
_STRONG, _CLEARLY_RISKIER = 45, 15


def fit_theme(theme: str, views: ViewBatch, best: Ints, traps: Ints) -> NDArray[np.bool_]:
    """For each view, whether the theme is what parts its best move from its *trap*, the best wrong one.

    Both are indexes into the views' choices.
    """
    choices = views.choices()
    features, sizes = MOVES.named(move_features(views, choices)), count_cards(choices.cards)
    move, passes = features["move"], sizes == 0
    breaks, risk = move["extra_plays"].sum(axis=1), move["risk"].astype(int)
    spends_two = (move["ranks"][:, RANKS.index("2")] > 0) & (sizes < 5)
    plays_left = features["plans"]["plays"][:, 0].sum(axis=1)
    others = np.arange(SEATS) != views.seats[:, None]
    last_card = ((views.cards_left == 1) & others).any(axis=1)
    open_game = (move["sure_win"][best] == 0) & ~last_card
    in_order = ~passes[best] & ~passes[traps] & (plays_left[best] > 0) & (plays_left[best] <= 3)
    fights = (
        ~passes[best]
        & (risk[best] <= _STRONG)
        & (passes[traps] | (risk[traps] >= risk[best] + _CLEARLY_RISKIER))
    )
    sheds = (risk[best] > _STRONG) & ~passes[traps] & (risk[best] >= risk[traps] + _CLEARLY_RISKIER)
    blocks = (sizes[traps] <= 1) & ((sizes[best] > 1) | (choices.cards[best] > choices.cards[traps]))
    fits: dict[str, NDArray[np.bool_]] = {
        "combinations": open_game & (breaks[traps] > breaks[best]),
        "twos": open_game & (spends_two[best] != spends_two[traps]) & (breaks[traps] <= breaks[best]),
        "last card": last_card & (move["sure_win"][best] == 0) & blocks,
        "running out": in_order & (features["rest"]["beatable"][best].sum(axis=1) <= 1),
        "lead": open_game & fights & ~spends_two[best] & (breaks[traps] <= breaks[best]),
        "shedding": open_game & sheds & ~in_order & ~spends_two[traps] & (breaks[traps] <= breaks[best]),
    }
    return fits[theme]
