"""What a seat knows for certain about the hidden cards, and random hands that agree with it.

Beyond its own hand and the cards played, a seat knows two things. If the lowest card dealt opened the game,
no lower card is in any hand. If `last_card = highest` forced a single, its player holds no higher card.
A pass proves nothing, since a seat may always pass.
"""

import numpy as np

from big2.cards import SEATS
from big2.engine import turns
from big2.engine.bits import DECK, count, lowest
from big2.engine.jit import Ints, Struct, Structs, kernel, subroutine
from big2.engine.rulebook import rulebook
from big2.engine.views import ViewBatch


def may_hold(views: ViewBatch) -> Ints:
    """The cards that each seat could hold now (views × 4 bitboards). The viewer's are its hand.

    The opponents' sets are nested: of any two, one contains the other.
    """
    return _may_hold(views.seats, views.hands, views.tables, views.logs, rulebook(views.rules))


def sample_hands(views: ViewBatch, random: np.random.Generator, each: int = 1) -> Ints:
    """Draw the hands now held, uniformly from those that give the view: `each` rows of 4 for every view."""
    return _sample_hands(views.tables, may_hold(views), each, random)


def has_a_deal(views: ViewBatch) -> bool:
    """Whether the opponents in the first view can all fill their hands. In a typed game they may not."""
    allowed, held = may_hold(views)[0].tolist(), views.cards_left[0].tolist()
    opponents = [seat for seat in range(views.rules.players) if seat != views.seats[0]]
    needed = 0
    for seat in sorted(opponents, key=allowed.__getitem__):
        needed += held[seat]
        if needed > allowed[seat].bit_count():
            return False
    return True


@subroutine
def _awaits_lowest_card(table: Struct) -> bool:
    """Whether the seat to move holds the lowest card dealt, and has yet to show it."""
    return bool(table.turns == 0 and table.leader == turns.NO_LEADER)


@kernel
def _may_hold(seats: Ints, hands: Ints, tables: Structs, logs: Structs, book: Structs) -> Ints:
    rules = book[0]
    allowed = np.zeros((len(hands), SEATS), np.int64)
    replay, replay_log = np.zeros(1, turns.TABLE_STATE), np.zeros((1, turns.MAX_TURNS), turns.LOG_ENTRY)
    for view in range(len(hands)):
        table, hand = tables[view], hands[view]
        unseen = DECK ^ hand ^ turns.all_played(table)
        viewer_moves = table.seat == seats[view]
        if table.leader == turns.NO_LEADER and (table.turns or viewer_moves):
            opening = logs[view, 0].cards if table.turns else hand
            unseen &= -(opening & -opening)  # its lowest card and all above
        for seat in range(table.players):
            allowed[view, seat] = unseen
            if _awaits_lowest_card(table) and seat != table.seat and not viewer_moves:
                allowed[view, seat] &= unseen - 1  # the opener holds the lowest unseen card, or nobody does
        if rules.last_card_highest and table.turns:
            turns.clear(replay[0], logs[view, 0].seat, table.leader, rules)
            for turn in range(table.turns):
                cards = logs[view, turn].cards
                if count(cards) == 1 and turns.must_block(replay[0], rules):
                    allowed[view, replay[0].seat] &= cards - 1
                turns.advance(cards, replay, replay_log, 0, rules)
        allowed[view, seats[view]] = hand
    return allowed


@subroutine
def _opener_has_lowest(hands: Ints, row: int, table: Struct) -> bool:
    dealt = hands[row, 0] | hands[row, 1] | hands[row, 2] | hands[row, 3]
    return lowest(hands[row, table.seat]) == lowest(dealt)


@kernel
def _sample_hands(tables: Structs, allowed: Ints, each: int, random: np.random.Generator) -> Ints:
    hands = np.zeros((len(tables) * each, SEATS), np.int64)
    for view in range(len(tables)):
        table = tables[view]
        # The sets are nested, so when the smallest goes first, each seat has as many ways to choose
        # whatever the seats before it took. That makes every deal equally likely.
        order = np.argsort(allowed[view])
        row = view * each
        while row < (view + 1) * each:
            taken = 0
            for seat in order:
                pool = allowed[view, seat] & ~taken
                wanted, hand = turns.cards_left(table, seat), 0
                while wanted:  # take each card with the chance that it is one of those still wanted
                    take = int(random.random() * count(pool) < wanted)
                    hand |= take * (pool & -pool)
                    pool &= pool - 1
                    wanted -= take
                hands[row, seat] = hand
                taken |= hand
            # Only before the first play can a draw fail, and then at most two times in three.
            row += not _awaits_lowest_card(table) or _opener_has_lowest(hands, row, table)
    return hands
