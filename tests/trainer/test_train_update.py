"""Each setting of a PPO update does what it says. A short run learns even if several of them do nothing."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from big2.trainer.learning import ppo, rollout
from big2.trainer.learning.learner import Learner
from big2.trainer.learning.loss import ppo_loss
from big2.trainer.learning.schedule import Descent, Schedule
from big2.trainer.ranks.group import Ranks

import big2
from big2.agents.networks.hardware import CPU

from support.training_runs import tiny_settings

SCHEDULE = Schedule(0.001, 0.1)


def play(learner, settings):
    return rollout.play_games(learner, None, settings, np.random.default_rng(0))


def test_the_loss_is_that_of_the_paper_worked_by_hand():
    step = SimpleNamespace(
        log_probabilities=torch.tensor([1.5, 1.5, 0.5, 0.5]).log() - 2,
        old_log_probabilities=torch.full((4,), -2.0),
        advantages=torch.tensor([1.0, -1, 1, -1]),
        values=torch.tensor([1.0, 0, 0, 0]),
        values_with_hands=torch.tensor([0.0, 0, 0, 3]),
        returns=torch.tensor([0.0, 0, 0, 1]),
        entropy=torch.tensor([1.0, 2, 3, 4]),
        weights=torch.tensor([2, 1, 0.5, 0.5]),
        settings=tiny_settings(clip=0.1, value_weight=0.5),
        entropy_weight=0.25,
    )
    policy = -(2 * 1.1 - 1.5 + 0.5 * 0.5 - 0.5 * 0.9) / 4  # a ratio is clipped only where it would gain
    value, entropy = (2 * 1 + 0.5 * (1 + 4)) / 4, (2 * 1 + 2 + 0.5 * 3 + 0.5 * 4) / 4
    expected = {"policy_loss": policy, "value_loss": value, "entropy": entropy}
    expected["loss"] = policy + 0.5 * value - 0.25 * entropy
    assert {name: float(term) for name, term in ppo_loss(step).items()} == pytest.approx(expected, abs=1e-6)


def test_the_learning_rate_warms_up_and_falls_to_zero_while_the_entropy_weight_moves_to_its_end():
    settings = tiny_settings(learning_rate=0.04, entropy_start=0.3, entropy_end=0.1)
    assert Schedule.at(settings, Descent(), 0, 0).learning_rate < 0.02
    for share_used, expected in {0: (0.04, 0.3), 0.25: (0.03, 0.25), 1: (0, 0.1)}.items():
        assert Schedule.at(settings, Descent(), share_used, 100) == pytest.approx(expected)


@pytest.mark.parametrize("limit", [1e-3, 100])
def test_only_a_gradient_past_the_limit_is_scaled_down(limit, monkeypatch):
    settings, norms = tiny_settings(max_gradient_norm=limit, minibatch_size=10_000), []
    learner = Learner(settings, CPU)
    monkeypatch.setattr(learner, "step", lambda *_: norms.append(float(learner.gradients.norm())))
    batch = play(learner, settings)
    outcome, _ = ppo.update(learner, batch, settings, SCHEDULE, Ranks(), np.random.default_rng(0))
    assert 1e-3 < outcome.figures["gradient_norm"] < 100
    assert norms == pytest.approx([min(limit, outcome.figures["gradient_norm"])], rel=1e-4)


def test_each_epoch_shows_the_loss_every_decision_once():
    settings, seen = tiny_settings(epochs=3, minibatch_size=50), []
    learner = Learner(settings, CPU, loss=lambda step: seen.append(step.returns.tolist()) or ppo_loss(step))
    batch = play(learner, settings)
    ppo.update(learner, batch, settings, SCHEDULE, Ranks(), np.random.default_rng(0))
    assert Counter(value for step in seen for value in step) == Counter(batch.returns.tolist() * 3)
    assert all(35 < len(step) < 75 for step in seen)


def test_weight_decay_shrinks_the_hidden_matrices_and_nothing_else():
    learner = Learner(tiny_settings(weight_decay=0.5), CPU)
    before = {name: weight.detach().clone() for name, weight in learner.weights.items()}
    learner.step(0.1, torch.ones(()))  # with no gradient
    for name, weight in learner.weights.items():
        is_hidden = weight.ndim == 2 and name != "head.weight"
        torch.testing.assert_close(weight, before[name] * (0.95 if is_hidden else 1))


def test_an_advantage_is_the_return_less_the_value_of_the_position_and_not_of_the_move():
    settings = tiny_settings(learn_share=1, games_per_update=4)
    learner = Learner(settings, CPU)
    torch.nn.init.normal_(learner.network.head.weight)  # so that the moves' values differ
    batch = play(learner, settings)
    with torch.no_grad():
        outputs = ppo.evaluate(learner, batch, settings, SCHEDULE).outputs
    by_decision = (outputs.log_probabilities.exp() * outputs.move_values).split(batch.starts.diff().tolist())
    gaps = batch.returns - torch.stack([moves.sum() for moves in by_decision])
    torch.testing.assert_close(
        batch.advantages, (gaps - gaps.mean()) / gaps.std(correction=0), atol=1e-4, rtol=0
    )


def mean_log_ratio(loss=None, **changes):
    """Before any step, so all of it comes from rounding in the rollout."""
    champion = big2.load_agent("champion:release-1").network
    settings = tiny_settings(**champion.architecture.model_dump(), learn_share=1, **changes)
    learner = Learner(settings, CPU, loss=loss)
    learner.network.load_state_dict(champion.state_dict())
    learner.precision = torch.float32
    step = ppo.evaluate(learner, play(learner, settings), settings, SCHEDULE)
    return (step.log_probabilities - step.old_log_probabilities).detach().abs().mean()


@pytest.mark.parametrize(("clip", "rate"), [(0.2, 0.03), (1, 0.003)])
def test_the_ratios_are_to_the_rough_policy_that_played_and_not_to_the_network(clip, rate):
    exact, rough = (
        mean_log_ratio(precision=each, clip=clip, learning_rate=rate) for each in ("float32", "auto")
    )
    assert exact < 1e-4 < rough < 0.1


def test_rounding_never_reaches_a_tight_clip_at_a_low_rate_or_a_users_loss():
    assert mean_log_ratio(precision="auto", clip=0.2, learning_rate=0.003) < 1e-4
    assert mean_log_ratio(lambda step: ppo_loss(step), precision="auto", clip=1) < 1e-4
