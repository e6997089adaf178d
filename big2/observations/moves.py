"""The features of a legal move: what it is, how safe it is, and what it leaves."""

from big2.cards import HAND_SIZE, RANKS, SEATS
from big2.engine.bits import count, count_ranks, of_suit, slots_of
from big2.engine.jit import Ints, Struct, Structs, kernel, subroutine
from big2.engine.ranking import KINDS, MAX_PLAY_SIZE
from big2.engine.turns import cards_left, seat_after
from big2.observations import plans
from big2.observations.full import mark_at_least
from big2.observations.layout import COUNT_LABELS, OPPONENTS, SUIT_LABELS, Field, Group, Layout
from big2.observations.threats import MAX_RISK

_SIZES = COUNT_LABELS[:MAX_PLAY_SIZE]

MOVES = Layout(
    "moves",
    (
        Group(
            "move",
            (
                Field("kind", "the kind of move", KINDS),
                Field("ranks", "cards played of this rank", RANKS, high=4),
                Field("risk", "replies expected from the unseen cards, on a log scale", high=MAX_RISK),
                Field("unbeatable", "no unseen cards can beat it"),
                Field("sure_win", "it goes out, or starts a win that the unseen cards cannot stop"),
                Field("could_finish", "this opponent has exactly as many cards as the play", OPPONENTS),
                Field(
                    "extra_plays", "it breaks up the shortest plan, adding at least so many plays", _SIZES[:3]
                ),
            ),
        ),
        Group(
            "rest",
            (
                Field("ranks", "cards of this rank left in the hand", RANKS, high=4),
                Field("suits", "cards of this suit left, counted up to 6", SUIT_LABELS, high=6),
                Field("cards_left", "cards left, counted up to 13", high=HAND_SIZE),
                Field("beatable", "any plan has at least so many plays that can be beaten", _SIZES[:3]),
            ),
        ),
        Group(
            "plans",
            (
                Field(
                    "plays", "the plan for the rest of the hand has at least so many plays", COUNT_LABELS[:7]
                ),
                Field("sizes", "its plays of so many cards, counted up to 4", _SIZES, high=4),
                Field("riskiest", "the risk of its riskiest plays, in order", _SIZES[:4], high=MAX_RISK),
                Field(
                    "control", "100 less the risk of its safest play of so many cards", _SIZES, high=MAX_RISK
                ),
                Field("total_risk", "the sum of its risks, divided by 5", high=MAX_RISK),
            ),
            members=("shortest plan", "strongest plan"),
        ),
    ),
)


@subroutine
def _encode_plan(slots: int, aim: int, planner: Struct, out: Struct) -> int:
    """Describe the best plan for `slots`, and return its number of plays."""
    plays = total_risk = 0
    while slots:
        play = plans.highest_play(slots, aim, planner)
        size, risk = count(play) - 1, planner.risk[play]
        slots ^= play
        plays += 1
        total_risk += risk
        out.sizes[size] = min(out.sizes[size] + 1, 4)
        out.control[size] = max(out.control[size], MAX_RISK - risk)
        for place in range(len(out.riskiest)):  # sinks to its place in the sorted list
            out.riskiest[place], risk = max(out.riskiest[place], risk), min(out.riskiest[place], risk)
    mark_at_least(plays, out.plays)
    out.total_risk = min(total_risk // 5, MAX_RISK)
    return plays


@subroutine
def _singles_come_first(slots: int, planner: Struct) -> bool:
    """Whether the safest plan for `slots` has no single below the top card of its one beatable play.

    Such a single could not be led while `last_card = highest` demands the highest card.
    """
    kept = False
    while slots:
        play = plans.highest_play(slots, plans.SAFEST, planner)
        if kept and count(play) == 1:
            return False
        kept |= planner.risk[play] > 0
        slots ^= play
    return True


@subroutine
def _encode_move(cards: int, hand: int, highest_only: bool, planner: Struct, out: Struct) -> None:
    slots, whole_hand = slots_of(cards, hand), (1 << count(hand)) - 1
    rest = whole_hand ^ slots
    count_ranks(cards, out.move.ranks)
    count_ranks(hand ^ cards, out.rest.ranks)
    for suit in range(4):
        out.rest.suits[suit] = min(count(of_suit(hand ^ cards, suit)), 6)
    out.rest.cards_left = min(count(rest), HAND_SIZE)
    beatable = plans.fewest_beatable(rest, planner)
    mark_at_least(beatable, out.rest.beatable)
    plays = _encode_plan(rest, plans.SHORTEST, planner, out.plans[plans.SHORTEST])
    _encode_plan(rest, plans.STRONGEST, planner, out.plans[plans.STRONGEST])
    if cards:
        out.move.risk = planner.risk[slots]
        out.move.unbeatable = planner.risk[slots] == 0
        # The one beatable play can be kept for last.
        runs_out = planner.risk[slots] == 0 and beatable <= 1
        out.move.sure_win = rest == 0 or (
            runs_out and (not highest_only or _singles_come_first(rest, planner))
        )
        mark_at_least(plays + 1 - plans.fewest_plays(whole_hand, planner), out.move.extra_plays)


@subroutine
def encode_moves_of(
    seat: int,
    hand: int,
    table: Struct,
    rules: Struct,
    first: int,
    end: int,
    cards: Ints,
    kinds: Ints,
    planner: Struct,
    out: Structs,
) -> None:
    """The moves from `first` to `end`, which are those of one view. Their rows of `out` must be zero."""
    plans.list_plays(seat, hand, table, rules, planner)
    whole_hand = (1 << count(hand)) - 1
    plans.want(whole_hand, planner, True)
    for move in range(first, end):
        plans.want(whole_hand ^ slots_of(cards[move], hand), planner, True)
    plans.make_plans(whole_hand, planner)
    highest_only = rules.last_card_highest and cards_left(table, seat_after(table, seat, 1)) == 1
    for move in range(first, end):
        _encode_move(cards[move], hand, highest_only, planner, out[move])
        out[move].move.kind[kinds[move]] = 1
        for opponent in range(SEATS - 1):
            held = cards_left(table, seat_after(table, seat, opponent + 1))
            out[move].move.could_finish[opponent] = 0 < held == count(cards[move])


@kernel
def encode_moves(
    seats: Ints,
    hands: Ints,
    tables: Structs,
    book: Structs,
    starts: Ints,
    cards: Ints,
    kinds: Ints,
    planner: Structs,
    out: Structs,
) -> None:
    for view in range(len(hands)):
        first, end = starts[view], starts[view + 1]
        encode_moves_of(
            seats[view], hands[view], tables[view], book[0], first, end, cards, kinds, planner[0], out
        )
