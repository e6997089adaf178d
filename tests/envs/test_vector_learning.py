"""What `VectorEnv` gives beside its turns: the global state, a network's inputs, and agents' moves."""

import copy
import pickle

import numpy as np
import pytest
import torch

import big2

from support.tables import DRAGON_SEED, THREE_OF_17

MODES = pytest.mark.parametrize("actions", ["ids", "moves"])


@pytest.mark.parametrize(
    ("rules", "observation", "actions"),
    [
        ("classic", "compact", "ids"),
        ("classic", "compact", "moves"),
        ("hong-kong with players=3", "extended", "ids"),
        (THREE_OF_17, "general", "moves"),
    ],
)
def test_state_inputs_and_answers_are_those_of_a_single_game(rules, observation, actions):
    options = {"rules": rules, "actions": actions} | (
        {} if observation == "compact" else {"observation": observation}
    )
    games, table, champion = big2.VectorEnv(3, 7, **options), big2.env(**options), big2.load_agent("champion")
    games.reset()
    table.reset(seed=7)
    while not table.game.over:
        view, inputs, moves = table.game.view(), games.inputs(), games.moves()
        assert np.array_equal(games.state()[0], table.state()) and games.state().dtype == np.float32
        assert np.array_equal(inputs.states[0], view.observe(observation))
        assert np.array_equal(inputs.moves, moves.features) and np.array_equal(inputs.owners, moves.owners)
        action = games.ask("champion")[0]
        move = view.move(action) if actions == "ids" else table.listed_moves()[action]
        assert move == champion.choose(view)
        chosen = games.sample_actions()
        games.step(chosen)
        table.step(chosen[0])


@MODES
def test_after_a_dragon_all_describe_the_next_deal(actions):
    games = big2.VectorEnv(1, DRAGON_SEED, rules="standard with dragon=true", actions=actions)
    without = big2.VectorEnv(2, DRAGON_SEED, rules="standard", actions=actions)
    games.reset(), without.reset()
    assert np.array_equal(games.state()[0], without.state()[1])
    assert torch.equal(games.inputs().states[0], without.inputs().states[1])
    assert games.ask("heuristic")[0] == without.ask("heuristic")[1]


def test_the_state_holds_each_games_own_hands():
    games = big2.VectorEnv(50, 1, observation="compact")
    games.reset()
    for _ in range(90):
        turn = games.step(games.sample_actions())
    seats = games.state_layout.named(games.state().astype(np.int8))["seats"]
    assert np.array_equal(seats["to_move"].argmax(axis=1), turn.seat)
    assert np.array_equal(
        seats["hand"][range(50), turn.seat], games.layout.named(turn.observation)["hand"]["cards"]
    )
    assert ((seats["hand"] + seats["played"]).sum(axis=1) == 1).all()


def test_inputs_follow_the_network_or_else_the_environment_and_are_the_callers_own():
    games = big2.VectorEnv(5, 1, observation="extended", actions="moves", max_moves=3)
    games.reset()
    turn = games.step(games.sample_actions())
    inputs, network = games.inputs(), big2.Network(state_width=8)
    assert np.array_equal(inputs.states, turn.observation) and inputs.history is None
    with pytest.raises(big2.Big2Error, match="reads the 'compact' layout"):
        network(inputs)
    network.history_length = 4
    assert games.inputs(network).history.any(dim=2).tolist() == [[False, False, True, True]] * 5
    logits = network(games.inputs(network))[0]
    assert np.array_equal(inputs.padded(logits) > -1e9, turn.action_mask)
    assert torch.equal(inputs.padded(logits)[torch.tensor(turn.action_mask)], logits)
    inputs.moves.zero_()
    inputs.starts.zero_()
    assert games.moves().features.any() and games.moves().counts.all()


@MODES
def test_agents_that_are_asked_score_as_in_play_games(actions):
    class Bot:
        def choose(self, view):
            return view.legal_moves()[0]

    seated = ["champion", Bot(), "heuristic", "champion"]
    games = big2.VectorEnv(8, 4, actions=actions, max_moves=1000 if actions == "moves" else None)
    turn, scores, chosen = games.reset(), {}, np.zeros(8, np.int64)
    while len(scores) < 8:
        for seat, agent in enumerate(seated):
            chosen[turn.seat == seat] = games.ask(agent, turn.seat == seat)
        turn = games.step(chosen)
        scores = {row: turn.rewards[row].tolist() for row in np.flatnonzero(turn.done)} | scores
    assert [scores[row] for row in range(8)] == big2.play_games(seated, 8, seed=4).scores.tolist()


def test_a_play_that_does_not_fit_in_the_list_becomes_another_play():
    short, whole = big2.VectorEnv(200, 1, actions="moves", max_moves=3), big2.VectorEnv(200, 1)
    short.reset(), whole.reset()
    moves, wanted = short.moves(), whole.ask("greedy")
    given = moves.actions[moves.starts[:-1] + short.ask("greedy")]
    listed = np.bincount(moves.owners, moves.actions == wanted[moves.owners]) > 0
    assert 0 < listed.sum() < 200 and np.array_equal(given == wanted, listed)
    assert np.array_equal(given == big2.PASS_ACTION, wanted == big2.PASS_ACTION)


def test_a_seed_repeats_an_agents_draws_in_copies_too():
    games = big2.VectorEnv(64, 1)
    games.reset()
    first = games.ask("random")
    copies = [copy.copy(games), pickle.loads(pickle.dumps(games))]
    second = games.ask("random")
    assert not np.array_equal(first, second) and all(
        np.array_equal(one.ask("random"), second) for one in copies
    )
    games.reset(1)
    assert np.array_equal(games.ask("random"), first)


def test_mistakes():
    games = big2.VectorEnv(2, 1)
    for call in (games.state, games.inputs, lambda: games.ask("greedy")):
        with pytest.raises(big2.Big2Error, match="reset"):
            call()
    games.reset()
    with pytest.raises(big2.Big2Error, match="where takes 2 bools"):
        games.ask("greedy", [0, 1])
    with pytest.raises(big2.AgentError, match="champion"):
        games.ask("champoin")
    with pytest.raises(big2.Big2Error, match="for an agent, use ask"):
        games.inputs("champion")


def test_inputs_follow_the_network_inside_a_wrapper():
    games, network = big2.VectorEnv(2, 1), big2.Network(observation="extended")
    games.reset()
    assert torch.equal(games.inputs(torch.nn.DataParallel(network)).states, games.inputs(network).states)
