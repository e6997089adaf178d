"""What the scoring switches come to. Code that depends on the scoring reads this, and not their names."""

import dataclasses
import functools
import math
from typing import NamedTuple

from big2.cards import HAND_SIZE
from big2.rules.steps import read_steps
from big2.rules.switches import RELEASE_2_CHOICES, Rules, has_spare

# By scoring: from how many cards left each multiple applies.
_STEPS = {
    "tiered": {10: 2, 13: 3},
    "taiwan": {10: 2},
    "hong-kong": {8: 2, 10: 3, 13: 4},
    "taiwan-online": {10: 2},
}


class Penalties(NamedTuple):
    """A loser's penalty by cards left, up to the largest hand, and what doubles it."""

    ladder: tuple[int, ...]
    twos_double: bool  # each 2 left
    bombs_double: bool  # bombs left in a hand, and a bomb or a 2 as the last play
    last_twos_double: bool  # each 2 in the winner's last play


def steps_of(rules: Rules) -> dict[int, int]:
    """The steps in force that a hand can reach."""
    steps = read_steps(rules.multipliers) or _STEPS.get(rules.scoring, {})
    return {cards: multiple for cards, multiple in steps.items() if cards <= largest_hand(rules)}


def largest_hand(rules: Rules) -> int:
    return rules.hand_size + has_spare(rules)


@functools.cache
def penalties_of(rules: Rules) -> Penalties:
    steps, multiple, ladder = steps_of(rules), 1, [0]
    for cards in range(1, largest_hand(rules) + 1):
        multiple = steps.get(cards, multiple)
        ladder.append(multiple * (1 if rules.scoring == "win" else cards))
    return Penalties(
        tuple(ladder),
        twos_double=rules.double_twos or rules.scoring in ("taiwan", "taiwan-online"),
        bombs_double=rules.scoring == "taiwan-online",
        last_twos_double=rules.scoring == "win",
    )


@functools.cache
def nearest_named(rules: Rules) -> Rules:
    """`rules` with 13 cards and the likest of the five scorings that the `extended` layout has names for."""
    own = penalties_of(rules)

    def distance(other: Rules) -> tuple[bool, bool, float]:
        named = penalties_of(other)
        ratios = [math.log(own.ladder[cards] / named.ladder[cards]) for cards in range(1, HAND_SIZE + 1)]
        mean = sum(ratios) / len(ratios)  # a factor on all penalties changes nobody's play
        unlike = sum((ratio - mean) ** 2 for ratio in ratios)
        return own.bombs_double != named.bombs_double, own.twos_double != named.twos_double, unlike

    plain = dataclasses.replace(rules, hand_size=HAND_SIZE, multipliers="none", double_twos=False)
    named = (dataclasses.replace(plain, scoring=scoring) for scoring in RELEASE_2_CHOICES["scoring"])
    return min(named, key=distance)
