"""Random rules, for training a network that reads the switches."""

import dataclasses

import numpy as np

from big2.agents.champion import UNSEEN_SWITCHES
from big2.rules import CHOICES, PRESETS, SWITCHES, Rules

_UNCHANGED_SHARE = 0.3
_REDRAW_CHANCES = (0.15, 0.4, 1.0)  # most house rules are close to a preset, and a few are like none


def random_rules(random: np.random.Generator) -> Rules:
    """A preset, most often with some of its switches drawn anew."""
    presets = list(PRESETS.values())
    rules = presets[random.integers(len(presets))]
    if random.random() < _UNCHANGED_SHARE:
        return rules
    chance, changes = random.choice(_REDRAW_CHANCES), {}
    for switch in SWITCHES:
        if switch not in UNSEEN_SWITCHES and random.random() < chance:
            values = CHOICES.get(switch, (False, True))
            changes[switch] = values[random.integers(len(values))]
    return dataclasses.replace(rules, **changes)
