"""`VectorEnv` is the same game as `Game`, many times over."""

import copy
import pickle

import numpy as np
import pytest

import big2
from big2.cards import from_bits
from big2.engine.deals import seeded_deals
from big2.envs.batches import MAX_GAMES
from big2.observations import LAYOUTS


def snapshot(turn):
    return [array.tolist() for array in turn]


@pytest.mark.parametrize(
    ("rules", "observation"), [("classic", "classic"), ("hong-kong", "extended"), ("taiwan", "full")]
)
def test_it_agrees_with_game_through_endings_and_new_deals(rules, observation):
    envs = big2.VectorEnv(6, seed=5, rules=rules, observation=observation)
    deals = ([from_bits(hand, envs.rules.suits) for hand in hands] for hands in seeded_deals(5, 0, 100))
    games = [big2.Game.from_deal(next(deals), rules) for _ in range(6)]
    assert games[0].deal == big2.Game(5, rules).deal
    turn, endings = envs.reset(), 0
    for _ in range(200):
        for row, game in enumerate(games):
            assert (turn.done[row], tuple(turn.rewards[row])) == (game.over, game.scores)
            if game.over:
                game = games[row] = big2.Game.from_deal(next(deals), rules)
                endings += 1
            view = game.view()
            assert turn.seat[row] == view.seat
            assert np.array_equal(turn.observation[row], view.observe(observation))
            assert np.array_equal(turn.action_mask[row], view.action_mask())
        actions = envs.sample_actions()
        for game, action in zip(games, actions, strict=True):
            game.play(action)
        turn = envs.step(actions)
    assert endings >= 6


def test_a_seed_repeats_the_deals_and_the_sampled_actions():
    def run(envs, seed=None):
        turn = envs.reset(seed)
        for _ in range(90):
            turn = envs.step(envs.sample_actions())
        return snapshot(turn)

    envs = big2.VectorEnv(4, seed=1)
    first = run(envs)
    assert run(envs) != first
    assert run(envs, 1) == first == run(big2.VectorEnv(4, seed=1)) != run(big2.VectorEnv(4, seed=2))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
def test_a_copy_goes_on_by_itself(clone):
    envs = big2.VectorEnv(4, seed=1)
    envs.reset()
    envs.step(envs.sample_actions())
    twin = clone(envs)
    for _ in range(90):
        assert snapshot(twin.step(twin.sample_actions())) == snapshot(envs.step(envs.sample_actions()))


def test_sampled_actions_are_uniform_over_the_legal_ones():
    envs = big2.VectorEnv(1, seed=1, rules="standard")
    mask = envs.reset().action_mask[0]
    counts = np.bincount([envs.sample_actions()[0] for _ in range(200 * mask.sum())], minlength=len(mask))
    assert mask.sum() > 1 and not counts[~mask].any()
    assert np.abs(counts[mask] - 200).max() < 60


@pytest.mark.parametrize(
    ("action", "error", "cause"),
    [
        (407, big2.IllegalMoveError, "game 5: action 407 is illegal: "),
        (1695, big2.InvalidMoveError, "game 5: action 1695 is out of range"),
        (-1, big2.InvalidMoveError, "game 5: action -1 is out of range"),
    ],
)
def test_a_bad_action_names_its_game_and_steps_none(action, error, cause):
    envs, untouched = big2.VectorEnv(8, seed=0), big2.VectorEnv(8, seed=0)
    turn, _ = envs.reset(), untouched.reset()
    before, actions = snapshot(turn), envs.sample_actions()
    with pytest.raises(error, match=cause):
        envs.step([*actions[:5], action, *actions[6:]])
    assert snapshot(turn) == before
    assert snapshot(envs.step(actions)) == snapshot(untouched.step(actions))


def test_the_mask_holds_the_legal_moves_and_nothing_left_over():
    envs = big2.VectorEnv(300, seed=1)
    for step in range(90):
        turn = envs.step(envs.sample_actions()) if step % 70 else envs.reset()
        moves = envs.moves()
        assert turn.action_mask[moves.owners, moves.actions].all()
        assert np.count_nonzero(turn.action_mask) == len(moves.actions)


@pytest.mark.parametrize("observation", LAYOUTS)
@pytest.mark.parametrize("actions", ["ids", "moves"])
def test_what_a_caller_writes_to_a_turn_is_gone_after_the_next_step(observation, actions):
    envs, twin = (big2.VectorEnv(300, seed=1, observation=observation, actions=actions) for _ in range(2))
    turn, _ = envs.reset(), twin.reset()
    for step in range(20):
        for array in turn:
            array.fill(step % 2)
        turn, expected = envs.step(envs.sample_actions()), twin.step(twin.sample_actions())
        assert all(map(np.array_equal, turn, expected))


def test_an_action_that_only_an_edited_mask_allows_is_refused():
    envs = big2.VectorEnv(300, seed=1)
    envs.reset().action_mask.fill(True)
    with pytest.raises(big2.IllegalMoveError, match="game 0: action 407 is illegal"):
        envs.step(np.full(300, 407))


def test_misuse():
    envs = big2.VectorEnv(2)
    with pytest.raises(big2.Big2Error, match=r"call reset\(\)"):
        envs.step([0, 0])
    envs.reset()
    for actions in ([0], [[0, 0]], [0.0, 0.0], 0):
        with pytest.raises(big2.InvalidMoveError, match="step takes 2 integer actions"):
            envs.step(actions)
    for num_games in (0, MAX_GAMES + 1, 2.0):
        with pytest.raises(big2.Big2Error, match="num_games must be a whole number from 1"):
            big2.VectorEnv(num_games)
    with pytest.raises(big2.Big2Error, match="the classic observation cannot describe"):
        big2.VectorEnv(2, rules="standard", observation="classic")
