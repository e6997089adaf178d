"""The spaces of the environments, and the global state that a centralised critic reads."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from big2.cards import DECK_SIZE, SEATS
from big2.engine.actions import NUM_ACTIONS
from big2.engine.batch import GameBatch
from big2.engine.jit import Floats, Ints
from big2.observations import MOVES
from big2.observations.layout import CARD_LABELS, Field, Group, Layout

STATE = Layout(
    "state",
    (
        Group(
            "seats",
            (
                Field("hand", "holds the card", CARD_LABELS),
                Field("played", "has played the card", CARD_LABELS),
                Field("to_move", "is the seat to move"),
                Field("passed", "has passed, and the pass still stands"),
                Field("on_top", "made the play to beat"),
            ),
            members=tuple(f"seat {seat}" for seat in range(SEATS)),
        ),
        Group("trick", (Field("cards", "the card is in the play to beat", CARD_LABELS),)),
    ),
)


def space_of(layout: Layout) -> spaces.Space[Any]:
    """In float32, since some libraries fail on the engine's int8."""
    return spaces.Box(0, layout.high.astype(np.float32), dtype=np.float32)


def masked_space(layout: Layout, max_moves: int | None) -> spaces.Dict:
    """An observation with its action mask, and with the list of moves if there is one."""
    parts = {"observation": space_of(layout)}
    if max_moves is not None:
        high = np.tile(MOVES.high.astype(np.float32), (max_moves, 1))
        parts["moves"] = spaces.Box(0, high, dtype=np.float32)
    return spaces.Dict({**parts, "action_mask": spaces.Box(0, 1, (max_moves or NUM_ACTIONS,), np.int8)})


def solo_space(layout: Layout, max_moves: int | None) -> spaces.Space[Any]:
    return space_of(layout) if max_moves is None else masked_space(layout, max_moves)


def encode_states(games: GameBatch) -> Floats:
    """A row of the STATE layout for each game."""
    states = np.zeros((len(games), STATE.size), np.int8)
    named, tables, seats = STATE.named(states), games.tables, np.arange(SEATS)
    named["seats"]["hand"] = _bits(games.hands, DECK_SIZE)
    named["seats"]["played"] = _bits(tables["played"], DECK_SIZE)
    named["seats"]["to_move"] = (games.seats[:, None] == seats) & ~games.over[:, None]
    named["seats"]["passed"] = _bits(tables["passed"], SEATS)
    named["seats"]["on_top"] = (tables["top_seat"][:, None] == seats) & (tables["top_cards"][:, None] != 0)
    named["trick"]["cards"] = _bits(tables["top_cards"], DECK_SIZE)
    return states.astype(np.float32)


def _bits(numbers: Ints, count: int) -> NDArray[np.uint8]:
    """The low bits of each number, along a new last dimension."""
    octets = np.ascontiguousarray(numbers, "<i8")[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=count, bitorder="little")
