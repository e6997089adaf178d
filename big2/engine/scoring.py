"""The scores of a finished game: each penalty, then who pays it under `last_card`, then the settlement."""

from big2.cards import RANKS
from big2.engine import ranking
from big2.engine.bits import count, of_rank, ranks_with
from big2.engine.jit import Ints, Struct, Structs, int64, subroutine
from big2.engine.turns import list_candidates

_RANK_OF_TWO = RANKS.index("2")


@subroutine
def _holds_straight_flush(hand: int, rules: Struct) -> bool:
    for place in range(rules.runs):
        for suit in range(4):
            if hand >> suit & rules.run_ranks[place] == rules.run_ranks[place]:
                return True
    return False


@subroutine
def _penalty(hand: int, rules: Struct) -> int:
    doublings = count(of_rank(hand, _RANK_OF_TWO)) if rules.twos_double else 0
    if rules.bombs_double:
        doublings += int(ranks_with(hand, 4) != 0) + int(_holds_straight_flush(hand, rules))
    return int(rules.penalty[count(hand)]) << doublings


@subroutine
def _doublings_for_last_play(cards: int, kind: int, rules: Struct) -> int:
    rank = ranking.main_rank(cards)
    if kind in (ranking.STRAIGHT, ranking.STRAIGHT_FLUSH):
        rank = rules.run_decider[ranking.run_place(ranks_with(cards, 1), rules)]
    return int(ranking.is_bomb_kind(kind)) + int(rank == _RANK_OF_TWO)


@subroutine
def _play_faced(logs: Structs, game: int, turn: int) -> int:
    """The cards that were to be beaten at that turn; 0 at a lead."""
    if logs[game, turn].lead:
        return 0
    turn -= 1
    while not logs[game, turn].cards:
        turn -= 1
    return int(logs[game, turn].cards)


@subroutine
def _could_have_blocked(hand: int, faced: int, single_key: int, rules: Struct, scratch: Ints) -> bool:
    """Whether `hand` had a reply to `faced` that the winner's last single could not have beaten."""
    faced_key = ranking.classify(faced, rules)
    for candidate in range(list_candidates(hand, faced, rules, scratch)):
        key = ranking.classify(scratch[candidate], rules)
        if (not faced or ranking.beats(key, faced_key, rules)) and not ranking.beats(single_key, key, rules):
            return True
    return False


@subroutine
def _seat_that_pays(
    hands: Ints, tables: Structs, logs: Structs, game: int, rules: Struct, scratch: Ints
) -> int:
    """The seat that let the winner out and so pays for everyone, or -1."""
    table = tables[game]
    if not rules.last_card_pays or count(table.top_cards) != 1:
        return -1
    # Worked out from the log, and not noted during play, since the table must say nothing of a hand.
    turn = table.turns - 2
    seat = int(logs[game, turn].seat)
    hand = hands[game, seat] | logs[game, turn].cards
    faced = _play_faced(logs, game, turn)
    return seat if _could_have_blocked(hand, faced, table.top_key, rules, scratch) else -1


@subroutine
def settle(
    hands: Ints, tables: Structs, logs: Structs, game: int, rules: Struct, scratch: Ints, scores: Structs
) -> int:
    """Write a finished game's scores to `scores[game]`, which is `players` wide or more.

    Returns the seat that pays for everyone, or -1. `scratch` is working space for MAX_MOVES integers.
    """
    table = tables[game]
    doublings = 0
    if rules.bombs_double and table.top_cards:
        doublings = _doublings_for_last_play(table.top_cards, ranking.kind_of(table.top_key), rules)
    if rules.last_twos_double:
        doublings = count(of_rank(table.top_cards, _RANK_OF_TWO))
    total = 0
    for seat in range(table.players):  # the winner still has cards if they are a dragon
        penalty = 0 if seat == table.seat else _penalty(hands[game, seat], rules) << doublings
        scores[game, seat] = penalty
        total += penalty
    payer = _seat_that_pays(hands, tables, logs, game, rules, scratch)
    for seat in range(table.players):
        penalty = int64(scores[game, seat]) if payer < 0 else total * (seat == payer)
        if rules.pairwise:
            scores[game, seat] = total - table.players * penalty
        else:
            scores[game, seat] = total if seat == table.seat else -penalty
    return payer
