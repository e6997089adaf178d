"""Rollouts: a network plays on in every seat, to the end or until its own value can stand in for the rest."""

import functools
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from big2.agents.base import Agent, name_of
from big2.agents.loading import AgentLike, load_agent
from big2.arena.playouts import play_games
from big2.engine.batch import GameBatch
from big2.engine.jit import Floats, Ints
from big2.engine.picking import pick_best
from big2.engine.views import Choices, ViewBatch
from big2.errors import AgentError
from big2.observations import MOVES, move_features
from big2.rules import Rules

if TYPE_CHECKING:
    from big2.agents.champion import Champion
    from big2.agents.networks.agent import NetworkAgent

# A short rollout stops at this decision of the seat. It is far less noisy than one played to the end, but
# the value's own error remains however many worlds are tried.
HORIZON = 2
_STAKE_GAMES = 1024


def load_network_agent(agent: AgentLike, purpose: str) -> "NetworkAgent | Champion":
    """The agent, if it has the probabilities and values that `purpose` needs."""
    from big2.agents.champion import Champion  # imports torch
    from big2.agents.networks.agent import NetworkAgent

    loaded = _load_champion() if agent == "champion" else load_agent(agent)
    if not isinstance(loaded, NetworkAgent | Champion):
        raise AgentError(
            f"{purpose} needs the champion or a network that big2 trained, and {name_of(loaded)} is neither"
        )
    return loaded


def network_under(agent: "NetworkAgent | Champion", rules: Rules) -> "NetworkAgent":
    return cast("NetworkAgent", agent.under(rules))


@functools.cache
def _load_champion() -> Agent:
    return load_agent("champion")


def roll_out(
    agent: "NetworkAgent", games: GameBatch, seats: Ints, *, short: bool = True
) -> tuple[Floats, NDArray[np.bool_]]:
    """Play `games` on. Returns the points of each of `seats`, and whether the network guessed them."""
    points, guessed = np.zeros(len(games), np.float32), np.zeros(len(games), np.bool_)
    decisions, rows = np.zeros(len(games), np.int64), np.arange(len(games))
    while len(rows := games.play_forced(rows)):
        views = games.views(rows)
        choices = views.choices()
        log_probabilities, values = agent.outputs(views, choices)
        picks = pick_best(log_probabilities, choices.starts)
        ours = views.seats == seats[rows]
        decisions[rows] += ours
        stops = ours & (decisions[rows] >= HORIZON) & short
        # A sure win plays on, since its exact score is only a few moves away.
        if stops.any():
            stops[stops] = ~_has_sure_win(views.take(np.flatnonzero(stops)))
        points[rows[stops]], guessed[rows[stops]] = values[picks[stops]], True
        rows = rows[~stops]
        games.play(rows, choices.actions[picks[~stops]])
    return np.where(guessed, points, games.scores()[np.arange(len(games)), seats]).astype(np.float32), guessed


def sure_wins(views: ViewBatch, choices: Choices) -> NDArray[np.bool_]:
    """For each move, whether it goes out or starts a win that no unseen cards can stop."""
    return MOVES.named(move_features(views, choices))["move"]["sure_win"].astype(np.bool_)


def _has_sure_win(views: ViewBatch) -> NDArray[np.bool_]:
    choices = views.choices()
    return np.bincount(choices.owners, sure_wins(views, choices), len(views.seats)) > 0


def stakes(rules: Rules) -> float:
    """How many points under `rules` weigh as much as one under `classic`."""
    return _typical_score(rules) / _typical_score(Rules())


@functools.cache
def _typical_score(rules: Rules) -> float:
    """The mean size of a seat's score, in games among `heuristic`, which never changes."""
    return float(abs(play_games("heuristic", _STAKE_GAMES, seed=0, rules=rules).scores).mean())
