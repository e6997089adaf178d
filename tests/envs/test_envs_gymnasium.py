"""`SoloEnv` and `SoloVectorEnv`."""

import copy
import pickle
import warnings
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import big2
from big2.engine.deals import seeded_deals
from big2.envs import GYMNASIUM_ID
from big2.rules import PRESETS

pytestmark = pytest.mark.filterwarnings("error")
SMALL_TABLE = {"base": "hong-kong", "players": 3}


class Passer:
    """Passes whenever it may, and notes the seats that it was asked for."""

    def __init__(self):
        self.seats, self.broken = set(), False

    def choose(self, view):
        if self.broken:
            raise RuntimeError("out of order")
        self.seats.add(view.seat)
        return view.legal_moves()[-1]


def random_actions(masks, random):
    return np.array([random.choice(np.flatnonzero(mask)) for mask in masks])


@pytest.mark.parametrize(
    ("opponents", "players"), [("heuristic", 4), ("random", 4), (["random", "greedy"], 3), ("random", 2)]
)
def test_gymnasium_check(opponents, players, monkeypatch):
    warnings.filterwarnings("ignore", "action .* is illegal")  # the check ignores masks
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    env = gymnasium.make(GYMNASIUM_ID, opponents=opponents, rules={"players": players})
    check_env(env, skip_render_check=opponents != "heuristic")


@pytest.mark.parametrize("rules", [*PRESETS, SMALL_TABLE, {"players": 2}], ids=str)
def test_seeded_games_pay_the_score_once(rules):
    env, random = big2.SoloEnv("random", rules=rules), np.random.default_rng(0)
    for seed in range(15):
        (observation, info), terminated = env.reset(seed=seed), False
        assert env.game.deal == big2.Game(seed, rules).deal
        while not terminated:
            view = env.game.view()
            assert view.seat == 0
            assert np.array_equal(observation, view.observe())
            assert np.array_equal(info["action_mask"], view.action_mask())
            assert np.array_equal(env.action_masks(), view.action_mask())
            action = random.choice(np.flatnonzero(info["action_mask"]))
            observation, reward, terminated, truncated, info = env.step(action)
            assert observation in env.observation_space
            assert (reward, terminated, truncated) == (env.game.scores[0], env.game.over, False)
        assert np.flatnonzero(env.action_masks()).tolist() == [big2.PASS_ACTION]
        with pytest.raises(big2.Big2Error, match="the game is over"):
            env.step(big2.PASS_ACTION)


@pytest.mark.parametrize("make", [lambda: big2.SoloEnv("random"), lambda: big2.SoloVectorEnv(3, "random")])
def test_a_seed_or_a_copy_repeats_the_random_opponents_too(make):
    def run(env):
        steps = []
        for _ in range(40):
            steps.append(env.step(env.action_masks().argmax(axis=-1)))
            if steps[-1][2] is True:
                env.reset()
        return steps

    env = make()
    env.reset(seed=3)
    twins = copy.deepcopy(env), pickle.loads(pickle.dumps(env)), copy.copy(env)
    expected = run(env)
    assert all(data_equivalence(run(twin), expected) for twin in twins)
    env.reset(seed=3)
    assert data_equivalence(run(env), expected)
    env.reset(seed=4)
    assert not data_equivalence(run(env), expected)


@pytest.mark.parametrize("make", [big2.SoloEnv, lambda bots: big2.SoloVectorEnv(4, bots)])
def test_three_opponents_keep_their_seats_and_one_that_fails_stops_the_game(make):
    bots = [Passer(), Passer(), Passer()]
    env = make(bots)
    env.reset(seed=0)
    env.step(env.action_masks().argmax(axis=-1))
    assert [bot.seats for bot in bots] == [{1}, {2}, {3}]
    bots[1].broken = True
    actions = env.action_masks().argmax(axis=-1)
    with pytest.raises(big2.AgentError, match="Passer raised RuntimeError: out of order"):
        env.step(actions)
    with pytest.raises(big2.Big2Error, match=r"call reset\(\)"):
        env.step(actions)
    with pytest.raises(big2.Big2Error, match="one agent or a list of 3"):
        make(bots[:2])


@pytest.mark.parametrize("make", [big2.SoloEnv, partial(big2.SoloVectorEnv, 2)])
def test_what_cannot_work_at_a_small_table_is_refused_at_once(make):
    with pytest.raises(big2.Big2Error, match="at a table of 3, the opponents are one agent or a list of 2"):
        make(["greedy"] * 3, rules=SMALL_TABLE)
    with pytest.raises(big2.Big2Error, match="the classic observation cannot describe"):
        make(rules={"players": 3}, observation="classic")


def test_solo_illegal_moves():
    strict, lenient = big2.SoloEnv(illegal="raise"), big2.SoloEnv()
    with pytest.raises(big2.Big2Error, match="no game yet"):
        strict.step(0)
    for env in strict, lenient:
        env.reset(seed=0)
    action, before = strict.action_masks().argmin(), strict.game.plays
    with pytest.raises(big2.IllegalMoveError):
        strict.step(action)
    assert strict.game.plays == before
    with pytest.warns(UserWarning, match="is illegal"):
        assert lenient.step(action)[1:4] == (-15, True, False)


