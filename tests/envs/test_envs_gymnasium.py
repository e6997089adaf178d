"""`SoloEnv` and `SoloVectorEnv`."""

import copy
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import big2
from big2.engine.deals import seeded_deals
from big2.envs import GYMNASIUM_ID
from big2.game import game_at
from big2.rules import PRESETS

pytestmark = pytest.mark.filterwarnings("error")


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


@pytest.mark.parametrize("opponents", ["heuristic", "random"])
def test_gymnasium_check(opponents, monkeypatch):
    warnings.filterwarnings("ignore", "action .* is illegal")  # the check ignores masks
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    check_env(gymnasium.make(GYMNASIUM_ID, opponents=opponents), skip_render_check=opponents == "random")


@pytest.mark.parametrize("rules", PRESETS)
def test_seeded_games_pay_the_score_once(rules):
    env, random = big2.SoloEnv("random", rules=rules), np.random.default_rng(0)
    for seed in range(25):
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
    with pytest.raises(big2.Big2Error, match="one agent or a list of three"):
        make(bots[:2])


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


@pytest.mark.parametrize("rules", ["classic", "taiwan"])
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_form_equals_gymnasiums_own_vector_of_solo_envs(rules, mode):
    """Step for step, infos and illegal moves included, when both are given the same deals."""
    warnings.filterwarnings("ignore", ".* is illegal")
    ours = gymnasium.make_vec(GYMNASIUM_ID, 5, rules=rules, autoreset_mode=mode)
    assert isinstance(ours, big2.SoloVectorEnv)

    class SameDeals(gymnasium.Wrapper):
        def reset(self, **_):
            return self.env.reset(options={"deal": game_at(ours._games, theirs.envs.index(self)).deal})

    theirs = gymnasium.vector.SyncVectorEnv(
        [lambda: SameDeals(big2.SoloEnv(rules=rules))] * 5, autoreset_mode=mode
    )
    assert data_equivalence(ours.reset(seed=0), theirs.reset())
    random, rewards = np.random.default_rng(0), []
    for _ in range(120):
        actions = random_actions(ours.action_masks(), random)
        actions[random.random(5) < 0.02] = 500
        step = ours.step(actions)
        assert step[0] in ours.observation_space
        assert data_equivalence(step, theirs.step(actions))
        rewards += step[1][step[2]].tolist()
    assert len(rewards) > 30 and len(set(rewards)) > 5
    assert min(rewards) == {"classic": -15, "taiwan": -417}[rules]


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
    assert pickle.dumps(envs) == before


@pytest.mark.parametrize(
    "options", [{"num_envs": 0}, {"autoreset_mode": "Disabled"}, {"render_mode": "ansi"}]
)
def test_bad_vector_settings(options):
    with pytest.raises(big2.Big2Error, match=r"num_envs must|unknown autoreset_mode|does not render"):
        big2.SoloVectorEnv(**options)
