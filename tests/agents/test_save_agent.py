"""`save_agent`: weights from elsewhere serve wherever trained ones do, and mean what was declared."""

import json
from functools import partial

import numpy as np
import pytest
import safetensors
import torch
from torch import nn
from torch.nn.utils import prune

import big2
from big2.agents.networks.agent_file import read_agent
from big2.observations import EXTENDED, HISTORY, MOVES

from support.tables import THREE_OF_17

SMALL = {"state_width": 16, "move_width": 8}


class Own(nn.Module):
    observation, history_length = "extended", 2

    def __init__(self, width=4, gain=1.0):
        super().__init__()
        self.gain = gain
        self.state = nn.Linear(EXTENDED.size + 2 * HISTORY.size, width)
        self.move = nn.Linear(MOVES.size, width)
        self.head = nn.Sequential(nn.Dropout(), nn.Tanh(), nn.Linear(width, 2))

    def forward(self, inputs):
        states = self.state(torch.cat([inputs.states, inputs.history.flatten(1)], dim=1) / 10)
        return (self.gain * self.head(self.move(inputs.moves / 10) + states[inputs.owners])).unbind(1)


class Subclass(big2.Network):
    def __init__(self, architecture):
        super().__init__(architecture)
        self.activation = nn.Softplus()


@pytest.fixture
def path(tmp_path):
    torch.manual_seed(0)
    return tmp_path / "new folder" / "mine.safetensors"


def stored(path):
    with safetensors.safe_open(path, "pt") as file:
        return json.loads(file.metadata()["big2.agent"])


def first_turn(network, rules="classic"):
    """The view, and the module's own logits and values for it."""
    games = big2.VectorEnv(1, seed=3, rules=rules)
    games.reset()
    with torch.no_grad():
        return big2.Game(3, rules).view(), *network.eval()(games.inputs(network))


def last_turn():
    """A view in which one move goes out and another does not."""
    greedy = big2.load_agent("greedy")
    for game in map(big2.Game, range(20)):
        while not game.over:
            view = game.view()
            game.play(greedy.choose(view))
        if len(view.legal_moves()) > 1:
            return view


def test_a_network_takes_its_settings_as_keywords():
    assert big2.Network().state_input.out_features == 192
    network = big2.Network(state_width=128, activation="relu")
    assert network.state_input.out_features == 128 and isinstance(network.activation, nn.ReLU)
    assert Subclass(network.architecture).architecture == network.architecture
    for settings, cause in [
        ({"state_widht": 1}, "mean 'state_width'"),
        ({"move_layers": 0}, "move_layers is 0"),
    ]:
        with pytest.raises(big2.Big2Error, match=cause):
            big2.Network(**settings)
    with pytest.raises(big2.Big2Error, match="keywords"):
        big2.Network(128)


@pytest.mark.parametrize(
    ("make", "own"),
    [
        (lambda: big2.Network(**SMALL), None),
        (lambda: big2.Network(observation="extended", **SMALL), None),
        (lambda: Subclass(big2.Network(**SMALL).architecture), Subclass),
        (Own, Own),
    ],
)
@pytest.mark.parametrize(("declared", "points"), [(None, 18), (1, 1)])
def test_the_agent_has_the_policy_of_the_module_and_its_values_in_points(
    make, own, declared, points, path, capsys
):
    network = make()
    big2.save_agent(network, path, rules="taiwan", points_per_reward=declared)
    assert network.training and "does not load" not in capsys.readouterr().err
    view, logits, values = first_turn(network, "taiwan")
    seen = big2.load_agent(path, network=own).inspect(view)
    np.testing.assert_allclose(seen.probabilities, logits.softmax(0), atol=1e-5)
    np.testing.assert_allclose(seen.move_values, values * points, atol=1e-4)
    # Release 2 would put values that follow the rules on the trainer's scale, whatever the file says.
    assert stored(path)["version"] == (3 if declared and network.observation == "extended" else 2)


@pytest.mark.parametrize("observation", big2.LAYOUTS)
def test_a_scorer_plays_as_it_did_and_needs_no_class(observation, path):
    scorer = big2.MoveScorer(observation, width=16)
    nn.init.normal_(scorer._head.weight)
    rules = THREE_OF_17 if observation == "general" else "classic"
    options = {"rules": rules, "observation": observation, "actions": "moves"}
    big2.save_agent(scorer, path, rules=rules, points_per_reward=10)
    games = big2.VectorEnv(4, 1, max_moves=1000, **options)
    turn, points = games.reset(), {}
    while len(points) < 4:
        scores, rows = (
            scorer(turn.observation, games.moves().padded(1000), turn.action_mask)[0],
            games.ask(path),
        )
        assert (scores[range(4), rows] > scores.amax(dim=1) - 1e-3).all()  # a near tie may go either way
        turn = games.step(rows)
        points = {row: turn.rewards[row].tolist() for row in np.flatnonzero(turn.done)} | points
    assert big2.play_games(path, 4, seed=1, rules=rules).scores.tolist() == [points[row] for row in range(4)]
    env = big2.SoloEnv(skip_forced=True, max_moves=1000, **options)
    _, value = scorer(**env.reset(seed=2)[0])
    view = env.game.view()
    assert big2.load_agent(path).inspect(view).value == pytest.approx(10 * value.item(), abs=1e-3)
    assert big2.load_agent(f"search:{path},worlds=2").choose(view) in view.legal_moves()
    assert len(big2.analyse(view, worlds=2, agent=path)) == len(view.legal_moves())


