"""The course of one game: the deal, what a seat may play, what a play changes, and the scores."""

import numpy as np

from big2.cards import DECK_SIZE, HAND_SIZE, RANKS, SEATS
from big2.engine.actions import ACTION_OF_SLOTS
from big2.engine.bits import count, of_rank, slots_of
from big2.engine.combinations import add_bombs, add_combinations
from big2.engine.jit import Ints, Struct, Structs, subroutine
from big2.engine.ranking import KINDS, MAX_PLAY_SIZE, NO_COMBINATION, beats, classify, kind_of, main_rank

# All that is public about a game. The hands are kept apart, so code that gets a table cannot reach them.
TABLE_STATE = np.dtype(
    [
        ("seat", np.int64),  # who moves; the winner once the game is over
        ("top_cards", np.int64),  # the play to beat; 0 at a lead
        ("top_key", np.int64),
        ("top_seat", np.int64),
        ("passed", np.int64),  # a bit for each seat whose pass still stands
        ("turns", np.int64),
        ("played", np.int64, SEATS),  # the cards that each seat has played
        ("last_cards", np.int64, SEATS),  # each seat's latest play
        ("kinds_played", np.int8, (SEATS, len(KINDS))),
        # By size of play, 13 less the lowest rank that the seat has passed on; 0 if it has not.
        ("refused", np.int8, (SEATS, MAX_PLAY_SIZE)),
        ("over", np.bool_),
    ],
    align=True,
)
LOG_ENTRY = np.dtype(
    [("cards", np.int64), ("action", np.int16), ("seat", np.int8), ("kind", np.int8)], align=True
)
MAX_TURNS = SEATS * (DECK_SIZE - SEATS + 1)  # at most 49 plays, each with at most three passes

LEGAL, GAME_OVER, NOT_HELD, MUST_LEAD, NOT_A_PLAY, MUST_OPEN, TOO_WEAK = range(7)
_LOWEST_CARD = 1
_NUM_KINDS = len(KINDS)
_NUM_RANKS = len(RANKS)


@subroutine
def cards_left(table: Struct, seat: int) -> int:
    return HAND_SIZE - count(table.played[seat])


@subroutine
def all_played(table: Struct) -> int:
    return int(table.played[0] | table.played[1] | table.played[2] | table.played[3])


@subroutine
def judge(cards: int, key: int, hand: int, table: Struct, rules: Struct) -> int:
    """LEGAL, or the rule that the seat to move breaks by playing `cards`."""
    if table.over:
        return GAME_OVER
    if cards & ~hand:
        return NOT_HELD
    if not cards:
        return LEGAL if table.top_cards else MUST_LEAD
    if key == NO_COMBINATION:
        return NOT_A_PLAY
    if table.top_cards:
        return LEGAL if beats(key, table.top_key, rules) else TOO_WEAK
    return MUST_OPEN if table.turns == 0 and not cards & _LOWEST_CARD else LEGAL


@subroutine
def list_legal(hand: int, table: Struct, rules: Struct, out: Ints) -> int:
    """Write the cards of each legal move to `out`, a pass last, and return how many there are."""
    if table.over:
        return 0
    top_size = count(table.top_cards)
    if top_size == 1 and not rules.bombs:  # the commonest turn: any higher card, or a pass
        n = add_combinations(hand & -table.top_cards, 1, rules, out, 0)
        out[n] = 0
        return n + 1
    n = 0
    # A single, pair or triple is beaten only by cards of its rank or above.
    useful = hand & (-1 << 4 * main_rank(table.top_cards)) if 0 < top_size <= 3 else hand
    for size in range(top_size or 1, (top_size or MAX_PLAY_SIZE) + 1):
        n = add_combinations(useful, size, rules, out, n)
    if top_size and rules.bombs:
        n = add_bombs(hand, top_size, rules, out, n)
    out[n] = 0
    legal = 0
    for candidate in range(n + 1):
        cards = out[legal] = out[candidate]
        legal += judge(cards, classify(cards, rules), hand, table, rules) == LEGAL
    return legal


@subroutine
def _pass(table: Struct) -> None:
    seat, size = table.seat, count(table.top_cards)
    table.refused[seat, size - 1] = max(
        table.refused[seat, size - 1], _NUM_RANKS - main_rank(table.top_cards)
    )
    table.passed |= 1 << seat
    if count(table.passed) == SEATS - 1:
        table.seat = table.top_seat
        table.top_cards = table.top_key = table.passed = 0
    else:
        _move_on(table)


@subroutine
def _move_on(table: Struct) -> None:
    table.seat = (table.seat + 1) % SEATS
    while table.passed >> table.seat & 1:
        table.seat = (table.seat + 1) % SEATS


@subroutine
def play(cards: int, hands: Ints, tables: Structs, logs: Structs, game: int, rules: Struct) -> None:
    """Make a move that is known to be legal."""
    table = tables[game]
    seat, key = table.seat, classify(cards, rules)
    entry = logs[game, table.turns]
    entry.cards, entry.seat, entry.kind = cards, seat, kind_of(key)
    entry.action = ACTION_OF_SLOTS[slots_of(cards, hands[game, seat])]
    table.turns += 1
    if not cards:
        _pass(table)
        return
    hands[game, seat] ^= cards
    table.played[seat] |= cards
    table.last_cards[seat] = cards
    table.kinds_played[seat, kind_of(key)] += 1
    table.top_cards, table.top_key, table.top_seat = cards, key, seat
    if not rules.pass_locks:
        table.passed = 0
    table.over = hands[game, seat] == 0
    if not table.over:
        _move_on(table)


@subroutine
def start(hands: Ints, tables: Structs, logs: Structs, game: int, rules: Struct) -> None:
    """Clear the table for the hands just dealt."""
    table = tables[game]
    table.top_cards = table.top_key = table.top_seat = table.passed = table.turns = 0
    table.over = False
    for seat in range(SEATS):
        table.played[seat] = table.last_cards[seat] = 0
        for kind in range(_NUM_KINDS):
            table.kinds_played[seat, kind] = 0
        for size in range(MAX_PLAY_SIZE):
            table.refused[seat, size] = 0
        if hands[game, seat] & _LOWEST_CARD:
            table.seat = seat
    if rules.deal_opens:
        play(hands[game, table.seat] & _LOWEST_CARD, hands, tables, logs, game, rules)


@subroutine
def settle(hands: Ints, game: int, winner: int, rules: Struct, scores: Structs) -> None:
    """Write the four scores of a finished game to `scores[game]`."""
    won = 0
    for seat in range(SEATS):
        penalty = rules.penalty[count(hands[game, seat])]
        if rules.twos_double:
            penalty <<= count(of_rank(hands[game, seat], _NUM_RANKS - 1))
        scores[game, seat] = -penalty
        won += penalty
    scores[game, winner] = won
