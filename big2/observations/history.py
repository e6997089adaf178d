"""The turns so far, a row for each. Every cell is a bit, so a turn is kept as one integer."""

import numpy as np

from big2.cards import DECK_SIZE, SEATS
from big2.engine.jit import Ints, Structs, kernel
from big2.engine.views import ViewBatch
from big2.observations.layout import CARD_LABELS, OPPONENTS, Field, Group, Layout

HISTORY = Layout(
    "history",
    (
        Group(
            "turn",
            (
                Field("cards", "the card was played", CARD_LABELS),
                Field("seat", "whose turn it was", ("this seat", *OPPONENTS)),
                Field("passed", "the turn was a pass"),
                Field("lead", "there was no play to beat"),
            ),
        ),
    ),
)
_SEAT, _PASSED, _LEAD = DECK_SIZE, DECK_SIZE + SEATS, DECK_SIZE + SEATS + 1


def history_bits(views: ViewBatch, length: int) -> Ints:
    """Each view's latest turns (views × length), the newest last, after zeros. Bit i is cell i of HISTORY."""
    return _history_bits(views.seats, views.tables, views.logs, length)


@kernel
def _history_bits(seats: Ints, tables: Structs, logs: Structs, length: int) -> Ints:
    bits = np.zeros((len(seats), length), np.int64)
    for view in range(len(seats)):
        turns = tables[view].turns
        for turn in range(max(0, turns - length), turns):
            entry = logs[view, turn]
            steps = (entry.seat - seats[view]) % tables[view].players
            flags = int(entry.cards == 0) << _PASSED | int(entry.lead) << _LEAD
            bits[view, length - turns + turn] = entry.cards | 1 << (_SEAT + steps) | flags
    return bits
