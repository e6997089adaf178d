"""From a network's logits and values to a policy. Ours and users' networks go through the same steps."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from big2.agents.networks.inputs import Encoder, Inputs
from big2.agents.networks.segments import log_softmax, sum_by_decision
from big2.errors import AgentError
from big2.observations import MOVES, Layout
from big2.rules import Rules

_HEAD_START = 50.0  # in logits
# About the deviation of a seat's score, so that one set of settings suits all rules.
_POINTS_BY_SCORING = {"cards": 10.0, "tiered": 15.0, "taiwan": 18.0, "hong-kong": 22.0, "taiwan-online": 24.0}
_FACTOR_BY_PLAYERS = {4: 1.0, 3: 0.75, 2: 0.6}


_SURE_WIN, _CARDS_LEFT = MOVES.columns("move.sure_win").start, MOVES.columns("rest.cards_left").start


class Outputs(NamedTuple):
    log_probabilities: Tensor  # of each move
    move_values: Tensor  # the reward expected after each move


def points_per_reward(rules: Rules) -> float:
    """A network's values are in rewards, which are scores divided by this."""
    points = _POINTS_BY_SCORING[rules.scoring] * _FACTOR_BY_PLAYERS[rules.players]
    if rules.settlement == "pairwise" and rules.players > 2:
        points *= 1.5
    return points * 1.25 if rules.last_card == "pays" and rules.players > 2 else points


def run_network(
    network: nn.Module, inputs: Inputs, precision: torch.dtype, forward: Callable[[Inputs], Any] | None = None
) -> Outputs:
    """`precision` is that of the matrix products; the outputs are float32."""
    with products_in(precision, inputs.states.device):
        answer = (forward or network)(inputs)
    name = f"{type(network).__name__}.forward"
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise AgentError(f"{name} must return two tensors, logits and values, not {_describe(answer)}")
    logits = one_for_each_move(answer[0], inputs, f"the logits of {name}")
    values = one_for_each_move(answer[1], inputs, f"the values of {name}")
    return Outputs(
        log_softmax(logits + _head_starts(inputs, Encoder.of(network).layout), inputs.owners, inputs.starts),
        values,
    )


def products_in(precision: torch.dtype, device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=precision == torch.bfloat16)


def one_for_each_move(answer: object, inputs: Inputs, what: str) -> Tensor:
    moves = len(inputs.moves)
    if not isinstance(answer, Tensor) or answer.shape not in ((moves,), (moves, 1)):
        raise AgentError(
            f"{what} must have the shape ({moves},), one for each legal move of these {len(inputs.states)} "
            f"decisions, not {_describe(answer)}. inputs.owners gives each move's decision"
        )
    return answer.reshape(moves).float()


def expected_values(outputs: Outputs, inputs: Inputs) -> Tensor:
    """The value of each decision: the mean of its moves' values under the policy."""
    return sum_by_decision(
        outputs.log_probabilities.exp() * outputs.move_values, inputs.owners, inputs.starts
    )


def _head_starts(inputs: Inputs, layout: Layout) -> Tensor:
    """One for a sure win, and another for going out at once, since no other move can score more.

    Left to learn this, a network sees no reason to prefer going out to an equally sure, slower win.
    """
    starts = _HEAD_START * (inputs.moves[:, _SURE_WIN] + (inputs.moves[:, _CARDS_LEFT] == 0))
    if not layout.shows_rules:
        return starts
    # Where the last play can double the score, a slower or a riskier win may be worth more.
    return starts * (1 - inputs.states[:, _last_play_counts(layout)]).index_select(0, inputs.owners)


@functools.cache
def _last_play_counts(layout: Layout) -> int:
    span = next(span for span in layout.spans() if span.field.name == "scoring")
    return span.start + span.field.labels.index("taiwan-online")


def _describe(answer: object) -> str:
    return f"a tensor of shape {tuple(answer.shape)}" if isinstance(answer, Tensor) else type(answer).__name__
