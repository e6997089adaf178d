"""The compiled forward pass and the compiled games, against torch's network and a plain loop."""

import os
import platform
import re
import subprocess
import sys

import numpy as np
import pytest
import torch

import big2
from big2.agents.lineup import Lineup
from big2.agents.networks.architecture import ACTIVATIONS, Architecture
from big2.agents.networks.encoding import Encoded
from big2.agents.networks.kernel.forward import run_packed
from big2.agents.networks.kernel.packing import pack
from big2.agents.networks.network import Network, plain_weights
from big2.agents.networks.outputs import run_for_play
from big2.agents.playing import play_on
from big2.engine.batch import GameBatch
from big2.engine.deals import seeded_deals
from big2.observations import LAYOUTS, MOVES


def network_of(**architecture):
    torch.manual_seed(0)
    network = Network(Architecture(**architecture)).requires_grad_(False)
    network.head.weight.normal_(std=0.3)
    return network


def packed(network, integers=False):
    return pack(network.architecture, plain_weights(network), integers=integers)


def by_kernel(net, encoded):
    return np.stack(run_packed(net, *encoded[:3]))


def random_inputs(decisions, observation="compact"):
    """Unlike in real games, any cell can be set, and every cell can differ from move to move."""
    random = np.random.default_rng(decisions)
    starts = np.cumsum([0, *random.choice([1, 2, 7, 60], decisions)])

    def cells(layout, rows):
        kept = random.random((rows, layout.size)) < random.choice([0, 0.2, 1], (rows, 1))
        return (random.integers(1, layout.high, kept.shape, endpoint=True) * kept).astype(np.int8)

    return Encoded(cells(LAYOUTS[observation], decisions), cells(MOVES, starts[-1]), starts, None)


@pytest.mark.parametrize("activation", ACTIVATIONS)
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
        expected = np.stack(run_for_play(network, inputs))
        np.testing.assert_allclose(by_kernel(packed(network), inputs), expected, atol=1e-4, rtol=1e-5)
    errors = by_kernel(packed(network, integers=True), inputs) - expected
    assert (abs(errors).mean(axis=1) < 0.005 + 0.1 * expected.std(axis=1)).all()


@pytest.mark.parametrize("sign", [1, -1])
def test_integers_do_not_overflow_where_every_product_is_at_its_largest(sign):
    network = network_of(activation="relu", state_width=64, move_width=64)
    for name, weight in network.named_parameters():
        weight.fill_(0.02 * (sign if name == "head.weight" else 1))
    inputs = Encoded(LAYOUTS["compact"].high[None], MOVES.high[None], np.array([0, 1]), None)
    np.testing.assert_allclose(
        by_kernel(packed(network, True), inputs), run_for_play(network, inputs), rtol=0.2
    )


@pytest.mark.parametrize("activation", ["silu", "tanh", "gelu"])
def test_activations_are_right_far_from_zero(activation):
    network, inputs = network_of(activation=activation, move_layers=1), random_inputs(20)
    network.move_input.weight.mul_(300)
    np.testing.assert_allclose(
        by_kernel(packed(network), inputs), run_for_play(network, inputs), atol=0.02, rtol=1e-5
    )


@pytest.mark.parametrize("integers", [False, True])
def test_a_decisions_outputs_are_the_same_bit_for_bit_in_any_batch(integers):
    net, inputs = packed(network_of(), integers), random_inputs(60)
    together = by_kernel(net, inputs)
    for row in range(60):
        first, end = inputs.starts[row : row + 2]
        alone = inputs.states[[row]], inputs.moves[first:end], np.array([0, end - first])
        assert np.array_equal(by_kernel(net, alone), together[:, first:end])


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_nan_reaches_the_outputs_and_the_copy_keeps_its_own_weights(activation):
    network, inputs = network_of(activation=activation, state_width=128), random_inputs(3)
    before = packed(network)
    network.state_input.bias[5] = torch.nan
    assert np.isnan(by_kernel(packed(network), inputs)).all()
    assert np.isfinite(by_kernel(before, inputs)).all()


@pytest.mark.parametrize("rough", [False, True])
@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("champion:release-1", "classic"),
        ("champion", "taiwan-online with players=3"),
        ("champion", "hong-kong with players=3, hand_size=17"),
        ("champion:taiwan", "taiwan with multipliers=8:2"),
    ],
)
def test_compiled_games_are_those_of_the_loop_in_python(name, rules, rough):
    rules = big2.load_rules(rules)
    agent = big2.load_agent(name).under(rules)
    for callers in None, np.arange(70) % rules.players:
        lineup = Lineup.alone(agent.for_rollouts() if rough else agent, callers)
        compiled, watched = (GameBatch(rules, seeded_deals(1, 0, 70)) for _ in range(2))
        waiting = play_on(compiled, lineup)
        assert np.array_equal(waiting, play_on(watched, lineup, watch=len))
        assert np.array_equal(compiled.logs, watched.logs) and bool(len(waiting)) == (callers is not None)


@pytest.mark.slow
def test_it_is_right_on_a_cpu_with_no_wide_registers():
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "any_shape or overflow"]
    subprocess.run(command, env=os.environ | {"NUMBA_CPU_NAME": "generic"}, check=True)


ASSEMBLY_OF_A_PRODUCT = """
import numba
from big2.agents.networks.kernel.vectors import add_parts, add_products, as_floats, no_sums, store

@numba.njit("void(int8[::1], int8[::1], float32[::1])")
def product(inputs, weights, out):
    store(out, 0, as_floats(add_parts(no_sums(), add_products(no_sums(), inputs, 0, weights, 0))))

print(product.inspect_asm(product.signatures[0]))
"""


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="these are x86's instructions")
@pytest.mark.parametrize(
    ("cpu", "features", "instruction"),
    [
        ("haswell", "+avx2", r"vpmaddubsw.*ymm"),
        ("alderlake", "+avx2,+avxvnni", r"\{vex\}\s+vpdpbusd.*ymm"),
        ("skylake-avx512", "+avx2,+avx512bw", r"vpmaddubsw.*zmm"),
        ("cascadelake", "+avx2,+avx512bw,+avx512vnni", r"vpdpbusd.*zmm"),
    ],
)
def test_integer_products_compile_to_each_processors_own_instruction(cpu, features, instruction):
    """Nothing is run, so this machine need not have it."""
    environment = os.environ | {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": features}
    command = [sys.executable, "-c", ASSEMBLY_OF_A_PRODUCT]
    assembly = subprocess.check_output(command, env=environment, text=True)
    assert re.search(instruction, assembly)
    assert "$-64, %rsp" in assembly  # the stack is aligned, so that no spilled register straddles two pages
