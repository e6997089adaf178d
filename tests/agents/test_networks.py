"""A network as an agent: inspecting many views, and users' own networks."""

import contextlib
import copy
import multiprocessing
import pickle

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.utils import prune

import big2
from big2.agents.networks.agent import NetworkAgent
from big2.agents.networks.architecture import Architecture
from big2.agents.networks.building import build_network
from big2.agents.networks.encoding import Encoder
from big2.agents.networks.growing import copy_into, grown
from big2.agents.networks.hardware import CPU
from big2.agents.networks.inputs import inputs_on
from big2.agents.networks.network import Network
from big2.agents.networks.outputs import run_network
from big2.engine.picking import pick_best
from big2.game import batch_of_views
from big2.observations import HISTORY, MOVES
from big2.plumbing.notices import tell_once


def views_of_games(count, rules="classic"):
    views, agent = [], big2.load_agent("heuristic")
    for seed in range(count):
        game = big2.Game(seed, rules)
        while not game.over:
            views.append(game.view())
            game.play(agent.choose(views[-1]))
    return views


@pytest.fixture(scope="module")
def views():
    return views_of_games(30)


def plain_outputs(network, batch):
    with torch.no_grad():
        return run_network(
            network, inputs_on(CPU, Encoder.of(network).encode(batch, batch.choices())), torch.float32
        )


@pytest.mark.parametrize("name", ["champion", "champion:release-1"])
def test_a_match_plays_the_moves_of_the_plain_network_apart_from_near_ties(name):
    batch = batch_of_views(views_of_games(100))  # with fewer, the share of near ties is mostly luck
    agent, choices = big2.load_agent(name).under(batch.rules), batch.choices()
    plain = plain_outputs(agent.network, batch).log_probabilities.numpy()
    best = plain[pick_best(plain, choices.starts)]
    for player, tie in ((agent, 1e-3), (agent.for_rollouts(), 2.0)):  # the second may multiply integers
        regret = best - plain[choices.cards == player.choose_batch(batch)[choices.owners]]
        assert regret.max() < tie
        assert (regret < 1e-3).mean() > 0.95


@pytest.mark.parametrize("activation", ["relu", "tanh", "silu", "gelu", "hardswish"])
def test_every_activation_is_packed_as_it_is_defined_and_new_weights_are_noticed(activation, views):
    network = Network(Architecture(state_width=24, move_width=20, activation=activation))
    agent, batch = NetworkAgent("ours", network, 10), batch_of_views(views)
    for _ in range(2):
        nn.init.normal_(network.head.weight)
        log_probabilities, points = agent.outputs(batch, batch.choices())
        plain = plain_outputs(network, batch)
        np.testing.assert_allclose(log_probabilities, plain.log_probabilities, atol=1e-4)
        np.testing.assert_allclose(points, 10 * plain.move_values, atol=1e-3)


CHANGES = {
    "through data": lambda network: network.head.weight.data.mul_(2),
    "through NumPy": lambda network: network.context.bias.detach().numpy().fill(1),
    "assigned": lambda network: network.load_state_dict(
        Network(network.architecture).state_dict(), assign=True
    ),
    "a hook": lambda network: network.context.register_forward_hook(lambda _, __, output: -output),
    "a hook before": lambda network: network.head.register_forward_pre_hook(lambda _, rows: -rows[0]),
    "another activation": lambda network: setattr(network, "activation", nn.ReLU()),
    "another layer": lambda network: network.move_layers.append(network.move_layers[0]),
    "another forward": lambda network: setattr(
        network.context, "forward", lambda rows: rows[:, : network.context.out_features]
    ),
    "pruned": lambda network: prune.l1_unstructured(network.context, "weight", 0.9),
    "rescaled": lambda network: network.move_input.scale.mul_(2),
}


@pytest.mark.parametrize("change", CHANGES)
def test_an_agent_follows_any_change_to_its_module(change, views):
    agent, batch = big2.load_agent("champion:classic"), batch_of_views(views[:60])
    rough, network = agent.for_rollouts(), agent.network
    before = [player.outputs(batch, batch.choices())[1] for player in (agent, rough)]
    CHANGES[change](network)
    points = 10 * plain_outputs(network, batch).move_values.numpy()
    assert abs(points - before[0]).mean() > 0.5
    np.testing.assert_allclose(agent.outputs(batch, batch.choices())[1], points, atol=2e-3)
    assert abs(rough.outputs(batch, batch.choices())[1] - points).mean() < abs(before[1] - points).mean() / 2


@contextlib.contextmanager
def doubles_by_default():
    torch.set_default_dtype(torch.float64)
    try:
        yield
    finally:
        torch.set_default_dtype(torch.float32)


MODES = [
    torch.inference_mode,
    torch.no_grad,
    doubles_by_default,
    lambda: torch.autocast("cpu"),
    lambda: torch.device("meta"),
]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("hooked", [False, True])
def test_an_agent_is_the_same_under_any_mode_of_torch(mode, hooked, views):
    expected = big2.load_agent("champion:classic").inspect(views[3]).move_values
    with mode():
        agent = big2.load_agent("champion:classic")
        if hooked:  # which only torch can run
            agent.network.register_forward_hook(lambda *_: None)
        np.testing.assert_allclose(agent.inspect(views[3]).move_values, expected, atol=1e-3)
        assert agent.network.head.weight.dtype == torch.float32
    agent.network.head.weight.sum().backward()


def test_a_named_champion_says_when_it_plays_other_rules(capsys):
    tell_once.cache_clear()
    for name, rules in ("release-1", "classic"), ("general", "taiwan"), ("taiwan", "taiwan with suits=DCHS"):
        big2.load_agent(f"champion:{name}", rules=rules)
    assert not capsys.readouterr().err
    big2.evaluate("champion:release-1", "greedy", deals=2, rules="taiwan")
    assert "was trained for the rules 'classic', and plays 'taiwan'" in capsys.readouterr().err


