"""Playing whole games with the current policy.

The games come in shards, which threads move on side by side, since the kernels release the GIL. Each round
is then one forward pass for all of them. The result does not depend on the number of threads.
"""

import itertools
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from torch import Tensor

from big2.agents.networks.inputs import make_inputs, upload
from big2.agents.networks.kernel.forward import run_packed
from big2.agents.networks.kernel.packing import Packed
from big2.agents.networks.network import Network
from big2.agents.networks.outputs import expected_values, run_network
from big2.agents.networks.passes import Passes
from big2.engine.jit import Floats
from big2.observations import Layout

from ..ranks.watchdog import beat
from ..settings import LARGE_RATE, WIDE_CLIP, Settings
from .advantages import lambda_returns, normalise
from .batch import Batch, starts_of
from .cast import Cast
from .learner import Learner
from .loss import ppo_loss
from .random_rules import random_rules
from .shard import Answers, Questions, Shard
from .thinning import draw_decisions, drop_unlikely_moves

_GAMES_PER_SHARD = 2048  # enough that a thread spends its time in the kernels, and not waiting for the GIL
_FEWEST_RULE_SETS = 8  # in an update under random rules


def play_games(
    learner: Learner,
    opponents: Cast | None,
    settings: Settings,
    random: np.random.Generator,
    threads: int = 1,
) -> Batch:
    """Play one worker's games for an update."""
    packed = Passes(learner.network).packed(rough=_bears_rounding(learner, settings))
    with ThreadPoolExecutor(threads) as pool:
        each: Any = pool.map if threads > 1 and not opponents else map  # an opponent may not be thread-safe
        shards = _deal(settings, learner.encoder.layout, opponents, random, each)
        questions, answers, log_probabilities = _play(learner, packed, shards, each)
    if not answers:  # a learning seat can be shut out of a game or two
        return play_games(learner, opponents, settings, random, threads)
    players, picks, made_log_probabilities, values, move_values = map(
        np.concatenate, zip(*answers, strict=True)
    )
    rewards = np.concatenate([shard.rewards() for shard in shards]).ravel()
    if opponents:
        for shard in shards:
            opponents.count(shard.lineup, shard.rewards(), shard.games.rules.players)
    returns = lambda_returns(players, values, move_values, rewards, settings.gae_lambda)
    advantages, asked = normalise(returns - values), _join(questions)
    del questions
    batch = Batch(
        states=asked.states,
        starts=starts_of(asked.counts),
        picks=upload(picks, learner.device),
        rewards=upload(rewards[players], learner.device),
        returns=upload(returns, learner.device),
        advantages=upload(advantages, learner.device),
        moves=asked.moves,
        log_probabilities=torch.cat(log_probabilities),
        history=asked.history,
        hands=asked.hands,
    )
    if settings.learn_share == 1:
        return batch
    kept, weights = draw_decisions(advantages, np.exp(made_log_probabilities), settings.learn_share, random)
    batch = batch.take(upload(kept, learner.device))._replace(weights=upload(weights, learner.device))
    return drop_unlikely_moves(batch) if type(learner.network) is Network else batch


def _bears_rounding(learner: Learner, settings: Settings) -> bool:
    """Integer products move an unlikely move's ratio by about a fifth, which is enough for a usual clip.

    Clipping then pulls the weights towards their rounded values, and only large steps outweigh that.
    """
    unbiased = settings.clip >= WIDE_CLIP or settings.learning_rate >= LARGE_RATE
    return unbiased and learner.loss is ppo_loss and settings.precision != "float32"


def _deal(
    settings: Settings,
    layout: Layout,
    opponents: Cast | None,
    random: np.random.Generator,
    each: Callable[..., Iterable[Any]],
) -> list[Shard]:
    games, own_rules = settings.games_per_update, settings.game_rules
    count = max(-(-games // _GAMES_PER_SHARD), min(games, _FEWEST_RULE_SETS) if settings.random_rules else 1)

    def deal(index: int, random: np.random.Generator) -> Shard:
        first, end = games * index // count, games * (index + 1) // count
        rules = random_rules(random, layout) if random.random() < settings.random_rules else own_rules
        return Shard(rules, first, end - first, opponents, random)

    return list(each(deal, range(count), random.spawn(count)))


@torch.no_grad()
def _play(
    learner: Learner, packed: Packed | None, shards: list[Shard], each: Callable[..., Iterable[Any]]
) -> tuple[list[Questions], list[Answers], list[Tensor]]:
    """Every decision of the games, in the order in which they were made."""

    def move_on(shard: Shard, *outputs: Floats) -> tuple[Answers, Questions | None]:
        return shard.answer(*outputs), shard.ask(learner)

    questions, log_probabilities = [], []
    answers: list[Answers] = []
    waiting = dict(zip(shards, each(Shard.ask, shards, itertools.repeat(learner)), strict=True))
    while waiting := {shard: asked for shard, asked in waiting.items() if asked}:
        beat()
        questions.append(_join(waiting.values()))
        outputs = _by_kernel(packed, questions[-1]) if packed else _by_torch(learner, questions[-1])
        log_probabilities.append(outputs[0])
        # One copy, and so one wait for a GPU, cut into each shard's part of each of the three outputs.
        moves = [len(asked.moves) for asked in waiting.values()]
        sizes = [*moves, *moves, *(len(asked.states) for asked in waiting.values())]
        parts = np.split(torch.cat(outputs).cpu().numpy(), np.cumsum(sizes[:-1]))
        by_output = [parts[first : first + len(waiting)] for first in range(0, len(parts), len(waiting))]
        answered, asked_next = zip(*each(move_on, waiting, *by_output), strict=True)
        answers += answered
        waiting = dict(zip(waiting, asked_next, strict=True))
    return questions, answers, log_probabilities


def _by_kernel(packed: Packed, asked: Questions) -> list[Tensor]:
    """As `_by_torch`, or nearly so with integers. PPO's ratios are to the policy that really played."""
    starts = np.append(0, asked.counts.numpy().cumsum())
    log_probabilities, values = run_packed(packed, asked.states.numpy(), asked.moves.numpy(), starts)
    expected = np.add.reduceat(np.exp(log_probabilities) * values, starts[:-1])
    return [*map(torch.from_numpy, (log_probabilities, values, expected))]


def _by_torch(learner: Learner, asked: Questions) -> list[Tensor]:
    """The moves' log-probabilities and values, and the decisions' values."""
    inputs = make_inputs(asked.states, asked.moves, starts_of(asked.counts), asked.history)
    outputs = run_network(learner.network, inputs, learner.precision)
    if asked.hands is not None:
        outputs = outputs._replace(move_values=learner.values_with_hands(inputs, asked.hands))
    return [*outputs, expected_values(outputs, inputs)]


def _join(parts: Iterable[Questions]) -> Questions:
    columns = zip(*parts, strict=True)
    return Questions._make(
        column[0] if len(column) == 1 or column[0] is None else torch.cat(column) for column in columns
    )
