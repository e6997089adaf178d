"""The course of one game: the deal, what a seat may play, and what a play changes."""

import numpy as np

from big2.cards import DECK_SIZE, HAND_SIZE, RANKS, SEATS
from big2.engine.bits import DECK, count, highest, lowest
from big2.engine.combinations import add_bombs, add_combinations, add_larger_combinations, add_singles
from big2.engine.deals import share_out_last_hand
from big2.engine.dragons import NO_DRAGON, dragon_seat
from big2.engine.jit import Ints, Struct, Structs, subroutine
from big2.engine.ranking import (
    KINDS,
    MAX_PLAY_SIZE,
    NO_COMBINATION,
    SINGLE,
    beats,
    classify,
    kind_of,
    main_rank,
    make_key,
)

# All that is public about a game. The hands are kept apart, so code that gets a table cannot reach them.
TABLE_STATE = np.dtype(
    [
        ("seat", np.int64),  # who moves; the winner once the game is over
        ("top_cards", np.int64),  # the play to beat; 0 at a lead
        ("top_key", np.int64),
        ("top_seat", np.int64),
        ("passed", np.int64),  # a bit for each seat whose pass still stands
        ("turns", np.int64),
        ("spare", np.int64),  # the card that three hands of 17 leave over; 0 if there is none
        ("played", np.int64, SEATS),  # the cards that each seat has played
        ("last_cards", np.int64, SEATS),  # each seat's latest play
        ("kinds_played", np.int8, (SEATS, len(KINDS))),
        # By size of play, 13 less the lowest rank that the seat has passed on; 0 if it has not.
        ("refused", np.int8, (SEATS, MAX_PLAY_SIZE)),
        ("dealt", np.int8, SEATS),  # how many cards each seat began with
        ("over", np.bool_),
        ("players", np.int8),  # the seats from this number on are absent, and all that is theirs is zero
        ("leader", np.int8),  # the seat that was given the first lead, or NO_LEADER
        ("spare_seat", np.int8),  # the seat that was given the spare card, if there is one
    ],
    align=True,
)
# One turn, which is public too. It has no action id, since an id tells where the cards lay in the hand.
LOG_ENTRY = np.dtype(
    [
        ("cards", np.int64),  # 0 for a pass
        ("seat", np.int8),
        ("kind", np.int8),
        ("lead", np.bool_),  # there was no play to beat
    ],
    align=True,
)
NO_LEADER = -1  # the holder of the lowest card dealt opens
MAX_TURNS = SEATS * (DECK_SIZE - SEATS + 1)  # at most 49 plays, each with at most three passes

LEGAL, GAME_OVER, NOT_HELD, MUST_LEAD, NOT_A_PLAY, MUST_OPEN, TOO_WEAK, MUST_BLOCK = range(8)
_NUM_KINDS = len(KINDS)
_NUM_RANKS = len(RANKS)


@subroutine
def cards_left(table: Struct, seat: int) -> int:
    return int(table.dealt[seat]) - count(table.played[seat])


@subroutine
def seat_after(table: Struct, seat: int, steps: int) -> int:
    """The seat that is 0 to 3 steps on in turn order. Past the last opponent, it is an absent seat."""
    if steps >= table.players:
        return steps
    return seat + steps - int(table.players) if seat + steps >= table.players else seat + steps


@subroutine
def _next_unless_passed(table: Struct, passed: int) -> int:
    seat = seat_after(table, table.seat, 1)
    while passed >> seat & 1:
        seat = seat_after(table, seat, 1)
    return seat


@subroutine
def must_block(table: Struct, rules: Struct) -> bool:
    """Whether the only single that the seat to move may play is its highest card."""
    if not rules.last_card_highest:
        return False
    return cards_left(table, _next_unless_passed(table, table.passed if rules.pass_locks else 0)) == 1


@subroutine
def all_played(table: Struct) -> int:
    return int(table.played[0] | table.played[1] | table.played[2] | table.played[3])


@subroutine
def shown_cards(table: Struct) -> int:
    """What all know to be in the hand of `spare_seat`: the spare card, and the lowest of the others."""
    others = DECK ^ table.spare
    return int(table.spare | others & -others) & ~all_played(table) if table.spare else 0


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
        if not beats(key, table.top_key, rules):
            return TOO_WEAK
    elif table.turns == 0 and table.leader == NO_LEADER and not cards & hand & -hand:
        return MUST_OPEN  # the lowest card dealt is the lowest of this hand
    # As numbers, a hand is less than twice its highest card.
    return MUST_BLOCK if must_block(table, rules) and count(cards) == 1 and hand >= 2 * cards else LEGAL


@subroutine
def _single_candidates(hand: int, top_cards: int) -> int:
    """The whole hand at a lead, the higher cards after a single, and none after any other play."""
    return (hand & -max(top_cards, 1)) * (count(top_cards) <= 1)


@subroutine
def _add_larger_candidates(hand: int, top_cards: int, rules: Struct, out: Ints, n: int) -> int:
    top_size = count(top_cards)
    if not top_size:
        return add_larger_combinations(hand, rules, out, n)
    if top_size > 1:
        # A pair or a triple is beaten only by cards of its rank or above.
        useful = hand & (-1 << 4 * main_rank(top_cards)) if top_size <= 3 else hand
        n = add_combinations(useful, top_size, rules, out, n)
    return add_bombs(hand, top_size, rules, out, n) if rules.bombs else n


@subroutine
def list_candidates(hand: int, top_cards: int, rules: Struct, out: Ints) -> int:
    """Write every combination that might answer `top_cards` (0 at a lead) to `out`, and return how many."""
    n = add_singles(_single_candidates(hand, top_cards), 0, out, 0)
    return _add_larger_candidates(hand, top_cards, rules, out, n)


