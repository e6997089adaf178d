"""What came of a move in some worlds that were played to their end."""

import dataclasses
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from big2.cards import SEATS
from big2.engine.batch import GameBatch
from big2.engine.counts import count_cards
from big2.engine.jit import Ints
from big2.engine.ranking import KIND_SHIFT, SINGLE
from big2.engine.turns import LOG_ENTRY, TABLE_STATE
from big2.rules import Rules

NOBODY = -1


class Odds(NamedTuple):
    """An entry for each world."""

    unbeaten: NDArray[np.bool_]
    takes_trick: Ints  # the seat that won the trick, or the game within it
    goes_out: Ints  # the opponent that went out before the seat moved again, or NOBODY
    pays: NDArray[np.bool_]  # for everyone, because of this very move
    cards_left: Ints
    multiplied: NDArray[np.bool_]  # those cards counted more than a point each
    scores: Ints

    @property
    def wins(self) -> NDArray[np.bool_]:
        return np.equal(self.cards_left, 0)

    @classmethod
    def of(cls, games: GameBatch, turn: int) -> Self:
        """For the move at `turn`, up to which all these finished games went alike."""
        seat, rows = int(games.logs[0, turn]["seat"]), np.arange(len(games))
        logs = games.logs[:, : games.tables["turns"].max()]
        numbers = np.arange(logs.shape[1])
        made = numbers < games.tables["turns"][:, None]
        later = made & (numbers > turn)
        plays = made & (logs["cards"] != 0) & ((logs["lead"] & later).cumsum(axis=1) == 0)
        last_play = (plays * numbers).max(axis=1)  # of the trick
        moved_again = (later & (logs["seat"] == seat)).any(axis=1)
        left = count_cards(games.hands[:, seat].copy())
        return cls(
            unbeaten=last_play == turn,
            takes_trick=logs["seat"][rows, last_play].astype(np.int64),
            goes_out=np.where(moved_again | (games.seats == seat), NOBODY, games.seats),
            pays=(games.payers() == seat) & ~moved_again,
            cards_left=left,
            multiplied=penalties(games.rules, games.hands[:, seat]) > left,
            scores=games.scores()[:, seat],
        )


def penalties(rules: Rules, hands: Ints) -> Ints:
    """What each hand counts against its holder, when the winner goes out with an ordinary card.

    The engine scores games that end so, under the plainest settlement.
    """
    held, tables = np.zeros((len(hands), SEATS), np.int64), np.zeros(len(hands), TABLE_STATE)
    held[:, 1], tables["players"], tables["over"] = hands, rules.players, True
    tables["top_cards"], tables["top_key"] = 1, SINGLE << KIND_SHIFT
    plainest = dataclasses.replace(rules, settlement="winner", last_card="free")
    return -GameBatch.at(plainest, held, tables, np.zeros((1, 1), LOG_ENTRY)).scores()[:, 1]
