"""Whole games inside compiled code, where one network of ours makes all the moves."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from big2.agents.networks.kernel.forward import Space, forward, space_for
from big2.agents.networks.kernel.packing import Packed
from big2.engine import turns
from big2.engine.batch import GameBatch
from big2.engine.combinations import MAX_MOVES
from big2.engine.jit import Bytes, Floats, Ints, Structs, kernel
from big2.engine.picking import best_of
from big2.engine.views import add_choices
from big2.observations import COMPACT, EXTENDED, GENERAL, MOVES
from big2.observations.extended import encode_extension_of
from big2.observations.full import encode_summary
from big2.observations.general import encode_holders_of, rule_cells
from big2.observations.moves import encode_moves_of
from big2.observations.plans import planning_space

_GAMES_AT_ONCE = 48
_MOVES_AT_ONCE = 1024  # and those of one game more
_GAMES_PER_CALL = 1024  # Python handles Ctrl-C between calls
_COMPACT_SIZE, _EXTENDED_SIZE = COMPACT.size, EXTENDED.size


def play_packed(net: Packed, games: GameBatch, rows: Ints, seated: NDArray[np.bool_]) -> None:
    """Play the likeliest moves, until each game is over or a seat that is not `seated` has a choice."""
    room = _MOVES_AT_ONCE + MAX_MOVES
    # The other layouts of our network are the beginning of `general`, so these rows serve them all.
    blank, states = rule_cells(games.rules), np.empty((_GAMES_AT_ONCE, GENERAL.size), np.int8)
    moves, starts = np.empty((room, MOVES.size), np.int8), np.zeros(_GAMES_AT_ONCE + 1, np.int64)
    arrays: list[Any] = [
        blank,
        states.ravel(),
        GENERAL.named(states),
        moves.ravel(),
        MOVES.named(moves),
        starts,
    ]
    arrays += [*np.empty((3, room), np.int64), *np.empty((2, room), np.float32)]
    state, spaces = (games.hands, games.tables, games.logs, games.book), (space_for(net), planning_space())
    for first in range(0, len(rows), _GAMES_PER_CALL):
        _play(rows[first : first + _GAMES_PER_CALL].copy(), seated, *state, net, *spaces, *arrays)


@kernel
def _play(
    waiting: Ints, seated: NDArray[np.bool_], hands: Ints, tables: Structs, logs: Structs, book: Structs,
    net: Packed, space: Space, planning: Structs,
    blank: Bytes, state_cells: Bytes, states: Structs, move_cells: Bytes, moves: Structs, starts: Ints,
    cards: Ints, kinds: Ints, asked: Ints, scores: Floats, values: Floats,
) -> None:  # fmt: skip
    """`waiting` is a stack, so the same few games are played to their end while they are in the cache."""
    rules, left, size, move_size = book[0], len(waiting), len(blank), len(move_cells) // len(moves)
    while left:
        count = 0
        while left and count < _GAMES_AT_ONCE and starts[count] < _MOVES_AT_ONCE:
            left -= 1
            game, first = waiting[left], starts[count]
            table = tables[game]
            while True:
                end = add_choices(hands[game, table.seat], table, rules, cards, kinds, first)
                if end != first + 1:
                    break
                turns.play(cards[first], hands, tables, logs, game, rules)
            if table.over or not seated[game, table.seat]:
                continue
            seat, hand = table.seat, hands[game, table.seat]
            for cell in range(net.layers[0].inputs):
                state_cells[np.uint64(count * size + cell)] = blank[cell]
            for cell in range(first * move_size, end * move_size):
                move_cells[np.uint64(cell)] = 0
            encode_summary(seat, hand, table, states[count])
            if net.layers[0].inputs > _COMPACT_SIZE:
                encode_extension_of(seat, hand, table, logs, game, rules, states[count])
            if net.layers[0].inputs > _EXTENDED_SIZE:
                encode_holders_of(seat, table, states[count])
            encode_moves_of(seat, hand, table, rules, first, end, cards, kinds, planning[0], moves)
            asked[count], starts[count + 1] = game, end
            count += 1
        forward(state_cells, size, move_cells, starts, count, net, space, scores, values)
        for index in range(count):
            turns.play(
                cards[best_of(scores, starts[index], starts[index + 1])],
                hands,
                tables,
                logs,
                asked[index],
                rules,
            )
            waiting[left] = asked[index]
            left += 1
