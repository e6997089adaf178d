"""What a seat knows for certain about the hidden cards, and random hands that agree with it.

Beyond its own hand and the cards played, a seat knows these things. If the lowest card dealt opened the game,
no lower card is in any hand. If `last_card = highest` forced a single, its player holds no higher card.
The seat that took the spare card has the lowest other card too. If a game began, no hand was a dragon.
A pass proves nothing, since a seat may always pass.
"""

import numpy as np

from big2.cards import RANKS, SEATS
from big2.engine import turns
from big2.engine.bits import DECK, count, lowest, of_rank
from big2.engine.dragons import NO_DRAGON, dragon_seat, is_dragon, won_by_dragon
from big2.engine.jit import Ints, Struct, Structs, kernel, subroutine
from big2.engine.rulebook import rulebook
from big2.engine.views import ViewBatch

_NUM_RANKS = len(RANKS)
_MOST_TRIES = 2_000  # then no deal is taken to fit; in a real game, one in about 40 does at the worst


def may_hold(views: ViewBatch) -> Ints:
    """The cards that each seat could hold now (views × 4 bitboards). The viewer's are its hand.

    The opponents' sets are nested, but for the shown cards: of any two, one contains the other.
    """
    return _may_hold(views.seats, views.hands, views.tables, views.logs, rulebook(views.rules))


def sample_hands(views: ViewBatch, random: np.random.Generator, each: int = 1) -> Ints:
    """Draw the hands now held, uniformly from those that give the view: `each` rows of 4 for every view."""
    return _sample_hands(views.tables, may_hold(views), views.seats, rulebook(views.rules), each, random)


def has_a_deal(views: ViewBatch) -> bool:
    """Whether the opponents in the first view can all fill their hands. In a typed game they may not."""
    allowed, held = may_hold(views)[0].tolist(), views.cards_left[0].tolist()
    opponents = [seat for seat in range(views.rules.players) if seat != views.seats[0]]
    table, needed = views.tables.view(np.recarray)[0], 0
    if table.spare_seat in opponents and (shown := turns.shown_cards(table)):
        held[table.spare_seat] -= shown.bit_count()
        if shown & ~allowed[table.spare_seat] or held[table.spare_seat] < 0:
            return False
        allowed[table.spare_seat] ^= shown
    for seat in sorted(opponents, key=allowed.__getitem__):
        needed += held[seat]
        if needed > allowed[seat].bit_count():
            return False
    if views.rules.dragon and table.turns:
        return not is_dragon(sample_hands(views, np.random.default_rng(0))[0] | table.played).any()
    return True


@subroutine
def _awaits_lowest_card(table: Struct) -> bool:
    """Whether the seat to move holds the lowest card dealt, and has yet to show it."""
    return bool(table.turns == 0 and table.leader == turns.NO_LEADER and not table.over)


@kernel
def _may_hold(seats: Ints, hands: Ints, tables: Structs, logs: Structs, book: Structs) -> Ints:
    rules = book[0]
    allowed = np.zeros((len(hands), SEATS), np.int64)
    replay, replay_log = np.zeros(1, turns.TABLE_STATE), np.zeros((1, turns.MAX_TURNS), turns.LOG_ENTRY)
    for view in range(len(hands)):
        table, hand = tables[view], hands[view]
        unseen = DECK ^ hand ^ turns.all_played(table)
        viewer_moves = table.seat == seats[view] and not table.over
        if table.leader == turns.NO_LEADER and (table.turns or viewer_moves):
            opening = logs[view, 0].cards if table.turns else hand
            unseen &= -(opening & -opening)  # its lowest card and all above
        for seat in range(table.players):
            allowed[view, seat] = unseen if seat == table.spare_seat else unseen & ~turns.shown_cards(table)
            if _awaits_lowest_card(table) and seat != table.seat and not viewer_moves:
                allowed[view, seat] &= ~(unseen & -unseen)  # the opener holds it, or nobody does
        if rules.last_card_highest and table.turns:
            turns.rewind(replay[0], table, logs[view, 0].seat, rules)
            for turn in range(table.turns):
                cards = logs[view, turn].cards
                if count(cards) == 1 and turns.must_block(replay[0], rules):
                    allowed[view, replay[0].seat] &= cards - 1
                turns.advance(cards, replay, replay_log, 0, rules)
        allowed[view, seats[view]] = hand
    return allowed


@subroutine
def _begins_alike(hands: Ints, row: int, table: Struct, rules: Struct) -> bool:
    """Whether these hands give the game's start: its opener, and its dragon or the lack of one."""
    if rules.dragon and dragon_seat(hands, row, table) != (table.seat if won_by_dragon(table) else NO_DRAGON):
        return False
    dealt = hands[row, 0] | hands[row, 1] | hands[row, 2] | hands[row, 3]
    return not _awaits_lowest_card(table) or lowest(hands[row, table.seat]) == lowest(dealt)


@subroutine
def _draw(pool: int, wanted: int, random: np.random.Generator) -> int:
    cards = 0
    while wanted:  # take each card with the chance that it is one of those still wanted
        take = int(random.random() * count(pool) < wanted)
        cards |= take * (pool & -pool)
        pool &= pool - 1
        wanted -= take
    return cards


@kernel
def _sample_hands(
    tables: Structs, allowed: Ints, seats: Ints, book: Structs, each: int, random: np.random.Generator
) -> Ints:
    hands = np.zeros((len(tables) * each, SEATS), np.int64)
    for view in range(len(tables)):
        table = tables[view]
        # The sets are nested, so when the smallest goes first, each seat has as many ways to choose
        # whatever the seats before it took. That makes every deal equally likely.
        order = np.argsort(allowed[view] & ~turns.shown_cards(table))
        for row in range(view * each, (view + 1) * each):
            for _ in range(_MOST_TRIES):
                holder = given = 0  # one seat's cards that come first
                if table.spare:
                    holder, given = table.spare_seat, turns.shown_cards(table)
                elif won_by_dragon(table) and table.seat != seats[view]:
                    holder = table.seat
                    for rank in range(_NUM_RANKS):
                        given |= _draw(of_rank(allowed[view, holder], rank), 1, random)
                taken = given
                for seat in order:
                    own = given * (seat == holder)
                    wanted = turns.cards_left(table, seat) - count(own)
                    hands[row, seat] = own | _draw(allowed[view, seat] & ~taken, wanted, random)
                    taken |= hands[row, seat]
                if _begins_alike(hands, row, table, book[0]):
                    break
    return hands