@pytest.mark.parametrize(
    ("options", "penalty"),
    [
        ({}, 15),
        ({"rules": "taiwan", "max_episode_steps": 12, "disable_env_checker": True}, 417),
        ({"rules": SMALL_TABLE, "actions": "moves", "max_moves": 8, "skip_forced": True}, 210),
    ],
    ids=["classic", "truncated", "moves"],
)
@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
def test_the_vector_form_equals_gymnasiums_own_vector_of_solo_envs(options, penalty, mode):
    """Step for step, infos and illegal moves included, when both are given the same deals."""
    warnings.filterwarnings("ignore", ".* is illegal")
    ours = gymnasium.make_vec(GYMNASIUM_ID, 5, autoreset_mode=mode, **options)
    assert isinstance(ours, big2.SoloVectorEnv)

    class SameDeals(gymnasium.Wrapper):
        def reset(self, **_):
            return self.env.reset(options={"deal": ours.get_attr("game")[theirs.envs.index(self)].deal})

    theirs = gymnasium.vector.SyncVectorEnv(
        [lambda: SameDeals(gymnasium.make(GYMNASIUM_ID, **options))] * 5, autoreset_mode=mode
    )
    assert data_equivalence(ours.reset(seed=0), theirs.reset())
    random, rewards, truncations = np.random.default_rng(0), [], 0
    for _ in range(80):
        actions = random_actions(ours.action_masks(), random)
        actions[random.random(5) < 0.03] = min(500, ours.single_action_space.n - 1)
        step = ours.step(actions)
        assert step[0] in ours.observation_space
        assert data_equivalence(step, theirs.step(actions))
        rewards += step[1][step[2]].tolist()
        truncations += step[3].sum()
        if mode == "Disabled" and (ended := step[2] | step[3]).any():
            with pytest.raises(big2.Big2Error, match=f"game {ended.argmax()} is over"):
                ours.step(actions)
            seen = ours.reset(options={"reset_mask": ended})[0]
            assert data_equivalence(seen, theirs.reset(options={"reset_mask": ended})[0])
        for name in "action_masks", "rules", "action_space", "render_mode":
            assert data_equivalence(ours.call(name), theirs.get_attr(name))
    assert len(set(rewards)) > 5 and min(rewards) == -penalty
    assert bool(truncations) == ("max_episode_steps" in options)


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_make_vec_takes_a_step_limit_and_calls_for_masks(mode):
    envs = gymnasium.make_vec(GYMNASIUM_ID, 2, mode, max_episode_steps=2, rules=SMALL_TABLE)
    infos, truncations = envs.reset(seed=0)[1], []
    for _ in range(2):
        assert np.array_equal(envs.call("action_masks"), infos["action_mask"])
        *_, truncated, infos = envs.step(infos["action_mask"].argmax(axis=1))
        truncations.append(truncated.tolist())
    assert truncations == [[False, False], [True, True]]


def test_the_vector_form_deals_afresh_and_batches_its_opponents(monkeypatch):
    sizes, dealt = [], []
    agent = big2.PolicyAgent(lambda _, masks: sizes.append(len(masks)) or masks.argmax(axis=1), batched=True)

    def note_deals(*arguments):
        dealt.extend(map(tuple, hands := seeded_deals(*arguments)))
        return hands

    monkeypatch.setattr("big2.envs.solo_vector.seeded_deals", note_deals)
    envs = big2.SoloVectorEnv(64, agent)
    envs.reset(seed=0)
    sizes.clear()
    envs.step(envs.action_masks().argmax(axis=1))
    assert sizes == [64, 64, 64]
    for _ in range(40):
        envs.step(envs.action_masks().argmax(axis=1))
    assert len(set(dealt)) == len(dealt) > 128


def test_a_bad_vector_step_names_the_game_and_moves_none():
    envs = big2.SoloVectorEnv(3, illegal="raise")
    with pytest.raises(big2.Big2Error, match="no game yet"):
        envs.step([0, 0, 0])
    envs.reset(seed=0)
    masks, before = envs.action_masks(), pickle.dumps(envs)
    legal = masks.argmax(axis=1)
    for actions, message in [
        ([legal[0], masks[1].argmin(), legal[2]], r"game 1: action \d+ is illegal"),
        ([legal[0], legal[1], -1], "game 2: action -1 is out of range"),
        (legal[:2], "takes 3 integer actions"),
        (legal.astype(float), "takes 3 integer actions"),
    ]:
        with pytest.raises(big2.Big2Error, match=message):
            envs.step(actions)
    with pytest.raises(big2.Big2Error, match="no reset options"):
        envs.reset(options={"deal": []})
    with pytest.raises(big2.Big2Error, match="reset_mask is 3 bools"):
        envs.reset(seed=1, options={"reset_mask": [0, 2]})
    assert pickle.dumps(envs) == before


def test_what_only_separate_environments_can_do_says_what_to_use():
    envs = big2.SoloVectorEnv(2)
    for attempt in (
        lambda: envs.reset(seed=[1, 2]),
        lambda: envs.call("reset", seed=1),
        lambda: envs.set_attr("rules", "taiwan"),
        envs.render,
    ):
        with pytest.raises((big2.Big2Error, AttributeError), match="vectorization_mode='sync'"):
            attempt()


@pytest.mark.parametrize(
    "options",
    [{"num_envs": 0}, {"autoreset_mode": "Never"}, {"max_episode_steps": 0}, {"render_mode": "ansi"}],
)
def test_bad_vector_settings(options):
    with pytest.raises(
        big2.Big2Error, match=r"must be a whole number|unknown autoreset_mode|does not render"
    ):
        big2.SoloVectorEnv(**options)
