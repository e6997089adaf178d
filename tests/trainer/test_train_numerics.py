"""The arithmetic of PPO: each known way to NaN fails with the naive formula, and not with ours."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from big2.trainer.learning import guard, ppo, rollout
from big2.trainer.learning.advantages import lambda_returns, normalise
from big2.trainer.learning.cast import Cast
from big2.trainer.learning.learner import Learner, weights_of
from big2.trainer.learning.loss import ppo_loss
from big2.trainer.learning.optimizers import orthogonalise
from big2.trainer.learning.schedule import Schedule
from big2.trainer.learning.thinning import draw_decisions, drop_unlikely_moves
from big2.trainer.ranks.group import Ranks

import big2
from big2.agents.networks.agent import NetworkAgent
from big2.agents.networks.encoding import Encoded
from big2.agents.networks.inputs import inputs_on
from big2.agents.networks.outputs import run_network
from big2.agents.networks.segments import log_softmax
from big2.engine.batch import GameBatch
from big2.engine.picking import pick_sampled
from big2.observations import MOVES

from support.training_runs import tiny_settings

CPU = torch.device("cpu")


def our_gradient(values, made, old=None, advantage=1.0):
    """Of the whole PPO loss, for one decision with these logits."""
    logits = torch.tensor(values, requires_grad=True)
    new = log_softmax(logits, torch.zeros(len(values), dtype=torch.int64), torch.tensor([0, len(values)]))
    step = SimpleNamespace(
        log_probabilities=new[[made]],
        old_log_probabilities=new[made].detach() if old is None else old,
        values=logits[[made]] * 0,
        values_with_hands=None,
        entropy=-(new.exp() * new).sum(0, keepdim=True),
        advantages=advantage,
        returns=1.0,
        weights=1.0,
        settings=tiny_settings(),
        entropy_weight=0.1,
    )
    loss = ppo_loss(step)["loss"]
    assert loss.isfinite()
    return torch.autograd.grad(loss, logits)[0]


def play(settings, seed=0, opponents=()):
    learner = Learner(settings, CPU)
    return learner, rollout.play_games(learner, opponents, settings, np.random.default_rng(seed))


def outputs_for(learner, batch):
    return run_network(learner.network, batch.inputs(), learner.precision)


def test_a_probability_that_underflows():
    logits = torch.tensor([0.0, -200.0], requires_grad=True)
    naive = logits.softmax(0).log()[0]
    assert naive.isfinite()
    assert torch.autograd.grad(naive, logits)[0].isnan().any()
    for made in (0, 1):
        assert our_gradient([0.0, -200.0], made).isfinite().all()


def test_illegal_moves_masked_with_minus_infinity():
    logits, legal = torch.tensor([1.0, 2.0, 3.0], requires_grad=True), torch.tensor([True, True, False])
    masked = (logits + torch.where(legal, 0, -torch.inf)).log_softmax(0)
    naive_entropy = -torch.where(legal, masked.exp() * masked, 0).sum()
    assert naive_entropy.isfinite()
    assert torch.autograd.grad(naive_entropy, logits)[0].isnan().any()
    assert our_gradient([1.0, 2.0], 0).isfinite().all()  # an illegal move has no logit at all


def test_a_uniform_draw_of_exactly_zero():
    masked, draws = torch.tensor([-1e9, 0.0]), torch.tensor([0.5, 0.0])
    assert (masked - (-draws.log()).log()).argmax() == 0  # Gumbel's trick picks the illegal move
    logits, starts = np.array([0, -np.inf, 5, -np.inf, -1e30, 0, -1e30], np.float32), np.array([0, 1, 4, 7])
    for draw in (0.0, 1e-300, 0.5, np.nextafter(1, 0), 1.0):
        assert pick_sampled(logits, starts, np.full(3, draw)).tolist() == [0, 2, 5]


def test_sampling_follows_the_probabilities_and_stays_legal_for_nan():
    count, chances = 20_000, np.array([0.1, 0.6, 0.3])
    starts, draws = np.arange(count + 1) * 3, np.random.default_rng(0).random(count)
    picks = pick_sampled(np.tile(np.log(chances), count).astype(np.float32), starts, draws) - starts[:-1]
    assert np.bincount(picks) / count == pytest.approx(chances, abs=0.015)
    assert (
        pick_sampled(np.full(3 * count, np.nan, np.float32), starts, draws) // 3 == np.arange(count)
    ).all()


@pytest.mark.parametrize("whole", [False, True])
def test_restoring_the_weights_alone_never_recovers(whole):
    learner = Learner(tiny_settings(), CPU)
    before = learner.snapshot()
    learner.gradients.fill_(torch.nan)
    learner.step(0.01, torch.ones(()))
    if whole:
        learner.restore(before)
    else:
        learner.network.load_state_dict(weights_of(before))
    learner.gradients.fill_(0.1)
    learner.step(0.01, torch.ones(()))
    assert (guard.check_state(learner, 1) is None) == whole
    assert bool(learner.network.head.weight.isfinite().all()) == whole


@pytest.mark.parametrize("advantages", [[0.3], [0.1] * 7, [3e38] * 3])
def test_equal_advantages_normalise_to_zero(advantages):
    equal = np.array(advantages, np.float32)
    with np.errstate(all="ignore"):  # 0 / 0, a rounding error divided by itself, and an overflow
        naive = (equal - equal.mean()) / equal.std()
    assert not (np.abs(naive) < 0.5).any()
    assert normalise(equal).tolist() == [0] * len(advantages)


def test_a_ratio_that_would_overflow():
    assert (torch.tensor(0.0) - torch.tensor(-200.0)).exp().isinf()
    assert our_gradient([0.0, 0.0], 0, old=-200.0, advantage=-1.0).isfinite().all()


@pytest.mark.parametrize("trace", [0.0, 0.6, 1.0])
def test_returns_equal_a_plain_loop(trace):
    random = np.random.default_rng(0)
    players = random.integers(12, size=200)
    values, move_values, rewards = (random.normal(size=size).astype(np.float32) for size in (200, 200, 12))
    expected = np.zeros(200)
    for player in range(12):
        own = np.flatnonzero(players == player)
        errors = [*values[own[1:]], rewards[player]] - move_values[own]
        for turn, decision in enumerate(own):
            expected[decision] = move_values[decision] + sum(
                trace**k * e for k, e in enumerate(errors[turn:])
            )
    assert lambda_returns(players, values, move_values, rewards, trace) == pytest.approx(expected, abs=1e-4)


def test_all_four_seats_receive_their_final_score(monkeypatch):
    finished, scores = [], GameBatch.scores
    monkeypatch.setattr(GameBatch, "scores", lambda games: finished.append(scores(games)) or finished[-1])
    settings = tiny_settings(games_per_update=1, gae_lambda=1)
    learner = Learner(settings, CPU)
    learner.network.head.weight.detach().zero_()  # every value is 0, so a return is the reward itself
    for seed in range(10):
        batch = rollout.play_games(learner, [], settings, np.random.default_rng(seed))
        assert set(np.round(batch.returns.numpy() * 10).astype(int)) == set(finished[-1][0])
        assert batch.returns == pytest.approx(batch.rewards)
    assert any(len(set(game[0])) == 4 for game in finished)


def test_against_fixed_opponents_one_seat_learns_and_forced_moves_are_left_out():
    _, batch = play(
        tiny_settings(games_per_update=1),
        opponents=Cast({"greedy": (big2.load_agent("greedy"), 1)}, 0, by_table=False),
    )
    assert len(set(batch.rewards.tolist())) == 1
    assert np.diff(batch.starts).min() >= 2


def test_the_network_gives_the_same_probabilities_in_training_and_in_play():
    learner, batch = play(tiny_settings())
    shuffled = batch.take(torch.from_numpy(np.random.default_rng(0).permutation(batch.decisions)))
    assert outputs_for(learner, shuffled).log_probabilities.detach() == pytest.approx(
        shuffled.log_probabilities, abs=1e-5
    )

    agent, game, seen = NetworkAgent("ours", learner.network, 10), big2.Game(5), []
    while not game.over:
        seen.append(agent.inspect(game.view()))
        game.play(agent.choose(game.view()))
    starts = np.cumsum([0] + [len(turn.moves) for turn in seen])
    states, moves = (
        np.stack([turn.observation for turn in seen]),
        np.concatenate([turn.move_features for turn in seen]),
    )
    in_training = (
        run_network(learner.network, inputs_on(CPU, Encoded(states, moves, starts, None)), torch.float32)
        .log_probabilities.exp()
        .detach()
    )
    assert in_training == pytest.approx(np.concatenate([turn.probabilities for turn in seen]), abs=1e-5)


def test_the_network_and_its_gradients_equal_a_plain_version():
    learner, batch = play(tiny_settings(games_per_update=2, activation="relu"))
    network, plain = learner.network, []
    for decision in range(batch.decisions):
        one = batch.take(torch.tensor([decision]))
        state = network.state_input(one.states * network.state_input.scale).relu()
        for layer in network.state_layers:
            state = layer(state).relu()
        move = (network.move_input(one.moves * network.move_input.scale) + network.context(state)).relu()
        for layer in network.move_layers:
            move = layer(move).relu()
        logits, values = network.head(move).T
        features = MOVES.named(one.moves.numpy())
        head_starts = 150.0 * features["move"]["sure_win"] + 150.0 * (features["rest"]["cards_left"] == 0)
        plain.append((logits + torch.from_numpy(head_starts).float()).log_softmax(0) + values)
    outputs = outputs_for(learner, batch)
    fast, slow = outputs.log_probabilities + outputs.move_values, torch.cat(plain)
    torch.testing.assert_close(fast, slow)
    gradients = [torch.autograd.grad(result.square().mean(), network.parameters()) for result in (fast, slow)]
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize("shape", [(8, 20), (20, 8)])
def test_orthogonalising_keeps_the_directions_and_evens_their_sizes(shape):
    matrix = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    assert torch.linalg.matrix_norm(orthogonalise(matrix[None])[0] - left @ right, ord=2) < 0.35
    assert not orthogonalise(torch.zeros(1, *shape)).any()


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
def test_thorough_orthogonalising_reaches_values_a_thousand_times_smaller_than_the_largest(precision):
    for sizes in (torch.logspace(0, -2.8, 24), torch.tensor([1, 0.001])):
        matrix = sizes.diag()[None].to(precision)
        assert orthogonalise(matrix)[0].diag().min() < 0.1
        assert (orthogonalise(matrix, thorough=True)[0].diag() - 1).abs().max() < 0.35


def test_an_update_on_a_single_decision_is_safe():
    settings = tiny_settings()
    learner, batch = play(settings)
    one = batch.take(torch.tensor([0]))
    one = one._replace(advantages=torch.from_numpy(normalise(one.advantages.numpy())))
    outcome, _ = ppo.update(learner, one, settings, Schedule(0.001, 0.1), Ranks(), np.random.default_rng(0))
    assert outcome.fault is None
    assert all(len(step) == 1 for step in ppo.minibatches(1, 3, 2, np.random.default_rng(0)))


def test_adam_steps_as_torchs_own_does():
    learner = Learner(tiny_settings(), CPU)
    ours = learner.network.head.weight
    theirs = ours.detach().clone().requires_grad_()
    adam = torch.optim.Adam([theirs], lr=0.01 * tiny_settings().adam_share, betas=(0.9, 0.99))
    for _ in range(3):
        theirs.grad = torch.randn_like(ours)
        learner.backward((ours * theirs.grad).sum())
        learner.step(0.01, torch.ones(()))
        adam.step()
    torch.testing.assert_close(ours, theirs)


def test_a_step_after_the_alarm_changes_nothing():
    learner = Learner(tiny_settings(), CPU)
    for _ in range(2):  # before Adam's first step, and after it
        before = learner.snapshot()
        learner.gradients.normal_()
        learner.step(0.01, torch.zeros(()))
        torch.testing.assert_close(learner.snapshot(), before, rtol=0, atol=0)
        learner.step(0.01, torch.ones(()))
        assert not any(torch.equal(learner.tensors[name], before[name]) for name in before)


def test_a_sample_of_the_decisions_is_unbiased():
    random = np.random.default_rng(0)
    advantages, probabilities = random.standard_t(3, 300).astype(np.float32), random.random(300)
    totals = np.zeros(300)
    for _ in range(2000):
        kept, weights = draw_decisions(advantages, probabilities, 0.4, random)
        assert abs(len(kept) - 120) <= 1
        totals[kept] += weights * 300 / len(kept)
    assert totals / 2000 == pytest.approx(np.ones(300), abs=0.3)


def test_dropping_unlikely_moves_hardly_changes_the_gradient():
    settings = tiny_settings(
        **big2.load_agent("champion:release-1").network.architecture.model_dump(), learn_share=1
    )
    learner = Learner(settings, CPU)
    learner.network.load_state_dict(big2.load_agent("champion:release-1").network.state_dict())
    whole = rollout.play_games(learner, [], settings, np.random.default_rng(0))
    thin, gradients = drop_unlikely_moves(whole), []
    assert len(thin.moves) < 0.7 * len(whole.moves)
    assert torch.equal(*(batch.moves[batch.starts[:-1] + batch.picks] for batch in (whole, thin)))
    for batch in (whole, thin):
        ppo.replay_step(learner, batch, settings, Schedule(0, 0.1), 1)
        gradients.append(learner.gradients.clone())
    assert torch.cosine_similarity(*gradients, dim=0) > 0.99
