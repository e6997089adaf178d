"""From a network's logits and values to a policy. Ours and users' networks go through the same steps."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from big2.agents.networks.conventions import BONUS, CARDS_LEFT, SURE_WIN, cell_against_bonus
from big2.agents.networks.encoding import Encoded, Encoder
from big2.agents.networks.hardware import device_of, plain_torch
from big2.agents.networks.inputs import Inputs, inputs_on
from big2.agents.networks.segments import log_softmax, sum_by_decision
from big2.engine.jit import Floats
from big2.errors import AgentError
from big2.observations import Layout


class Outputs(NamedTuple):
    log_probabilities: Tensor  # of each move
    move_values: Tensor  # the reward expected after each move


def run_network(network: nn.Module, inputs: Inputs, precision: torch.dtype, bonus: float = BONUS) -> Outputs:
    """`precision` is that of the matrix products; the outputs are float32."""
    with products_in(precision, inputs.states.device):
        answer = network(inputs)
    name = f"{type(network).__name__}.forward"
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise AgentError(f"{name} must return two tensors, logits and values, not {_describe(answer)}")
    logits = one_for_each_move(answer[0], inputs, f"the logits of {name}")
    values = one_for_each_move(answer[1], inputs, f"the values of {name}")
    logits = logits + bonus * _bonuses(inputs, Encoder.of(network).layout)
    return Outputs(log_softmax(logits, inputs.owners, inputs.starts), values)


def run_for_play(network: nn.Module, encoded: Encoded, bonus: float = BONUS) -> tuple[Floats, Floats]:
    """In float32, on the network's own device, whatever modes of torch the caller has set."""
    with plain_torch(), torch.no_grad():
        outputs = torch.stack(
            run_network(network, inputs_on(device_of(network), encoded), torch.float32, bonus)
        )
    log_probabilities, values = outputs.cpu().numpy()
    return log_probabilities, values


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


def _bonuses(inputs: Inputs, layout: Layout) -> Tensor:
    """How many times each move gets the bonus."""
    bonuses = inputs.moves[:, SURE_WIN] + (inputs.moves[:, CARDS_LEFT] == 0)
    if (cell := cell_against_bonus(layout)) < 0:
        return bonuses
    return bonuses * (1 - inputs.states[:, cell]).index_select(0, inputs.owners)


def _describe(answer: object) -> str:
    return f"a tensor of shape {tuple(answer.shape)}" if isinstance(answer, Tensor) else type(answer).__name__
