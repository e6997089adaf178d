"""`big2.env()` and `big2.parallel_env()`."""

import copy
import pickle
import subprocess
import sys
import warnings
from functools import partial

import numpy as np
import pettingzoo
import pytest
from pettingzoo import test as checks
from pettingzoo.test.state_test import state_test

import big2
from big2.rules import PRESETS

pytestmark = pytest.mark.filterwarnings("error")

AGENTS = ["player_0", "player_1", "player_2", "player_3"]
RANKS = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2"]
A_SUIT_EACH = [" ".join(rank + suit for rank in RANKS) for suit in "DCHS"]
TABLES = ["classic", {"base": "hong-kong", "players": 3}, {"base": "taiwan-online", "players": 2}]
ILLEGAL = 13  # two cards, on the single that opens a classic game


def random_action(observation, random):
    return random.choice(np.flatnonzero(observation["action_mask"]))


def started(make=big2.env, **options):
    env = make(**options)
    env.reset(seed=5)
    return env


@pytest.mark.parametrize("rules", TABLES, ids=str)
def test_pettingzoos_own_checks(rules):
    aec, parallel = partial(big2.env, rules=rules), partial(big2.parallel_env, rules=rules)
    warnings.filterwarnings(
        "ignore", "Observation (space for|is not a NumPy)"
    )  # any dict, in PettingZoo 1.24
    checks.api_test(aec(), num_cycles=100)
    checks.parallel_api_test(parallel(), num_cycles=100)
    checks.seed_test(aec, num_cycles=100)
    warnings.filterwarnings("ignore", "action .* is illegal")  # the last two ignore masks
    checks.parallel_seed_test(parallel)
    state_test(aec(illegal="penalty"), parallel())


@pytest.mark.skipif(not hasattr(pettingzoo, "make"), reason="PettingZoo has a registry from 1.27")
def test_registered():
    import big2.envs

    assert pettingzoo.make("aec", "big2_v0", rules="taiwan").rules == PRESETS["taiwan"]
    assert isinstance(pettingzoo.make("parallel", "big2_v0"), pettingzoo.ParallelEnv)
    assert str(big2.env()) == "big2_v0"


@pytest.mark.parametrize(
    ("rules", "layout"),
    [*((rules, "full") for rules in [*PRESETS, *TABLES[1:]]), ("classic", "classic"), ("taiwan", "extended")],
    ids=str,
)
def test_seeded_games_match_game_and_pay_each_seat_once(rules, layout):
    env, random = big2.env(rules=rules, observation=layout), np.random.default_rng(0)
    for seed in range(15):
        env.reset(seed=seed)
        game, paid, announced = big2.Game(seed, rules), {agent: [] for agent in env.agents}, []
        for agent in env.agent_iter():
            observation, reward, terminated, truncated, _ = env.last()
            paid[agent] += [reward] if reward else []
            assert (terminated, truncated) == (game.over, False)
            assert game.over or agent == AGENTS[game.seat]
            seat = random.integers(env.rules.players)
            for name, seen in (agent, observation), (AGENTS[seat], env.observe(AGENTS[seat])):
                view = game.view(AGENTS.index(name))
                assert seen in env.observation_space(name)
                assert np.array_equal(seen["observation"], view.observe(layout))
                assert np.array_equal(seen["action_mask"], view.action_mask())
            action = None if terminated else random_action(observation, random)
            env.step(action)
            announced += [list(env.rewards.values())] if any(env.rewards.values()) else []
            if not terminated:
                game.play(action)
        assert list(paid.values()) == [[score] if score else [] for score in game.scores]
        assert announced == [list(game.scores)]
        assert sum(announced[0]) == 0


@pytest.mark.parametrize("rules", [*TABLES, "taiwan"], ids=str)
def test_parallel_games_move_one_seat_a_step(rules):
    env, random = big2.parallel_env(rules=rules), np.random.default_rng(0)
    agents = AGENTS[: env.rules.players]
    for seed in range(10):
        (observations, infos), game = env.reset(seed=seed), big2.Game(seed, rules)
        while env.agents:
            mover = AGENTS[game.seat]
            assert [agent for agent in agents if infos[agent]["on_turn"]] == [mover]
            assert [agent for agent in agents if observations[agent]["action_mask"].any()] == [mover]
            action = random_action(observations[mover], random)
            others = dict.fromkeys(agents, 0) if seed % 2 else {}
            observations, rewards, terminations, _, infos = env.step({**others, mover: action})
            game.play(action)
            assert tuple(rewards.values()) == game.scores
            assert terminations == dict.fromkeys(agents, game.over)
            assert env.state() in env.state_space
        assert game.over


