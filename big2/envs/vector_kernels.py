"""The compiled step of `VectorEnv`.

The legal actions of all games lie end to end in one list, each as its *cell*: its index in the flat mask,
which is `game * NUM_ACTIONS + action`. Game i has the cells from `starts[i]` to `starts[i + 1]`.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from big2.engine import scoring, turns
from big2.engine.actions import ACTION_OF_SLOTS, NO_ACTION, NUM_ACTIONS, PASS_ACTION, SLOTS_OF_ACTION
from big2.engine.bits import cards_in, count, slots_of
from big2.engine.combinations import MAX_MOVES
from big2.engine.deals import deal
from big2.engine.jit import Floats, Ints, Struct, Structs, flat_kernel, kernel, subroutine

Cells: TypeAlias = NDArray[np.uint32]
_SINGLES_WRITTEN = 16  # at least a whole hand, and the size of one vector register


@kernel
def all_legal(actions: Ints, cells: Cells, starts: Ints) -> bool:
    """Whether each game's action is in its list. One loop over all lists has no branch to mispredict."""
    found, width = 0, np.uint32(NUM_ACTIONS)
    for cell in cells[: starts[-1]]:
        found += actions[cell // width] == np.int64(cell % width)
    return found == len(actions)


@subroutine
def _list_cells(
    hand: int, table: Struct, rules: Struct, row: int, scratch: Ints, cells: Cells, end: int
) -> int:
    """Append what `turns.add_legal` lists, in its order, as cells from `row` on. Returns the new end."""
    # A single's action id is its slot. Writing too many and counting only the legal ones needs no branch.
    singles = turns.legal_singles(hand, table, rules)
    first = row + count(hand & (singles & -singles) - 1)
    for place in range(_SINGLES_WRITTEN):
        cells[np.uint64(end + place)] = first + place
    end += count(singles)
    for play in range(turns.add_legal_larger_plays(hand, table, rules, scratch, 0)):
        cells[end] = row + ACTION_OF_SLOTS[slots_of(scratch[play], hand)]
        end += 1
    cells[end] = row + PASS_ACTION
    return end + turns.may_pass(hand, table, rules)


@flat_kernel
def advance(
    actions: Ints,
    skip_forced: bool,
    seed: int,
    dealt: int,
    hands: Ints,
    tables: Structs,
    logs: Structs,
    book: Structs,
    cells: Cells,
    starts: Ints,
    seats: Ints,
    own_hands: Ints,
    rewards: Floats,
    done: NDArray[np.bool_],
) -> int:
    """Make each game's action, which is legal or NO_ACTION; score and redeal it if it ends; list its next.

    The arguments from `cells` on are outputs. Returns the number of deals that `seed` has given so far.
    """
    rules, scratch, end = book[0], np.empty(MAX_MOVES, np.int64), 0
    rewards.fill(0)
    done.fill(False)
    for game in range(len(hands)):
        table, action, row, start = tables[game], actions[game], game * NUM_ACTIONS, end
        while True:
            if action == PASS_ACTION:
                turns.play(0, hands, tables, logs, game, rules)
            elif action != NO_ACTION:
                cards = cards_in(SLOTS_OF_ACTION[action], hands[game, table.seat])
                turns.play(cards, hands, tables, logs, game, rules)
            while table.over:
                if table.turns:  # a dragon has no decision to reward, so it is only dealt again
                    done[game] = True
                    scoring.settle(hands, tables, logs, game, rules, scratch, rewards)
                deal(seed, dealt, hands, game)
                turns.start(hands, tables, logs, game, rules)
                dealt += 1
            hand = hands[game, table.seat]
            end = _list_cells(hand, table, rules, row, scratch, cells, start)
            if not skip_forced or end - start > 1:
                break
            action = cells[start] - row
        seats[game], own_hands[game], starts[game + 1] = table.seat, hand, end
    return dealt


@kernel
def mark(masks: NDArray[np.bool_], cells: Cells, starts: Ints) -> None:
    flat = masks.reshape(-1)
    for cell in cells[: starts[-1]]:
        flat[cell] = True


@kernel
def pick_actions(cells: Cells, starts: Ints, draws: NDArray[np.float64]) -> Ints:
    picked = np.empty(len(draws), np.int64)
    for game in range(len(draws)):
        place = starts[game] + int(draws[game] * (starts[game + 1] - starts[game]))
        picked[game] = cells[place] - game * NUM_ACTIONS
    return picked
