"""The environments with 17 cards, a table's own scoring, and dragons."""

from functools import partial

import numpy as np
import pytest
from pettingzoo.test import api_test

import big2

from support.tables import DRAGON_SEED, THREE_OF_17

FITTING = {"rules": THREE_OF_17, "actions": "moves", "observation": "general"}
DRAGONS = "standard with dragon=true"
MAKERS = [
    big2.env,
    big2.parallel_env,
    big2.SoloEnv,
    partial(big2.SoloVectorEnv, 2),
    partial(big2.VectorEnv, 2),
]


@pytest.mark.parametrize("make", MAKERS)
def test_what_cannot_describe_the_rules_is_refused_in_one_line(make):
    for changes, cause in [
        ({"actions": "ids"}, "use actions='moves' and observation='general'"),
        *(
            ({"observation": name}, "counts only 13 cards")
            for name in ("full", "compact", "extended", "classic")
        ),
        ({"observation": "extended", "rules": {"multipliers": "11:2"}}, "no name for this scoring"),
    ]:
        with pytest.raises(big2.Big2Error, match=f"^.*{cause}.*$"):
            make(**FITTING | changes)


@pytest.mark.filterwarnings("ignore")
def test_pettingzoo_accepts_17_cards():
    api_test(big2.env(**FITTING), num_cycles=60)


@pytest.mark.parametrize("skip_forced", [False, True])
def test_a_vector_env_plays_17_cards_as_one_game_does(skip_forced):
    games, env = (
        big2.VectorEnv(1, seed=5, skip_forced=skip_forced, **FITTING),
        big2.env(skip_forced=skip_forced, **FITTING),
    )
    turn = games.reset()
    env.reset(seed=5)
    while not turn.done[0]:
        seen = env.last()[0]
        assert env.observation_space(env.agent_selection).contains(seen)
        assert (turn.observation[0] == seen["observation"]).all() and turn.seat[0] == env.game.seat
        (action,) = games.sample_actions()
        turn = games.step([action])
        env.step(action)
    assert turn.rewards[0].tolist() == list(env.game.scores) and env.game.over


@pytest.mark.parametrize("actions", ["ids", "moves"])
def test_a_dragon_is_an_episode_of_one_step(actions):
    game, options = big2.Game(DRAGON_SEED, DRAGONS), {"rules": DRAGONS, "actions": actions}
    env, totals = big2.env(**options), []
    env.reset(seed=DRAGON_SEED)
    for agent in env.agent_iter():
        seen, reward, over, *_ = env.last()
        assert over or (reward, seen["action_mask"].sum()) == (0, 1)
        totals.append((agent, reward))
        env.step(None if over else seen["action_mask"].argmax())
    assert len(totals) == 5 and dict(totals) == dict(zip(env.possible_agents, game.scores, strict=True))

    env = big2.parallel_env(**options)
    _, infos = env.reset(seed=DRAGON_SEED)
    _, rewards, ended, *_ = env.step({agent: 0 for agent, info in infos.items() if info["on_turn"]})
    assert tuple(rewards.values()) == game.scores and all(ended.values())

    env = big2.SoloEnv(**options)
    env.reset(seed=DRAGON_SEED)
    assert env.step(env.action_masks().argmax())[1:3] == (game.scores[0], True)
    with pytest.raises(big2.Big2Error, match="the game is over"):
        env.step(0)


@pytest.mark.parametrize("actions", ["ids", "moves"])
def test_the_vector_envs_meet_dragons(actions):
    turn = big2.VectorEnv(1, seed=DRAGON_SEED, rules=DRAGONS, actions=actions).reset()
    second = big2.VectorEnv(2, seed=DRAGON_SEED, rules="standard", actions=actions).reset()
    assert (
        not turn.done[0] and not turn.rewards.any() and (turn.observation[0] == second.observation[1]).all()
    )

    envs = big2.SoloVectorEnv(
        10_000,
        "greedy",
        rules=DRAGONS,
        actions=actions,
        observation="compact",
        max_moves=2 if actions == "moves" else None,
    )
    envs.reset(seed=0)
    _, rewards, ended, *_ = envs.step(envs.action_masks().argmax(axis=1))
    dragons = np.isin(rewards, (-39, 117))
    assert dragons.any() and ended[dragons].all()
