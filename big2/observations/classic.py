"""The 412 bits of the 2018 program, without its faults."""

from typing import Any

import numpy as np

from big2.cards import HAND_SIZE, RANKS, SEATS
from big2.engine import ranking
from big2.engine.bits import count, highest, lowest, mark_bits, of_suit, ranks_with
from big2.engine.jit import Ints, Struct, Structs, kernel, subroutine
from big2.engine.turns import all_played, cards_left
from big2.observations.layout import CARD_LABELS, COUNT_LABELS, OPPONENTS, SUIT_LABELS, Field, Group, Layout

_FIRST_QUEEN = 4 * RANKS.index("Q")
_FIRST_ACE = 4 * RANKS.index("A")

CLASSIC = Layout(
    "classic",
    (
        Group(
            "slots",
            (
                Field("rank", "the card's rank; the hand is sorted from low to high", RANKS),
                Field("suit", "the card's suit", SUIT_LABELS),
                Field("in_pair", "the hand holds at least two of this rank"),
                Field("in_triple", "the hand holds at least three of this rank"),
                Field("in_four", "the hand holds all four of this rank"),
                Field("in_straight", "the rank lies in a run of five or more held ranks"),
                Field("in_flush", "the hand holds five or more of this suit"),
            ),
            members=tuple(f"slot {number}" for number in COUNT_LABELS),
        ),
        Group(
            "opponents",
            (
                Field("cards_left", "has exactly this many cards", COUNT_LABELS),
                Field("high_cards", "has played this card", CARD_LABELS[_FIRST_ACE:]),
                Field("pair", "has played a pair"),
                Field("triple", "has played a triple"),
                Field("four_cards", "has played two pair or four of a kind"),
                Field("straight", "has played a straight or a straight flush"),
                Field("flush", "has played a flush or a straight flush"),
                Field("full_house", "has played a full house"),
            ),
            members=OPPONENTS,
        ),
        Group("gone", (Field("high_cards", "anyone has played this card", CARD_LABELS[_FIRST_QUEEN:]),)),
        Group(
            "table",
            (
                Field("rank", "the rank of the highest card to beat; of the three in a full house", RANKS),
                Field("suit", "that card's suit; none for a full house", SUIT_LABELS),
                Field("lead", "this seat has the lead"),
                Field(
                    "kind",
                    "the kind of play to beat; a straight flush is a straight and a flush",
                    ranking.KINDS[ranking.SINGLE : ranking.FULL_HOUSE + 1],
                ),
                Field("passes", "passes since that play", ("0", "1", "2")),
            ),
        ),
    ),
)

_RANK, _SUIT, _IN_PAIR, _IN_FLUSH = (
    next(span.start for span in CLASSIC.spans() if span.field.name == name)  # in the first slot
    for name in ("rank", "suit", "in_pair", "in_flush")
)


@subroutine
def _rank_traits(hand: int) -> int:
    """In each rank's nibble, the four cells from `in_pair` to `in_straight`."""
    held = ranks_with(hand, 1)
    # Five held ranks in a row leave a bit at the lowest of them, which is then spread back over all five.
    starts = held & held >> 4 & held >> 8 & held >> 12 & held >> 16
    in_run = starts | starts << 4 | starts << 8 | starts << 12 | starts << 16
    return ranks_with(hand, 2) | ranks_with(hand, 3) << 1 | ranks_with(hand, 4) << 2 | in_run << 3


@subroutine
def _flush_cards(hand: int) -> int:
    cards = 0
    for suit in range(4):
        cards |= of_suit(hand, suit) * (count(of_suit(hand, suit)) >= 5)
    return cards


@subroutine
def _lowest_slot(cards: int, traits: int, flush_cards: int) -> int:
    """The cells of the slot that holds the lowest of `cards`, as bits."""
    card = lowest(cards) & 63
    bits = 1 << _RANK + (card >> 2) | 1 << _SUIT + (card & 3)
    bits |= (traits >> (card & ~3) & 0xF) << _IN_PAIR | (flush_cards >> card & 1) << _IN_FLUSH
    return int(bits) if cards else 0


@subroutine
def _encode_opponent(table: Struct, seat: int, out: Struct) -> None:
    mark_bits(1 << cards_left(table, seat) >> 1, out.cards_left)
    mark_bits(table.played[seat] >> _FIRST_ACE, out.high_cards)
    kinds = table.kinds_played
    out.pair = kinds[seat, ranking.PAIR] > 0
    out.triple = kinds[seat, ranking.TRIPLE] > 0
    out.four_cards = kinds[seat, ranking.TWO_PAIR] + kinds[seat, ranking.FOUR] > 0
    out.straight = kinds[seat, ranking.STRAIGHT] + kinds[seat, ranking.STRAIGHT_FLUSH] > 0
    out.flush = kinds[seat, ranking.FLUSH] + kinds[seat, ranking.STRAIGHT_FLUSH] > 0
    out.full_house = kinds[seat, ranking.FULL_HOUSE] > 0


@subroutine
def _encode_table(table: Struct, seat: int, out: Struct) -> None:
    mark_bits(0, out)
    if not table.top_cards:
        out.lead = seat == table.seat
        return
    kind = ranking.kind_of(table.top_key)
    out.rank[ranking.main_rank(table.top_cards)] = 1
    if kind != ranking.FULL_HOUSE:
        out.suit[highest(table.top_cards) & 3] = 1
    if kind == ranking.STRAIGHT_FLUSH:
        out.kind[ranking.STRAIGHT - ranking.SINGLE] = out.kind[ranking.FLUSH - ranking.SINGLE] = 1
    else:
        out.kind[kind - ranking.SINGLE] = 1
    out.passes[count(table.passed)] = 1


@kernel
def encode_classic(seats: Ints, hands: Ints, tables: Structs, observations: Structs) -> None:
    # The hands are worked through a slot at a time, so that one vector instruction serves many of them.
    rests, traits, flush_cards = hands.copy(), np.empty_like(hands), np.empty_like(hands)
    for view in range(len(hands)):
        traits[view], flush_cards[view] = _rank_traits(hands[view]), _flush_cards(hands[view])
    slots = np.empty((HAND_SIZE, len(hands) + 16), np.int32)  # rows 4 KB apart would evict each other
    for place in range(HAND_SIZE):
        for view in range(len(hands)):
            slots[place, view] = _lowest_slot(rests[view], traits[view], flush_cards[view])
            rests[view] &= rests[view] - 1
    for view in range(len(hands)):
        seat, table, out = seats[view], tables[view], observations[view]
        for place in range(HAND_SIZE):
            mark_bits(slots[place, view], out.slots[place])
        for opponent in range(SEATS - 1):
            other: Any = np.uint8(seat + 1 + opponent) % np.uint8(SEATS)  # unsigned, which indexes faster
            _encode_opponent(table, other, out.opponents[opponent])
        mark_bits(all_played(table) >> _FIRST_QUEEN, out.gone.high_cards)
        _encode_table(table, seat, out.table)
