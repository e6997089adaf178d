"""The compiled forward pass, against the torch network that it was made from."""

import numpy as np
import pytest
import torch

from big2.agents.networks import vectors
from big2.agents.networks.architecture import Architecture
from big2.agents.networks.compiled import CompiledNetwork
from big2.agents.networks.inputs import make_inputs
from big2.agents.networks.network import Network
from big2.observations import LAYOUTS, MOVES

pytestmark = pytest.mark.skipif(not vectors.AVAILABLE, reason="this CPU has no AVX2")


def network_of(**architecture):
    torch.manual_seed(0)
    network = Network(Architecture(**architecture)).requires_grad_(False)
    network.head.weight.normal_(std=0.3)
    return network


def random_inputs(decisions, observation="compact"):
    """Unlike in real games, any cell can be set, and every cell can differ from move to move."""
    random = np.random.default_rng(decisions)
    starts = np.cumsum([0, *random.choice([1, 2, 7, 60], decisions)])

    def cells(layout, rows):
        kept = random.random((rows, layout.size)) < random.choice([0, 0.2, 1], (rows, 1))
        return (random.integers(1, layout.high, kept.shape, endpoint=True) * kept).astype(np.int8)

    arrays = cells(LAYOUTS[observation], decisions), cells(MOVES, starts[-1]), starts
    return make_inputs(*map(torch.from_numpy, arrays))


@pytest.mark.parametrize("activation", ["relu", "hardswish", "silu"])
@pytest.mark.parametrize(
    "shape",
    [
        {"state_width": 1, "state_layers": 1, "move_width": 1, "move_layers": 1},
        {"state_width": 130, "state_layers": 3, "move_width": 67, "move_layers": 2},
        {"observation": "extended", "state_width": 64, "move_width": 128},
    ],
    ids=["least", "odd", "extended"],
)
def test_it_gives_the_networks_outputs_at_any_shape_and_size_of_batch(activation, shape):
    network = network_of(activation=activation, **shape)
    for decisions in 1, 48, 101:
        inputs = random_inputs(decisions, network.observation)
        torch.testing.assert_close(CompiledNetwork(network)(inputs), network(inputs), atol=5e-5, rtol=1e-5)


def test_silu_is_right_far_from_zero():
    network, inputs = network_of(activation="silu", move_layers=1), random_inputs(20)
    network.move_input.weight.mul_(300)
    torch.testing.assert_close(CompiledNetwork(network)(inputs), network(inputs), atol=0.02, rtol=1e-5)


def test_a_decisions_outputs_are_the_same_bit_for_bit_in_any_batch():
    compiled, inputs = CompiledNetwork(network_of()), random_inputs(60)
    together = torch.stack(compiled(inputs))
    for row in range(60):
        first, end = inputs.starts[row : row + 2]
        alone = make_inputs(inputs.states[[row]], inputs.moves[first:end], torch.tensor([0, end - first]))
        assert torch.equal(torch.stack(compiled(alone)), together[:, first:end])


@pytest.mark.parametrize("activation", ["relu", "hardswish", "silu"])
def test_a_nan_reaches_the_outputs_and_the_copy_keeps_its_own_weights(activation):
    network, inputs = network_of(activation=activation, state_width=128), random_inputs(3)
    before = CompiledNetwork(network)
    network.state_input.bias[5] = torch.nan
    assert torch.stack(CompiledNetwork(network)(inputs)).isnan().all()
    assert torch.stack(before(inputs)).isfinite().all()