def test_state_shows_all_hands_and_the_table():
    env = big2.env()
    env.reset(options={"deal": A_SUIT_EACH})  # seat 0 opens with 3D
    env.step("4C")
    env.step("pass")
    state = env.state_layout.named(env.state().astype(np.int8))
    seats = state["seats"]
    assert [np.flatnonzero(hand).tolist() for hand in seats["hand"]] == [
        [card for card in range(suit, 52, 4) if card not in (0, 5)] for suit in range(4)
    ]
    assert np.argwhere(seats["played"]).tolist() == [[0, 0], [1, 5]]
    assert seats["on_top"].tolist() == [0, 1, 0, 0]
    assert seats["passed"].tolist() == [0, 0, 1, 0]
    assert seats["to_move"].tolist() == [0, 0, 0, 1]
    assert np.flatnonzero(state["trick"]["cards"]).tolist() == [5]


def test_a_small_table_has_no_seat_for_the_rest():
    env = big2.env(rules={"players": 2})
    env.reset(options={"deal": A_SUIT_EACH[2:], "leader": 1})
    assert (env.agents, env.agent_selection, env.game.plays) == (AGENTS[:2], "player_1", ())
    seats = env.state_layout.named(env.state().astype(np.int8))["seats"]
    assert seats["hand"].sum(axis=1).tolist() == [13, 13, 0, 0]
    with pytest.raises(big2.Big2Error, match="unknown agent 'player_2'"):
        env.observe("player_2")
    with pytest.raises(big2.Big2Error, match="a deal is a list of 2 hands"):
        env.reset(options={"deal": A_SUIT_EACH})


def test_a_seed_fixes_the_following_deals_and_a_fixed_deal_is_dealt_once():
    def deals(seed):
        env = big2.env()
        env.reset(seed=seed, options={"deal": A_SUIT_EACH})
        return [env.game.deal] + [env.reset() or env.game.deal for _ in range(3)]

    assert deals(1) == deals(1) != deals(2)
    assert deals(1)[0] == tuple(A_SUIT_EACH)
    assert len(set(deals(1))) == 4


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_keeps_the_game_and_goes_its_own_way(clone):
    def finish(env):
        for _ in env.agent_iter():
            observation, _, terminated, _, _ = env.last()
            env.step(None if terminated else observation["action_mask"].argmax())
        plays = env.game.plays
        env.reset()
        return plays, env.game.deal

    env = started()
    env.step(big2.PASS_ACTION)
    twin, before = clone(env), env.game.plays
    ending = finish(twin)
    assert env.game.plays == before == ending[0][:2]
    assert finish(env) == ending


@pytest.mark.parametrize("kind", [int, np.int32, np.uint16, np.array])
def test_any_kind_of_integer_is_an_action(kind):
    env = started()
    env.step(kind(big2.PASS_ACTION))
    assert str(env.game.plays[-1].move) == "pass"


@pytest.mark.parametrize(
    ("illegal", "action", "message"),
    [
        ("raise", ILLEGAL, "action 13 is illegal: "),
        ("raise", -1, "out of range"),
        ("penalty", 1695, "out of range"),
        ("penalty", 2**70, "out of range"),
        ("penalty", 1.0, "1.0 is not a move"),
        ("penalty", None, "None is not a move"),
    ],
)
def test_a_bad_action_changes_nothing(illegal, action, message):
    env = started(illegal=illegal)
    before = pickle.dumps(env)
    with pytest.raises(big2.Big2Error, match=message):
        env.step(action)
    assert pickle.dumps(env) == before


@pytest.mark.parametrize("rules", TABLES, ids=str)
def test_a_penalty_ends_the_game_for_every_seat_and_warns_once(rules):
    env = started(rules=rules, illegal="penalty")
    offender, action = env.agent_selection, env.last()[0]["action_mask"].argmin()
    with pytest.warns(UserWarning, match="is illegal.*The game ends with a reward of -"):
        env.step(action)
    rewards = {}
    for agent in env.agent_iter():
        observation, rewards[agent], terminated, _, _ = env.last()
        assert terminated and not observation["action_mask"].any()
        env.step(None)
    assert [agent for agent in rewards if rewards[agent] < 0] == [offender]
    assert len(rewards) == env.rules.players and sum(rewards.values()) == 0
    env.reset(seed=5)
    assert not any(env.rewards.values())
    env.step(action)  # a second warning would be an error here
    assert env.rewards == rewards


