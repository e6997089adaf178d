"""How easily the unseen cards could beat a play.

The unseen combinations fall into a few dozen groups, such as "a pair of kings". Each group is kept as the
key of its strongest member and the rough chance that an opponent holds one of it.
"""

import math

import numpy as np

from big2.cards import RANKS, SEATS
from big2.engine import ranking
from big2.engine.bits import EVERY_RANK, count, highest, lowest, of_rank, of_suit, ranks_with, top_cards
from big2.engine.jit import Struct, subroutine
from big2.engine.ranking import MAX_PLAY_SIZE, make_key
from big2.engine.rulebook import NO_FLUSHES
from big2.engine.turns import cards_left, seat_after

MAX_RISK = 100
_MAX_GROUPS = 128
_BOMBS = 0  # they answer a play of any size, so they are listed apart
_NUM_RANKS = len(RANKS)
_CHOOSE = np.array(
    [[math.comb(n, k) for k in range(MAX_PLAY_SIZE + 1)] for n in range(_NUM_RANKS + 1)], float
)
_MOST_REPLIES = 39  # to the lowest single at the start


@subroutine
def _on_log_scale(replies: float) -> int:
    return min(math.ceil(MAX_RISK / math.log1p(_MOST_REPLIES) * math.log1p(replies)), MAX_RISK)


_RISK_OF_COUNT = np.array([_on_log_scale(replies) for replies in range(_MOST_REPLIES + 1)])

THREATS = np.dtype(
    [
        ("unseen", np.int64),
        ("share_held", np.float64),  # of the unseen cards; below 1 when some were not dealt
        ("together", np.float64, MAX_PLAY_SIZE + 1),  # the chance that so many given cards share a hand
        ("groups", np.int64, MAX_PLAY_SIZE + 1),  # these three are by size of play
        ("keys", np.int64, (MAX_PLAY_SIZE + 1, _MAX_GROUPS)),
        ("chances", np.float64, (MAX_PLAY_SIZE + 1, _MAX_GROUPS)),
    ],
    align=True,
)


@subroutine
def _add(threats: Struct, rules: Struct, kind: int, strength: int, ways: float) -> None:
    expected = ways * threats.together[ranking.SIZE_OF_KIND[kind]]
    size = _BOMBS if ranking.is_bomb(kind, rules) else ranking.SIZE_OF_KIND[kind]
    group = threats.groups[size]
    threats.keys[size, group] = make_key(kind, strength)
    threats.chances[size, group] = expected / (1 + expected)  # a group's members tend to come together
    threats.groups[size] += expected > 0


@subroutine
def _add_sets(unseen: int, rules: Struct, threats: Struct) -> None:
    all_pairs = lower_pairs = 0.0
    for rank in range(_NUM_RANKS):
        all_pairs += _CHOOSE[count(of_rank(unseen, rank)), 2]
    ranks = ranks_with(unseen, 2)
    while ranks:
        cards = of_rank(unseen, lowest(ranks) // 4)
        pairs, triples = _CHOOSE[count(cards), 2], _CHOOSE[count(cards), 3]
        _add(threats, rules, ranking.PAIR, highest(cards), pairs)
        if rules.four_cards:
            _add(threats, rules, ranking.TWO_PAIR, highest(cards), pairs * lower_pairs)
        if rules.triples:
            _add(threats, rules, ranking.TRIPLE, highest(cards), triples)
        _add(threats, rules, ranking.FULL_HOUSE, lowest(ranks), triples * (all_pairs - pairs))
        if count(cards) == 4 and rules.four_cards:
            _add(threats, rules, ranking.FOUR, highest(cards), 1.0)
        elif count(cards) == 4:
            _add(threats, rules, ranking.FOUR_AND_KICKER, lowest(ranks), count(unseen) - 4.0)
        lower_pairs += pairs
        ranks &= ranks - 1


@subroutine
def _add_runs_and_flushes(unseen: int, rules: Struct, threats: Struct) -> None:
    held = ranks_with(unseen, 1)
    for place in range(rules.runs):
        run = ranks = rules.run_ranks[place]
        if held & run != run:
            continue
        ways = 1.0
        while ranks:
            ways *= count(of_rank(unseen, lowest(ranks) // 4))
            ranks &= ranks - 1
        _add(threats, rules, ranking.STRAIGHT, ranking.run_strength(unseen, place, rules), ways)
        for suit in range(4):
            if unseen >> suit & EVERY_RANK & run == run:
                _add(
                    threats,
                    rules,
                    ranking.STRAIGHT_FLUSH,
                    ranking.run_strength(run << suit, place, rules),
                    1.0,
                )
    for suit in range(4):
        cards = of_suit(unseen, suit)
        if count(cards) >= 5 and rules.flushes != NO_FLUSHES:
            strength = ranking.flush_strength(top_cards(cards, 5), rules)
            _add(threats, rules, ranking.FLUSH, strength, _CHOOSE[count(cards), 5])


@subroutine
def find_threats(unseen: int, seat: int, table: Struct, rules: Struct, threats: Struct) -> None:
    threats.unseen = unseen
    for size in range(MAX_PLAY_SIZE + 1):
        threats.together[size] = threats.groups[size] = 0
    all_held = 0
    for offset in range(1, SEATS):
        held, chance = cards_left(table, seat_after(table, seat, offset)), 1.0
        all_held += held
        for drawn in range(min(held, MAX_PLAY_SIZE)):
            chance *= (held - drawn) / (count(unseen) - drawn)
            threats.together[drawn + 1] += chance
    threats.share_held = all_held / max(count(unseen), 1)
    _add_sets(unseen, rules, threats)
    _add_runs_and_flushes(unseen, rules, threats)


@subroutine
def risk_of(cards: int, key: int, threats: Struct, rules: Struct) -> int:
    """The expected number of replies to a play, on a log scale up to 100. It is 0 only if none can exist."""
    size = count(cards)
    if size == 1 and not threats.groups[_BOMBS] and threats.share_held == 1:
        return int(_RISK_OF_COUNT[count(threats.unseen >> highest(cards))])
    replies = threats.share_held * count(threats.unseen >> highest(cards)) if size == 1 else 0.0
    for listed in (size, _BOMBS):
        for group in range(threats.groups[listed]):
            replies += threats.chances[listed, group] * ranking.beats(threats.keys[listed, group], key, rules)
    return _on_log_scale(replies)
