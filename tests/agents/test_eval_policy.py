"""`PolicyAgent`: the way back from a policy that was trained elsewhere."""

import numpy as np
import pytest
from threadpoolctl import ThreadpoolController

import big2


def first_legal(observation, mask):
    return mask.argmax(axis=-1)


@pytest.mark.parametrize("layout", big2.LAYOUTS)
def test_the_policy_sees_what_the_environment_showed_it(layout):
    seen = []
    agent = big2.PolicyAgent(lambda *arrays: seen.append(arrays) or first_legal(*arrays), layout)
    env = big2.SoloEnv(observation=layout)
    observation, terminated = env.reset(seed=0)[0], False
    while not terminated:
        move = agent.choose(env.game.view())
        for given, shown in zip(seen[-1], (observation, env.action_masks()), strict=True):
            np.testing.assert_array_equal(given, shown, strict=True)
        assert move.action == env.action_masks().argmax()
        observation, _, terminated, _, _ = env.step(move)


def test_single_batched_and_plain_bot_score_alike():
    class Bot:
        def choose(self, view):
            return view.action_mask().argmax()

    def scribbling(observations, masks):
        actions = masks.argmax(axis=1, keepdims=True)
        masks[:] = False
        return actions

    expected = big2.evaluate(Bot(), "greedy", deals=10)
    for policy, batched in (first_legal, False), (first_legal, True), (scribbling, True):
        assert big2.evaluate(big2.PolicyAgent(policy, batched=batched), "greedy", deals=10) == expected


@pytest.mark.parametrize("batched", [False, True])
@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (lambda _, mask: 1 / 0, r"mine raised ZeroDivisionError.*seat \d holds .*; cards left"),
        (lambda _, mask: mask.argmin(axis=-1), r"mine made a bad move: action \d+ is illegal.*seat \d holds"),
        (lambda _, mask: mask.argmax(axis=-1) - 2000, "out of range"),
        (lambda _, mask: mask.astype(np.float32), "mine must return .* integer action id"),
        (lambda _, mask: mask.astype(np.int8), "must return"),
        (lambda _, mask: (mask.argmax(axis=-1), None), "must return"),
        (lambda _, mask: None, "must return .*, not None"),
    ],
)
def test_a_failing_policy_is_named(policy, message, batched):
    with pytest.raises(big2.AgentError, match=message):
        big2.evaluate(big2.PolicyAgent(policy, batched=batched, name="mine"), "greedy", deals=2)


def test_what_cannot_play_is_refused_at_once():
    with pytest.raises(big2.AgentError, match="cannot describe the rules"):
        big2.load_agent(big2.PolicyAgent(first_legal, "classic"), rules="taiwan")
    with pytest.raises(big2.AgentError, match="a policy is a function"):
        big2.PolicyAgent("model.zip")


def test_a_match_holds_numpy_to_one_thread_and_gives_the_rest_back():
    blas, during = ThreadpoolController().select(user_api="blas"), set()
    if not blas.info():
        pytest.skip("this NumPy has no thread pool to limit")

    def policy(observation, mask):
        during.update(pool["num_threads"] for pool in blas.info())
        return first_legal(observation, mask)

    with blas.limit(limits=2):
        big2.evaluate(big2.PolicyAgent(policy), "greedy", deals=2)
        assert during == {1}
        assert {pool["num_threads"] for pool in blas.info()} == {2}