def test_use_before_reset_and_after_the_end():
    env = big2.env(illegal="penalty")
    for call in lambda: env.step(0), env.last, env.agent_iter, env.state, lambda: env.observe("player_0"):
        with pytest.raises(big2.Big2Error, match=r"no game yet: call reset\(\)"):
            call()
    env.reset(seed=5)
    with pytest.warns(UserWarning):
        env.step(ILLEGAL)
    for _ in AGENTS:
        with pytest.raises(big2.Big2Error, match=r"the game is over.*step\(None\)"):
            env.step(0)
        env.step(None)
    with pytest.raises(big2.Big2Error, match="the game is over"):
        env.step(None)


def test_parallel_refuses_bad_steps():
    env = big2.parallel_env()
    with pytest.raises(big2.Big2Error, match="no game yet"):
        env.step({})
    env.reset(options={"deal": A_SUIT_EACH})
    for actions, message in [
        ({"player_0": 0}, "the turn of player_1"),
        ({"player_1": 0, "player_4": 0}, "unknown agent 'player_4'"),
        ([0, 0, 0, 0], "takes a dict"),
    ]:
        with pytest.raises(big2.Big2Error, match=message):
            env.step(actions)
    assert len(env.game.plays) == 1
    with pytest.warns(UserWarning, match="is illegal"):
        assert list(env.step({"player_1": ILLEGAL})[1].values()) == [5, -15, 5, 5]
    with pytest.raises(big2.Big2Error, match="the game is over"):
        env.step({"player_1": 0})


@pytest.mark.parametrize("make", [big2.env, big2.parallel_env, big2.SoloEnv])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"options": {"deals": A_SUIT_EACH}}, "unknown reset option 'deals'. Did you mean 'deal'"),
        ({"options": A_SUIT_EACH}, "options must be a dict"),
        ({"seed": 9, "options": {"deal": A_SUIT_EACH[:3]}}, "a deal is a list of 4 hands"),
        ({"seed": 9, "options": {"leader": 4}}, "the leader"),
        ({"seed": -1}, "a seed must be"),
    ],
)
def test_a_bad_reset_changes_nothing(make, arguments, message):
    env = started(make)
    before = pickle.dumps(env)
    with pytest.raises(big2.Big2Error, match=message):
        env.reset(**arguments)
    assert pickle.dumps(env) == before


@pytest.mark.parametrize("make", [big2.env, big2.parallel_env, big2.SoloEnv])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"illegal": "penalise"}, "Did you mean 'penalty'"),
        ({"render_mode": "rgb"}, "unknown render_mode"),
        ({"observation": "ful"}, "Did you mean 'full'"),
        ({"observation": "classic", "rules": "taiwan"}, "cannot describe the rules"),
    ],
)
def test_bad_settings(make, options, message):
    with pytest.raises(big2.Big2Error, match=message):
        make(**options)


def test_ansi_rendering():
    env = big2.env(render_mode="ansi")
    env.reset(options={"deal": A_SUIT_EACH})
    assert A_SUIT_EACH[1] in env.render()
    assert "seat 1 to beat 3D" in env.render()
    with pytest.raises(big2.Big2Error, match="with a render_mode"):
        started().render()


@pytest.mark.parametrize("make", [big2.env, big2.parallel_env, big2.SoloEnv])
def test_pictures_follow_the_game_and_survive_a_copy(make):
    env = started(make, render_mode="rgb_array")
    first = env.render()
    assert (first.dtype, first.ndim, first.shape[2]) == (np.uint8, 3, 3)
    twin = pickle.loads(pickle.dumps(env))
    env.reset(seed=6)
    assert not np.array_equal(env.render(), first)
    env.close()
    assert np.array_equal(twin.render(), first)
    twin.close()


@pytest.mark.parametrize("rules", TABLES, ids=str)
def test_drawing_goes_on_after_something_else_has_quit_pygame(rules, monkeypatch):
    import pygame

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    window, pictures = (started(render_mode=mode, rules=rules) for mode in ("human", "rgb_array"))
    picture = pictures.render()
    pygame.quit()
    assert np.array_equal(pictures.render(), picture)
    window.render()
    assert pygame.display.get_init()
    pygame.quit()
    window.close()
    pictures.close()


def test_opening_an_environment_imports_neither_torch_nor_pygame():
    program = """
import sys, gymnasium, big2
gymnasium.make("big2.envs:Big2Solo-v0").reset()
for env in big2.env(render_mode="ansi"), big2.parallel_env(), big2.SoloVectorEnv(2, actions="moves"):
    env.reset()
print({"torch", "pygame"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
