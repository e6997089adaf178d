"""Playing whole games with the current policy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from big2.agents.base import Agent, ask_all
from big2.agents.networks.network import Inputs, Network
from big2.cards import SEATS
from big2.engine.batch import GameBatch
from big2.engine.deals import MAX_SEED, seeded_deals
from big2.engine.jit import Bytes, Floats, Ints
from big2.observations import COMPACT, encode, move_features
from big2.rules import Rules
from big2.sampling import pick_sampled

from ..ranks.watchdog import beat
from ..settings import Settings
from .advantages import lambda_returns, normalise
from .batch import Batch, starts_of

# About the deviation of a seat's score, so that one set of settings suits every scoring.
_POINTS_PER_REWARD = {"cards": 10.0, "tiered": 15.0, "taiwan": 18.0}
_LEARNER = -1


class _Decisions(NamedTuple):
    players: Ints  # game * 4 + seat
    states: Bytes
    move_counts: Ints
    picks: Ints
    values: Floats
    move_values: Floats  # of the moves made
    moves: Bytes
    log_probabilities: Floats


def points_per_reward(rules: Rules) -> float:
    return _POINTS_PER_REWARD[rules.scoring]


def play_games(
    network: Network,
    precision: torch.dtype,
    opponents: Sequence[Agent],
    settings: Settings,
    random: np.random.Generator,
) -> Batch:
    """Play one worker's games for an update. Every seat learns, or one seat if there are `opponents`."""
    rules, count = settings.game_rules, settings.games_per_update
    games = GameBatch(rules, seeded_deals(int(random.integers(MAX_SEED)), 0, count))
    seated = np.full((count, SEATS), _LEARNER)
    if opponents:
        seated[:, 1:] = random.integers(len(opponents), size=(count, SEATS - 1))  # the deal favours no seat
    steps = []
    rows = games.play_forced(np.arange(count))
    while len(rows):
        beat()
        actions = np.empty(len(rows), np.int64)
        movers = seated[rows, games.seats[rows]]
        for mover in np.unique(movers):
            turn = movers == mover
            if mover == _LEARNER:
                actions[turn], decisions = _decide(network, precision, games, rows[turn], random)
                steps.append(decisions)
            else:
                actions[turn] = ask_all(opponents[mover], games, rows[turn])
        games.play(rows, actions)
        rows = games.play_forced(rows)
    if not steps:  # a learning seat can be shut out of a game or two
        return play_games(network, precision, opponents, settings, random)
    rewards = (games.scores().ravel() / points_per_reward(rules)).astype(np.float32)
    return _to_batch(_Decisions(*map(np.concatenate, zip(*steps, strict=True))), rewards, settings.gae_lambda)


def _decide(
    network: Network, precision: torch.dtype, games: GameBatch, rows: Ints, random: np.random.Generator
) -> tuple[Ints, _Decisions]:
    views = games.views(rows)
    choices = views.choices()
    states, moves = encode(COMPACT, views), move_features(views, choices)
    with torch.inference_mode():
        outputs = network(Inputs.from_arrays(states, moves, choices.starts, network.device), precision)
    log_probabilities = outputs.log_probabilities.cpu().numpy()
    made = pick_sampled(log_probabilities, choices.starts, random.random(len(rows)))
    return choices.actions[made], _Decisions(
        players=rows * SEATS + views.seats,
        states=states,
        move_counts=choices.counts,
        picks=made - choices.starts[:-1],
        values=outputs.values.cpu().numpy(),
        move_values=outputs.move_values.cpu().numpy()[made],
        moves=moves,
        log_probabilities=log_probabilities,
    )


def _to_batch(decisions: _Decisions, rewards: Floats, trace: float) -> Batch:
    returns = lambda_returns(decisions.players, decisions.values, decisions.move_values, rewards, trace)
    return Batch(
        states=decisions.states,
        starts=starts_of(decisions.move_counts),
        picks=decisions.picks,
        rewards=rewards[decisions.players],
        returns=returns,
        advantages=normalise(returns - decisions.values),
        moves=decisions.moves,
        log_probabilities=decisions.log_probabilities,
    )
