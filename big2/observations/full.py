"""The `compact` observation, which our network reads, and `full`, which adds hand slots and every card."""

from big2.cards import RANKS, SEATS
from big2.engine.bits import DECK, count, count_ranks, lowest, mark_bits, of_suit
from big2.engine.jit import Bytes, Ints, Struct, Structs, kernel, subroutine
from big2.engine.ranking import KINDS, MAX_PLAY_SIZE, SINGLE, kind_of, main_rank
from big2.engine.turns import all_played, cards_left, seat_after
from big2.observations.layout import CARD_LABELS, COUNT_LABELS, OPPONENTS, SUIT_LABELS, Field, Group, Layout

_NUM_RANKS = len(RANKS)

COMPACT = Layout(
    "compact",
    (
        Group(
            "hand",
            (
                Field("cards", "this seat holds the card", CARD_LABELS),
                Field("ranks", "cards held of this rank", RANKS, high=4),
                Field("cards_left", "this seat has at least this many cards", COUNT_LABELS),
            ),
        ),
        Group(
            "unseen",
            (
                Field("cards", "an opponent holds the card, or it was not dealt", CARD_LABELS),
                Field("ranks", "unseen cards of this rank", RANKS, high=4),
            ),
        ),
        Group(
            "opponents",
            (
                Field("cards_left", "has at least this many cards", COUNT_LABELS),
                Field("ranks", "cards played of this rank", RANKS, high=4),
                Field("suits", "cards played of this suit, counted up to 6", SUIT_LABELS, high=6),
                Field("kinds", "plays made of this kind, counted up to 3", KINDS[SINGLE:], high=3),
                Field(
                    "refused",
                    "lowest rank passed on, by cards in the play: 13 for a 3, 1 for a 2, 0 for none",
                    COUNT_LABELS[:MAX_PLAY_SIZE],
                    high=_NUM_RANKS,
                ),
                Field("last_rank", "rank of the latest play: 1 for a 3, 13 for a 2", high=_NUM_RANKS),
                Field("last_size", "cards in the latest play", high=MAX_PLAY_SIZE),
                Field("passed", "has passed, and the pass still stands"),
                Field("on_top", "made the play to beat"),
            ),
            members=OPPONENTS,
        ),
        Group(
            "table",
            (
                Field("lead", "there is no play to beat"),
                Field("kind", "the kind of play to beat", KINDS[SINGLE:]),
                Field(
                    "rank",
                    "its rank (of its three or four, or else its highest card) is at least this",
                    RANKS,
                ),
            ),
        ),
    ),
)

FULL = Layout(
    "full",
    (
        Group(
            "slots",
            (
                Field("rank", "the card's rank; the hand is sorted from low to high", RANKS),
                Field("suit", "the card's suit", SUIT_LABELS),
            ),
            members=tuple(f"slot {number}" for number in COUNT_LABELS),
        ),
        *COMPACT.groups,
        Group(
            "seats",
            (
                Field("played", "has played the card", CARD_LABELS),
                Field("to_move", "is the seat to move"),
            ),
            members=("this seat", *OPPONENTS),
        ),
        Group(
            "trick",
            (
                Field("cards", "the card is in the play to beat", CARD_LABELS),
                Field("passed", "this seat has passed, and the pass still stands"),
            ),
        ),
    ),
)


@subroutine
def mark_at_least(number: int, out: Bytes) -> None:
    mark_bits((1 << min(max(number, 0), len(out))) - 1, out)


@subroutine
def _encode_opponent(table: Struct, seat: int, out: Struct) -> None:
    mark_at_least(cards_left(table, seat), out.cards_left)
    count_ranks(table.played[seat], out.ranks)
    for suit in range(4):
        out.suits[suit] = min(count(of_suit(table.played[seat], suit)), 6)
    for kind in range(len(out.kinds)):
        out.kinds[kind] = min(table.kinds_played[seat, SINGLE + kind], 3)
    for size in range(MAX_PLAY_SIZE):
        out.refused[size] = table.refused[seat, size]
    if table.last_cards[seat]:
        out.last_rank = main_rank(table.last_cards[seat]) + 1
        out.last_size = count(table.last_cards[seat])
    out.passed = table.passed >> seat & 1
    out.on_top = table.top_cards != 0 and table.top_seat == seat


@subroutine
def encode_summary(seat: int, hand: int, table: Struct, out: Struct) -> None:
    unseen = DECK ^ hand ^ all_played(table)
    mark_bits(hand, out.hand.cards)
    count_ranks(hand, out.hand.ranks)
    mark_at_least(count(hand), out.hand.cards_left)
    mark_bits(unseen, out.unseen.cards)
    count_ranks(unseen, out.unseen.ranks)
    for opponent in range(SEATS - 1):
        _encode_opponent(table, seat_after(table, seat, opponent + 1), out.opponents[opponent])
    out.table.lead = table.top_cards == 0
    if table.top_cards:
        out.table.kind[kind_of(table.top_key) - SINGLE] = 1
        mark_at_least(main_rank(table.top_cards) + 1, out.table.rank)


@kernel
def encode_compact(seats: Ints, hands: Ints, tables: Structs, observations: Structs) -> None:
    for view in range(len(hands)):
        encode_summary(seats[view], hands[view], tables[view], observations[view])


@kernel
def encode_full(seats: Ints, hands: Ints, tables: Structs, observations: Structs) -> None:
    for view in range(len(hands)):
        seat, rest, table, out = seats[view], hands[view], tables[view], observations[view]
        encode_summary(seat, rest, table, out)
        for place in range(count(rest)):
            out.slots[place].rank[lowest(rest) >> 2] = out.slots[place].suit[lowest(rest) & 3] = 1
            rest &= rest - 1
        for offset in range(SEATS):
            other = seat_after(table, seat, offset)
            mark_bits(table.played[other], out.seats[offset].played)
            out.seats[offset].to_move = other == table.seat and not table.over
        mark_bits(table.top_cards, out.trick.cards)
        out.trick.passed = table.passed >> seat & 1
