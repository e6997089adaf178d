"""Rollouts: a network plays on in every seat, to the end or until its own value can stand in for the rest."""

import functools

import numpy as np
from numpy.typing import NDArray

from big2.agents.base import Agent
from big2.agents.heuristic import HeuristicAgent
from big2.agents.lineup import Lineup
from big2.agents.networks.agent import NetworkAgent
from big2.agents.playing import play_on
from big2.engine.batch import GameBatch
from big2.engine.deals import seeded_deals
from big2.engine.jit import Floats, Ints
from big2.engine.picking import pick_best
from big2.engine.views import Choices, ViewBatch
from big2.observations import MOVES, move_features
from big2.rules import Rules

# A short rollout stops at this decision of the seat. It is far less noisy than one played to the end, but
# the value's own error remains however many worlds are tried.
HORIZON = 2
_STAKE_GAMES = 1024


def roll_out(
    agent: NetworkAgent, games: GameBatch, seats: Ints, *, short: bool = True
) -> tuple[Floats, NDArray[np.bool_]]:
    """Play `games` on. Returns the points of each of `seats`, and whether the network guessed them."""
    points, guessed = np.zeros(len(games), np.float32), np.zeros(len(games), np.bool_)
    rows = np.arange(len(games))
    for decision in range(1, HORIZON + 1) if short else ():
        rows = play_on(games, Lineup.alone(agent, callers=seats), rows)
        views = games.views(rows)
        choices = views.choices()
        log_probabilities, values = agent.outputs(views, choices)
        picks = pick_best(log_probabilities, choices.starts)
        if decision < HORIZON:
            games.play(rows, choices.cards[picks])
        else:  # a sure win plays on, since its exact score is only a few moves away
            points[rows] = values[picks]
            guessed[rows] = np.bincount(choices.owners, sure_wins(views, choices), len(rows)) == 0
    play_on(games, Lineup.alone(agent), np.flatnonzero(~guessed))
    return np.where(guessed, points, games.scores()[np.arange(len(games)), seats]).astype(np.float32), guessed


def roll_out_against(agent: Agent, opponent: Agent, games: GameBatch, seats: Ints) -> Ints:
    """Play `games` to the end, with `agent` in `seats` and `opponent` in the others. Returns its points."""
    play_on(games, Lineup.facing(agent, opponent, seats, games.rules.players))
    points: Ints = games.scores()[np.arange(len(games)), seats]
    return points


def sure_wins(views: ViewBatch, choices: Choices) -> NDArray[np.bool_]:
    """For each move, whether it goes out or starts a win that no unseen cards can stop."""
    return MOVES.named(move_features(views, choices))["move"]["sure_win"].astype(np.bool_)


def stakes(rules: Rules) -> float:
    """How many points under `rules` weigh as much as one under `classic`."""
    return 1.0 if rules == Rules() else _typical_score(rules) / _typical_score(Rules())


@functools.cache
def _typical_score(rules: Rules) -> float:
    """The mean size of a seat's score, in games among `heuristic`, which never changes."""
    games = GameBatch(rules, seeded_deals(0, 0, _STAKE_GAMES))
    play_on(games, Lineup.alone(HeuristicAgent()))
    return float(abs(games.scores()[:, : rules.players]).mean())
