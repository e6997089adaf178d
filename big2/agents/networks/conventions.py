"""What holds for a network however it is run: its shapes, the scale of its values, and its fixed bonus."""

import functools

from big2.agents.networks.architecture import Architecture
from big2.observations import LAYOUTS, MOVES, Layout
from big2.rules import Rules

# A logit gets this for a sure win, and again for going out at once, since no other move can score more.
# Left to learn that, a network sees no reason to prefer going out to an equally sure, slower win.
BONUS = 50.0
SURE_WIN, CARDS_LEFT = MOVES.columns("move.sure_win").start, MOVES.columns("rest.cards_left").start
# About the deviation of a seat's score, so that one set of settings suits all rules.
_POINTS_BY_SCORING = {"cards": 10.0, "tiered": 15.0, "taiwan": 18.0, "hong-kong": 22.0, "taiwan-online": 24.0}
_FACTOR_BY_PLAYERS = {4: 1.0, 3: 0.75, 2: 0.6}


def points_per_reward(rules: Rules) -> float:
    """A network's values are in rewards, which are scores divided by this."""
    points = _POINTS_BY_SCORING[rules.scoring] * _FACTOR_BY_PLAYERS[rules.players]
    if rules.settlement == "pairwise" and rules.players > 2:
        points *= 1.5
    return points * 1.25 if rules.last_card == "pays" and rules.players > 2 else points


@functools.cache
def cell_against_bonus(layout: Layout) -> int:
    """The cell of a state that turns the bonus off, or -1 if the layout has none.

    It shows that the last play can double the score, so that a slower or a riskier win may be worth more.
    """
    if not layout.shows_rules:
        return -1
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