def test_inspecting_a_list_is_inspecting_each_view(views):
    agent, game = big2.load_agent("champion"), big2.Game(0)
    some = [*views[:20], game.view((game.seat + 1) % 4), *views[20:25]]
    for together, view in zip(agent.inspect(some), some, strict=True):
        alone = agent.inspect(view)
        assert repr(together.moves) == repr(alone.moves) == repr(view.legal_moves())
        assert (together.observation == view.observe(together.layout.name)).all()
        np.testing.assert_allclose(together.probabilities, alone.probabilities, atol=1e-4)
        np.testing.assert_allclose(together.move_values, alone.move_values, atol=1e-3)
        assert (together.value is None) == (not together.moves)
    assert agent.inspect([]) == []
    assert len(agent.inspect(views * 4)) == 4 * len(views) > 4096


HOUSE = {"base": "taiwan", "players": 3, "settlement": "pairwise"}


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda agent: pickle.loads(pickle.dumps(agent))])
@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("champion", "classic"),
        ("champion:release-1", "classic"),
        ("champion", HOUSE),
        ("champion:general", HOUSE),
    ],
)
def test_the_copy_of_an_agent_that_has_played_has_its_moves_and_its_values(name, rules, duplicate):
    agent, views = big2.load_agent(name), views_of_games(1, rules)
    moves = list(map(agent.choose, views))
    other = duplicate(agent)
    assert list(map(other.choose, views)) == moves
    for copied, original in zip(other.inspect(views), agent.inspect(views), strict=True):
        np.testing.assert_allclose(copied.probabilities, original.probabilities, atol=1e-5)
        np.testing.assert_allclose(copied.move_values, original.move_values, atol=1e-4)
        assert copied.value == pytest.approx(original.value, abs=1e-4)


@pytest.mark.parametrize("wanted", [{"observation": "extended"}, {"state_width": 300, "move_width": 130}])
def test_growing_a_network_changes_no_output(views, wanted):
    narrow, batch = big2.load_agent("champion:release-1").network, batch_of_views(views)
    wide = Network(grown(narrow.architecture, wanted))
    assert wide.architecture.model_dump().items() >= wanted.items()
    copy_into(wide.state_dict(), narrow.state_dict())
    torch.testing.assert_close(plain_outputs(wide, batch), plain_outputs(narrow, batch), atol=1e-4, rtol=0)


def test_the_new_units_of_a_grown_network_learn_as_fast_as_the_old_and_not_the_same_things(views):
    narrow = big2.load_agent("champion:release-2").under(big2.Rules()).network
    wide = Network(grown(narrow.architecture, {"state_width": 512, "move_width": 256}))
    copy_into(wide.state_dict(), narrow.state_dict())
    batch = batch_of_views(views)
    logits, _ = wide(inputs_on(CPU, Encoder.of(wide).encode(batch, batch.choices())))
    logits.square().sum().backward()
    for name, weight in wide.named_parameters():
        if weight.ndim == 2 and name != "head.weight":
            old, new = weight.grad.chunk(2)
            assert 0.5 < new.norm() / old.norm() < 2, name
            assert (new - old).norm() > old.norm() / 2, name


def play_a_match():
    big2.evaluate("champion", "champion:release-1", deals=100)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
def test_a_network_plays_in_a_forked_child_after_the_parent_has_used_torchs_threads():
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        torch.randn(1000, 1000).square().sum()
        play_a_match()
        assert torch.get_num_threads() == 2
        child = multiprocessing.get_context("fork").Process(target=play_a_match, daemon=True)
        child.start()
    finally:
        torch.set_num_threads(threads)
    child.join(120)
    child.kill()
    assert child.exitcode == 0


class Remembering(nn.Module):
    observation, history_length = "full", 6

    def __init__(self):
        super().__init__()
        self.score = nn.LazyLinear(2)

    def forward(self, inputs):
        seen = torch.cat([inputs.states, inputs.history.flatten(1)], dim=1)[inputs.owners]
        return self.score(torch.cat([seen, inputs.moves], dim=1).float()).unbind(1)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_network_that_asks_gets_the_latest_turns_in_order(players):
    agent = NetworkAgent("mine", build_network(Architecture(), Remembering), 10)
    for view in views_of_games(1, {"base": "standard", "players": players}):
        ((layout, history),) = agent.inspect(view).extras
        turns, plays = layout.named(np.ascontiguousarray(history))["turn"], view.plays[-6:]
        assert layout is HISTORY and not history[: 6 - len(plays)].any()
        for turn, (seat, move) in zip(turns[6 - len(plays) :], plays, strict=True):
            labels = layout.groups[0].fields[0].labels_under(view.rules.suits)
            assert tuple(labels[card] for card in np.flatnonzero(turn["cards"])) == move.cards
            assert np.flatnonzero(turn["seat"]).tolist() == [(seat - view.seat) % players]
            assert turn["passed"] == (not move.cards)


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (lambda inputs: torch.zeros(len(inputs.moves)), "must return two tensors"),
        (lambda inputs: (torch.zeros(len(inputs.moves)), torch.zeros(len(inputs.states))), "values .* shape"),
        (
            lambda inputs: (torch.zeros(len(inputs.moves), MOVES.size), None),
            "logits .* one for each legal move",
        ),
    ],
)
def test_a_wrong_shape_is_reported_when_the_network_is_built(answer, complaint):
    class Wrong(nn.Module):
        forward = staticmethod(answer)

    with pytest.raises(big2.AgentError, match=complaint):
        build_network(Architecture(), Wrong)
