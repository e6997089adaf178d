"""A user's network and loss in the learner: hidden cards, buffers, and what a loss may return."""

import numpy as np
import pytest
import torch
from big2.trainer.learning import guard, ppo, rollout, shard
from big2.trainer.learning.learner import Learner
from big2.trainer.learning.loss import ppo_loss
from big2.trainer.learning.schedule import Schedule
from big2.trainer.ranks.group import Ranks
from torch import nn

import big2
from big2.agents.networks.hardware import CPU
from big2.agents.networks.inputs import unpack_bits
from big2.observations import COMPACT, MOVES

from support.training_runs import tiny_settings

SCHEDULE = Schedule(0.001, 0.1)


class Peeking(nn.Module):
    """Its critic sees all hands, and it has each kind of buffer."""

    history_length = 4

    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(
            nn.Linear(MOVES.size, 8), nn.BatchNorm1d(8), nn.Dropout(0.1), nn.Linear(8, 2)
        )
        self.critic = nn.Linear(3 * 52, 1)
        self.register_buffer("mask", torch.tensor([0, -torch.inf]))
        self.register_buffer("unsaved", torch.zeros(()), persistent=False)

    def forward(self, inputs):
        self.unsaved = self.unsaved + self.training
        return self.body(inputs.moves / 100).unbind(1)

    def values_with_hands(self, inputs, hands):
        return self.critic(hands.flatten(1).float())[inputs.owners]


def play(network=Peeking, loss=None, **changes):
    settings = tiny_settings(**{"learn_share": 1} | changes)
    learner = Learner(settings, CPU, network, loss)
    return learner, rollout.play_games(learner, [], settings, np.random.default_rng(0)), settings


def learn(learner, batch, settings):
    return ppo.update(learner, batch, settings, SCHEDULE, Ranks(), np.random.default_rng(0))[0]


def test_no_hidden_card_reaches_a_logit(monkeypatch):
    learner, honest, settings = play()
    true_hands = shard.Shard._opposing_hands
    monkeypatch.setattr(shard.Shard, "_opposing_hands", lambda self: true_hands(self)[:, ::-1].copy())
    misled = play()[1]
    for name in ("states", "moves", "history", "log_probabilities", "picks"):
        assert torch.equal(getattr(honest, name), getattr(misled, name))
    assert not torch.equal(honest.advantages, misled.advantages)
    steps = [ppo.evaluate(learner, batch, settings, SCHEDULE) for batch in (honest, misled)]
    torch.testing.assert_close(steps[0].outputs, steps[1].outputs, rtol=0, atol=0)
    assert not torch.equal(steps[0].values_with_hands, steps[1].values_with_hands)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_critic_gets_the_opponents_hands_in_turn_order(players):
    batch = play(rules={"players": players})[1]
    hands, seen = unpack_bits(batch.hands, 52).numpy(), COMPACT.named(batch.states.numpy())
    assert (hands.sum(axis=2) == seen["opponents"]["cards_left"].sum(axis=2)).all()
    assert (hands.sum(axis=1) <= seen["unseen"]["cards"]).all()


@pytest.mark.parametrize("buffer", ["weights/body.1.running_var", "buffers/unsaved"])
def test_buffers_are_checked_and_rolled_back(buffer):
    learner, batch, settings = play()
    before = learner.snapshot()
    assert learn(learner, batch, settings).fault is None
    assert not torch.equal(learner.tensors[buffer], before[buffer])
    learner.tensors[buffer].fill_(torch.inf)
    assert guard.check_state(learner, 1).tensor == buffer
    learner.restore(before)
    torch.testing.assert_close(learner.snapshot(), before, rtol=0, atol=0)


def test_dropout_repeats_from_the_updates_own_stream():
    learner, batch, settings = play()
    before, results = learner.snapshot(), []
    for _ in range(2):
        learner.restore(before)
        torch.seed()
        learn(learner, batch, settings)
        results.append(learner.snapshot())
    torch.testing.assert_close(*results, rtol=0, atol=0)


def test_a_loss_may_report_figures_of_its_own():
    figures = learn(*play(None, lambda step: ppo_loss(step) | {"mean_return": step.returns.mean()})).figures
    assert {"mean_return", "policy_loss", "loss", "kl"} <= figures.keys()


@pytest.mark.parametrize(
    ("loss", "complaint"),
    [
        (lambda step: None, "must return a tensor"),
        (lambda step: step.returns.mean(), "depends on the network"),
        (lambda step: step.values, "must be one number"),
        (lambda step: ppo_loss(step) | {"games": 1}, "named 'games'"),
    ],
)
def test_a_wrong_loss_is_named(loss, complaint):
    with pytest.raises(big2.Big2Error, match=complaint):
        learn(*play(None, loss))
