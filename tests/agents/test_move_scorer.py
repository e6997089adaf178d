"""`MoveScorer`, and policies over a list of moves as agents."""

import numpy as np
import pytest
import torch

import big2

SETTINGS = {"observation": "compact", "actions": "moves"}


@pytest.fixture
def scorer():
    torch.manual_seed(0)
    scorer = big2.MoveScorer("compact")
    for parameter in scorer.parameters():
        torch.nn.init.normal_(parameter, std=0.2)
    return scorer


@pytest.fixture
def seen():
    return big2.SoloVectorEnv(6, skip_forced=True, **SETTINGS).reset(seed=0)[0]


def test_a_score_depends_neither_on_its_row_nor_on_the_padding_nor_on_the_batch(scorer, seen):
    scores, values = scorer(**seen)
    order = np.random.default_rng(0).permutation(32)
    shuffled = scorer(seen["observation"], seen["moves"][:, order], seen["action_mask"][:, order])
    torch.testing.assert_close(shuffled, (scores[:, order], values))
    assert torch.equal(scores.softmax(dim=1) > 0, torch.tensor(seen["action_mask"] == 1))
    count = seen["action_mask"][2].sum()
    alone = scorer(seen["observation"][2], seen["moves"][2, :count], seen["action_mask"][2, :count])
    torch.testing.assert_close(alone, (scores[2, :count], values[2]))
    nested = scorer(*(torch.tensor(seen[name]).to(torch.int8).unflatten(0, (2, 3)) for name in seen))
    torch.testing.assert_close(nested, (scores.unflatten(0, (2, 3)), values.unflatten(0, (2, 3))))


@pytest.mark.parametrize("empty", [slice(1), slice(None)], ids=["one", "all"])
def test_a_seat_without_moves_gives_finite_gradients(scorer, seen, empty):
    seen["action_mask"][empty] = 0
    scores, values = scorer(**seen)
    (torch.distributions.Categorical(logits=scores).entropy() + values).sum().backward()
    assert all(parameter.grad.isfinite().all() for parameter in scorer.parameters())


def test_the_wrong_layout_is_named(seen):
    with pytest.raises(big2.Big2Error, match=r"reads the 'full' observation of \d+ cells"):
        big2.MoveScorer()(**seen)


@pytest.mark.parametrize("batched", [False, True])
def test_an_agent_sees_and_plays_as_in_the_environment(scorer, batched):
    given = []

    def policy(observation, mask):
        given.append(({name: part.squeeze() for name, part in observation.items()}, mask.squeeze()))
        return scorer(**observation)[0].argmax(dim=-1)

    agent = big2.PolicyAgent(policy, max_moves=4, batched=batched, **SETTINGS)
    env = big2.SoloEnv(max_moves=4, **SETTINGS)
    observation, terminated = env.reset(seed=0)[0], False
    while not terminated:
        view, row = env.game.view(), scorer(**observation)[0].argmax()
        assert agent.choose(view) == scorer.as_agent(4).choose(view) == env.listed_moves()[row]
        assert big2.PolicyAgent(scorer, max_moves=4).choose(view) == env.listed_moves()[row]
        np.testing.assert_equal(given[-1], (observation, env.action_masks()))
        observation, _, terminated, _, _ = env.step(row)


def test_a_row_that_holds_no_move_is_named():
    agent = big2.PolicyAgent(lambda *_: 31, actions="moves", name="mine")
    with pytest.raises(
        big2.AgentError, match="mine made a bad move: action 31 is illegal: the list of moves"
    ):
        big2.evaluate(agent, "greedy", deals=2)
