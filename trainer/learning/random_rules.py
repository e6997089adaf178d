"""Random rules, for training a network that reads the switches."""

import dataclasses

import numpy as np

from big2.observations import GENERAL, Layout
from big2.rules import PRESETS, SWITCHES, Rules
from big2.rules.steps import steps_text
from big2.rules.switches import RELEASE_2_CHOICES

_UNCHANGED_SHARE = 0.3
_REDRAW_CHANCES = (0.15, 0.4, 1.0)  # most house rules are close to a preset, and a few are like none
_EXTENDED_SWITCHES = [name for name in SWITCHES[: SWITCHES.index("next_lead")] if name != "suits"]
_NAMED_SHARE = 0.35  # under `general`, of the rules that keep 13 cards and a named scoring


def random_rules(random: np.random.Generator, layout: Layout) -> Rules:
    """A preset, most often with some of the switches that `layout` shows drawn anew."""
    presets = list(PRESETS.values())
    rules = presets[random.integers(len(presets))]
    if random.random() >= _UNCHANGED_SHARE:
        chance, changes = random.choice(_REDRAW_CHANCES), {}
        for switch in _EXTENDED_SWITCHES:
            if random.random() < chance:
                values = RELEASE_2_CHOICES.get(switch, (False, True))
                changes[switch] = values[random.integers(len(values))]
        rules = dataclasses.replace(rules, **changes)
    if layout.name == GENERAL.name and random.random() >= _NAMED_SHARE:
        return with_own_table(rules, random)
    return rules


def with_own_table(rules: Rules, random: np.random.Generator) -> Rules:
    """`rules` with larger hands, a scoring of a table's own, or both."""
    drawn = rules
    while drawn == rules:
        if random.random() < 0.45:
            drawn = dataclasses.replace(drawn, hand_size=17, players=3 if random.random() < 0.8 else 2)
        if random.random() < 0.45:
            drawn = dataclasses.replace(drawn, multipliers=_random_steps(random, drawn.hand_size))
        if random.random() < 0.2:
            drawn = dataclasses.replace(drawn, double_twos=True)
        if random.random() < 0.15:
            drawn = dataclasses.replace(drawn, scoring="win")
    return drawn


def _random_steps(random: np.random.Generator, hand_size: int) -> str:
    count = random.integers(1, 4)
    cards = np.sort(random.choice(np.arange(4, hand_size + 1), count, replace=False))
    multiples = 1 + random.choice([1, 2, 3], count, p=[0.75, 0.15, 0.1]).cumsum()
    return steps_text(dict(zip(cards.tolist(), multiples.tolist(), strict=True)))
