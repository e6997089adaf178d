"""What holds for a network however it is run: its shapes, the scale of its values, and its fixed bonus."""

import functools
import math

from big2.agents.networks.architecture import Architecture
from big2.observations import GENERAL, LAYOUTS, MOVES, Layout
from big2.rules import Rules
from big2.rules.penalties import nearest_named, penalties_of

# A logit gets this for a sure win, and again for going out at once, since no other move can score more.
# Left to learn that, a network sees no reason to prefer going out to an equally sure, slower win.
# It must outweigh any gap between two logits, and after a long run the champion's gaps can exceed 100.
BONUS = 150.0
SURE_WIN, CARDS_LEFT = MOVES.columns("move.sure_win").start, MOVES.columns("rest.cards_left").start
# About the deviation of a seat's score, so that one set of settings suits all rules. Networks were trained
# with these numbers, so they stay; other rules are measured against the nearest of them.
_POINTS_BY_SCORING = {"cards": 10.0, "tiered": 15.0, "taiwan": 18.0, "hong-kong": 22.0, "taiwan-online": 24.0}
_FACTOR_BY_PLAYERS = {4: 1.0, 3: 0.75, 2: 0.6}
_CHANCE_OF_A_TWO = 0.03  # for a card that a loser is left with


@functools.cache
def points_per_reward(rules: Rules) -> float:
    """A network's values are in rewards, which are scores divided by this."""
    named = nearest_named(rules)
    points = _POINTS_BY_SCORING[named.scoring] * _FACTOR_BY_PLAYERS[rules.players]
    points *= _typical_penalty(rules) / _typical_penalty(named)
    if rules.settlement == "pairwise" and rules.players > 2:
        points *= 1.5
    return points * 1.25 if rules.last_card == "pays" and rules.players > 2 else points


def _typical_penalty(rules: Rules) -> float:
    """The root mean square of a loser's penalty, if few cards are left about as often as in real games."""
    penalties = penalties_of(rules)
    weights = {left: 0.9**left * (len(penalties.ladder) - left) for left in range(1, len(penalties.ladder))}
    per_card = (
        1 + 3 * _CHANCE_OF_A_TWO * penalties.twos_double
    )  # a doubling makes a square four times as large
    squares = sum(weight * penalties.ladder[left] ** 2 * per_card**left for left, weight in weights.items())
    return math.sqrt(squares / sum(weights.values()) * (2 if penalties.last_twos_double else 1))


@functools.cache
def cell_against_bonus(layout: Layout) -> int:
    """The cell of a state that turns the bonus off, or -1 if the layout has none.

    It shows that the last play can double the score, so that a slower or a riskier win may be worth more.
    """
    if not layout.shows_rules:
        return -1
    if layout.name == GENERAL.name:
        return int(layout.columns("stakes.last_play").start)
    span = next(span for span in layout.spans() if span.field.name == "scoring")
    return span.start + span.field.labels.index("taiwan-online")


def layers_of(architecture: Architecture) -> dict[str, tuple[int, int]]:
    """The outputs and the inputs of each linear layer of our network, by its name, in the order of use."""
    state, move = architecture.state_width, architecture.move_width
    return {
        "state_input": (state, LAYOUTS[architecture.observation].size),
        **{f"state_layers.{index}": (state, state) for index in range(architecture.state_layers - 1)},
        "context": (move, state),
        "move_input": (move, MOVES.size),
        **{f"move_layers.{index}": (move, move) for index in range(architecture.move_layers - 1)},
        "head": (2, move),
    }


def weight_shapes(architecture: Architecture) -> dict[str, tuple[int, ...]]:
    layers = layers_of(architecture).items()
    biases = {f"{name}.bias": shape[:1] for name, shape in layers if name != "move_input"}
    return {**{f"{name}.weight": shape for name, shape in layers}, **biases}