@pytest.mark.parametrize("own", [None, Subclass])
@pytest.mark.parametrize(("bonus", "version"), [(None, 2), (True, 2), (False, 3)])
def test_the_bonus_for_a_sure_win_is_as_declared(own, bonus, version, path):
    network = (own or big2.Network)(big2.Network(**SMALL).architecture)
    nn.init.zeros_(network.head.weight)
    big2.save_agent(network, path, sure_win_bonus=bonus)
    chances = big2.load_agent(path, network=own).inspect(last_turn()).probabilities
    assert chances.max() == pytest.approx(1 / len(chances) if bonus is False else 1)
    assert stored(path)["version"] == version


def test_the_champion_saved_again_is_the_champion_without_its_history(path):
    big2.save_agent(big2.load_agent("champion:classic").network, path)
    assert np.array_equal(*(big2.play_games(agent, 20, seed=1).scores for agent in (path, "champion")))
    assert stored(path)["history"] == []


@pytest.mark.parametrize("make", [lambda: big2.Network(**SMALL), lambda: big2.MoveScorer(width=8)])
def test_training_starts_from_it_with_the_same_points_and_keeps_the_note(make, path, tmp_path):
    big2.save_agent(make(), path, rules="taiwan", note="cloned\nfrom 王's games", points_per_reward=100)
    tiny = {"games": 8, "games_per_update": 8, "eval_deals": 2, "workers": 1, "learning_rate": 1e-9}
    run, view = big2.train(tmp_path / "run", init=path, **tiny), big2.Game(3, "taiwan").view()
    before, after = (big2.load_agent(agent).inspect(view) for agent in (path, run.path))
    np.testing.assert_allclose(after.move_values, before.move_values, atol=1e-3)
    np.testing.assert_allclose(after.probabilities, before.probabilities, atol=1e-4)
    noted, trained = read_agent(run.path / "agent.safetensors")[1].history
    assert (noted.note, noted.games, noted.core_hours, trained.games) == ("cloned\nfrom 王's games", 0, 0, 8)


@pytest.mark.parametrize(
    ("settings", "cause"), [({"width": 5}, "do not fit"), ({"gain": 2.0}, "other outputs")]
)
def test_a_module_that_its_class_does_not_rebuild_is_saved_with_a_warning(settings, cause, path, capsys):
    class Rebuilt(Own):
        def __init__(self):
            super().__init__(**settings)

    network = Own(**settings)
    big2.save_agent(network, path)
    assert cause in capsys.readouterr().err
    view, logits, _ = first_turn(network)
    seen = big2.load_agent(path, network=Rebuilt).inspect(view)
    np.testing.assert_allclose(seen.probabilities, logits.softmax(0), atol=1e-5)


def diverged():
    network = big2.Network(**SMALL)
    nn.init.constant_(network.head.bias, torch.nan)
    return network


@pytest.mark.parametrize(
    ("make", "options", "cause"),
    [
        (lambda: big2.Network, {}, "takes a torch module"),
        (lambda: nn.Linear(3, 2), {}, "must take one big2.Inputs"),
        (diverged, {}, "NaN"),
        (Own, {"points_per_reward": 0}, "points_per_reward is 0"),
        (Own, {"sure_win_bonus": "maybe"}, "sure_win_bonus is 'maybe'"),
        (Own, {"note": 7}, "the note must be a text"),
        (Own, {"rules": THREE_OF_17}, "Use the general observation"),
        (Own, {"rules": "poker"}, "poker"),
        (lambda: big2.MoveScorer("classic"), {"rules": "taiwan"}, "cannot describe the rules"),
    ],
)
def test_a_refusal_leaves_the_earlier_file(make, options, cause, path):
    big2.save_agent(Own(), path)
    earlier = path.read_bytes()
    with pytest.raises(big2.Big2Error, match=cause):
        big2.save_agent(make(), path, **options)
    assert path.read_bytes() == earlier


def test_saving_draws_none_of_the_callers_random_numbers(path):
    modules, state = (big2.MoveScorer(width=4), Own()), torch.get_rng_state()
    for module in modules:
        big2.save_agent(module, path)
    assert torch.equal(torch.get_rng_state(), state)


def value_of(path):
    return big2.load_agent(path).inspect(big2.Game(1).view()).value


@pytest.mark.parametrize("make", [big2.MoveScorer, lambda: big2.Network(observation="extended", **SMALL)])
@pytest.mark.parametrize(
    "wrap", [nn.DataParallel, torch.optim.swa_utils.AveragedModel, partial(torch.compile, backend="eager")]
)
def test_a_wrapped_module_is_saved_without_its_wrapper(make, wrap, path):
    big2.save_agent(network := make(), path)
    plain = value_of(path)
    big2.save_agent(wrap(network), path)
    assert value_of(path) == plain


def test_a_scorer_is_saved_when_it_is_pruned_and_whatever_the_default_device(path):
    scorer = big2.MoveScorer()
    prune.l1_unstructured(scorer._context, "weight", 0.5)
    with torch.device("meta"):
        big2.save_agent(scorer, path)
    assert torch.equal(big2.load_agent(path).network.context.weight, scorer._context.weight)


def test_a_hook_that_changes_only_the_values_gets_a_warning(path, capsys):
    network = big2.Network(**SMALL)
    network.register_forward_hook(lambda _, __, outputs: (outputs[0], outputs[1] + 0.05))
    big2.save_agent(network, path)
    assert "gives other outputs" in capsys.readouterr().err


def test_a_file_in_the_place_of_its_folder_is_named(path):
    path.parent.touch()
    with pytest.raises(big2.Big2Error, match="is a file, not a folder"):
        big2.save_agent(big2.Network(**SMALL), path)