@subroutine
def _may_play_alone(card: int, hand: int, table: Struct, rules: Struct) -> bool:
    return judge(1 << card, make_key(SINGLE, card), hand, table, rules) == LEGAL


@subroutine
def legal_singles(hand: int, table: Struct, rules: Struct) -> int:
    """The cards that may be played alone.

    A rule only ever forbids the singles below or above some card, so `judge` is asked from each end inwards.
    """
    singles = _single_candidates(hand, table.top_cards)
    while singles and not _may_play_alone(lowest(singles), hand, table, rules):
        singles &= singles - 1
    while singles and not _may_play_alone(highest(singles), hand, table, rules):
        singles ^= 1 << highest(singles)
    return singles


@subroutine
def add_legal_larger_plays(hand: int, table: Struct, rules: Struct, out: Ints, n: int) -> int:
    """Append the legal plays of two cards or more to `out[:n]`, and return the new n."""
    for candidate in range(n, _add_larger_candidates(hand, table.top_cards, rules, out, n)):
        cards = out[n] = out[candidate]
        key = classify(cards, rules) if table.top_cards else 0  # at a lead there is no key to compare it with
        n += judge(cards, key, hand, table, rules) == LEGAL
    return n


@subroutine
def may_pass(hand: int, table: Struct, rules: Struct) -> bool:
    return judge(0, classify(0, rules), hand, table, rules) == LEGAL


@subroutine
def add_legal(hand: int, table: Struct, rules: Struct, out: Ints, n: int) -> int:
    """Append the cards of each legal move to `out[:n]`, a pass last, and return the new n."""
    n = add_singles(legal_singles(hand, table, rules), 0, out, n)
    n = add_legal_larger_plays(hand, table, rules, out, n)
    out[n] = 0
    return n + may_pass(hand, table, rules)


@subroutine
def _pass(table: Struct) -> None:
    seat, size = table.seat, count(table.top_cards)
    table.refused[seat, size - 1] = max(
        table.refused[seat, size - 1], _NUM_RANKS - main_rank(table.top_cards)
    )
    table.passed |= 1 << seat
    if count(table.passed) == table.players - 1:
        table.seat = table.top_seat
        table.top_cards = table.top_key = table.passed = 0
    else:
        table.seat = _next_unless_passed(table, table.passed)


@subroutine
def advance(cards: int, tables: Structs, logs: Structs, game: int, rules: Struct) -> None:
    """The public side of a legal move, which needs no hand."""
    table = tables[game]
    seat, key = table.seat, classify(cards, rules)
    entry = logs[game, table.turns]
    entry.cards, entry.seat, entry.kind, entry.lead = cards, seat, kind_of(key), table.top_cards == 0
    table.turns += 1
    if not cards:
        _pass(table)
        return
    table.played[seat] |= cards
    table.last_cards[seat] = cards
    table.kinds_played[seat, kind_of(key)] += 1
    table.top_cards, table.top_key, table.top_seat = cards, key, seat
    if not rules.pass_locks:
        table.passed = 0
    table.over = cards_left(table, seat) == 0
    if not table.over:
        table.seat = _next_unless_passed(table, table.passed)


@subroutine
def play(cards: int, hands: Ints, tables: Structs, logs: Structs, game: int, rules: Struct) -> None:
    """Make a move that is known to be legal."""
    hands[game, tables[game].seat] ^= cards
    advance(cards, tables, logs, game, rules)


@subroutine
def _clear(table: Struct, seat: int, leader: int, rules: Struct) -> None:
    """An empty table, at which `seat` moves first."""
    table.top_cards = table.top_key = table.top_seat = table.passed = table.turns = 0
    table.spare = table.spare_seat = 0
    table.seat, table.leader, table.players, table.over = seat, leader, rules.players, False
    for other in range(SEATS):
        table.dealt[other] = rules.hand_size * (other < rules.players)
        table.played[other] = table.last_cards[other] = 0
        for kind in range(_NUM_KINDS):
            table.kinds_played[other, kind] = 0
        for size in range(MAX_PLAY_SIZE):
            table.refused[other, size] = 0


@subroutine
def _show_spare(table: Struct, spare: int, seat: int) -> None:
    table.spare, table.spare_seat = spare, seat
    table.dealt[seat] += spare != 0


@subroutine
def rewind(table: Struct, later: Struct, first: int, rules: Struct) -> None:
    """Make `table` what `later` was before its first turn, which was that of the seat `first`."""
    _clear(table, first, later.leader, rules)
    _show_spare(table, later.spare, later.spare_seat)


@subroutine
def start(
    hands: Ints, tables: Structs, logs: Structs, game: int, rules: Struct, leader: int = NO_LEADER
) -> None:
    """Begin a game with a hand for each player, or with four hands of 13, which are made to fit the rules."""
    if rules.hand_size > HAND_SIZE:
        share_out_last_hand(hands, game, rules.hand_size)
    table, dealt, holder = tables[game], 0, 0
    for seat in range(SEATS):
        hands[game, seat] *= seat < rules.players
        dealt |= hands[game, seat]
    for seat in range(SEATS):
        if hands[game, seat] & dealt & -dealt:
            holder = seat
    _clear(table, holder if leader == NO_LEADER else leader, leader, rules)
    if rules.has_spare:
        _show_spare(table, DECK ^ dealt, holder)
        hands[game, holder] |= table.spare
    winner = dragon_seat(hands, game, table) if rules.dragon else NO_DRAGON
    if winner != NO_DRAGON:
        table.seat, table.over = winner, True
    elif rules.deal_opens and leader == NO_LEADER:
        play(hands[game, holder] & -hands[game, holder], hands, tables, logs, game, rules)
