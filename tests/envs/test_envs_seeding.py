"""Seeds, copies and forks, in every environment."""

import copy
import multiprocessing
import pickle
import subprocess
import sys

import numpy as np
import pytest

import big2

KINDS = {
    "aec": big2.env,
    "parallel": big2.parallel_env,
    "solo": lambda: big2.SoloEnv("random"),
    "solo vector": lambda: big2.SoloVectorEnv(2, "random"),
    "vector": lambda: big2.VectorEnv(2),
}
every_kind = pytest.mark.parametrize("kind", KINDS)
every_clone = pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
)
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")


def cards_now(env):
    if isinstance(env, big2.VectorEnv):
        return env.moves().features.tobytes()
    return str([game.deal for game in env.get_attr("game")] if hasattr(env, "get_attr") else env.game.deal)


def next_deal(env):
    env.reset()
    return cards_now(env)


def in_a_fork(function):
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=lambda: results.put(function()), daemon=True)
    child.start()
    result = results.get(timeout=120)
    child.join()
    return result


@every_kind
@every_clone
@pytest.mark.parametrize("started", [False, True])
def test_unseeded_copies_keep_the_game_under_way_and_then_deal_their_own(kind, clone, started):
    env = KINDS[kind]()
    before = next_deal(env) if started else None
    envs = [env, *(clone(env) for _ in range(3))]
    if started:
        assert {cards_now(each) for each in envs} == {before}
    assert len({next_deal(each) for each in envs}) == 4


@every_kind
@every_clone
def test_seeded_copies_deal_alike(kind, clone):
    env = KINDS[kind]()
    env.reset(seed=1)
    assert next_deal(clone(env)) == next_deal(env)


@needs_fork
@pytest.mark.filterwarnings("ignore:.*fork")
@every_kind
def test_forks_deal_alike_only_if_seeded(kind):
    env = KINDS[kind]()
    next_deal(copy.deepcopy(env))  # so that the kernels are not compiled in every child
    for reset, distinct in (lambda: None, 3), (env.reset, 3), (lambda: env.reset(seed=1), 1):
        reset()
        deals = [in_a_fork(lambda: next_deal(env)) for _ in range(2)]
        assert len({*deals, next_deal(env)}) == distinct


def test_unseeded_vector_copies_part_at_the_deals_that_steps_bring_and_in_their_samples():
    games = big2.VectorEnv(64)
    turn = games.reset()
    twin = copy.deepcopy(games)
    assert not np.array_equal(games.sample_actions(), twin.sample_actions())
    while not turn.done.any():
        actions = games.sample_actions()
        turn, other = games.step(actions), twin.step(actions)
        assert np.array_equal((turn.observation != other.observation).any(axis=1), turn.done)
    envs = big2.SoloVectorEnv(8)
    assert not np.array_equal(copy.deepcopy(envs).action_space.sample(), envs.action_space.sample())


@every_clone
@pytest.mark.parametrize("given", [str, big2.load_agent], ids=["name", "object"])
def test_unseeded_copies_have_opponents_that_draw_their_own_moves(clone, given):
    def plays(env):
        env.reset(options={"deal": big2.Game(1).deal})
        while not env.game.over:
            env.step(env.listed_moves()[-1])
        return env.game.plays

    env = big2.SoloEnv(given("random"))
    plays(env)
    assert len({plays(clone(env)) for _ in range(3)}) == 3


@pytest.mark.parametrize("kind", ["solo", "solo vector"])
def test_np_random_governs_the_deals_and_the_opponents(kind):
    def run(env, generator=None):
        if generator is not None:
            env.np_random = generator
        seen = [env.reset()[0]]
        seen += [env.step(env.action_masks().argmax(axis=-1))[0] for _ in range(2)]
        return np.array(seen).tobytes()

    env = KINDS[kind]()
    seed, first = env.np_random_seed, run(env)
    assert first == run(KINDS[kind](), np.random.default_rng(seed)) == run(env, np.random.default_rng(seed))
    assert env.np_random_seed == -1
    assert run(copy.deepcopy(env)) == run(env) != first
    state = env.np_random.bit_generator.state
    deal = next_deal(env)
    env.np_random.bit_generator.state = state
    assert next_deal(env) == deal


ASYNC = """
import big2, gymnasium, torch
torch.set_num_threads(2)
torch.ones(512, 512) @ torch.ones(512, 512) + 1  # starts the threads that a forked child would wait for
own = big2.PolicyAgent(lambda _, mask: (torch.ones(512, 512) + 1).sum().item() and mask.argmax())
opponents = ["champion", own, "champion"]
big2.SoloEnv(opponents).reset()  # so that the kernels are not compiled in every child
envs = gymnasium.make_vec(
    "big2.envs:Big2Solo-v0", 2, "async", vector_kwargs={"context": "fork"}, opponents=opponents
)
envs.reset_async()
seen, infos = envs.reset_wait(timeout=120)
assert (seen[0] != seen[1]).any()
ended = 0
while ended < 4:
    envs.step_async(infos["action_mask"].argmax(axis=1))
    _, _, terminated, _, infos = envs.step_wait(timeout=120)
    ended += terminated.sum()
envs.close()
"""


@needs_fork
def test_async_copies_play_against_networks_after_the_parent_used_torch():
    subprocess.run([sys.executable, "-c", ASYNC], check=True)
