"""Keeping the worlds in which the network, in the opponents' seats, would have played as they did.

The belief model weighs each rank apart, so it cannot know that a lead would have broken up a straight. The
network does know. This is rejection sampling on the opponents' turns, the latest first. It stops when just
enough worlds remain, so it costs a few decisions a world however long the game is.
"""

import numpy as np

from big2.agents.base import BatchAgent
from big2.agents.networks.agent import NetworkAgent
from big2.agents.search.dealing import Doubles
from big2.engine.jit import Floats, Ints
from big2.engine.views import ViewBatch

# In nats. An opponent may not be our network, so no move of its own rules a world out.
_GREATEST_SURPRISE = 4.0


def sift(agent: BatchAgent, views: ViewBatch, deals: Ints, credits: Doubles, wanted: int) -> Ints:
    """The `wanted` likeliest of each view's `deals` (views × deals × 4).

    Each deal pays for its surprises out of its credit, an exponential draw, and is out when that runs out.
    """
    logs, credits = views.logs, credits.copy()
    theirs = (logs["seat"] >= 0) & (logs["seat"] != views.seats[:, None])
    latest_first = np.argsort(~theirs[:, ::-1], axis=1, kind="stable")
    for step in range(theirs.sum(axis=1).max()):
        alive = credits > 0
        alive &= ((alive.sum(axis=1) > wanted) & (theirs.sum(axis=1) > step))[:, None]
        rows, places = np.nonzero(alive)
        if not len(rows):
            break
        turn = logs.shape[1] - 1 - latest_first[rows, step]
        # Many deals give the seat that moved the same hand, and the network need see that only once.
        _, hands = np.unique(deals[rows, places, logs["seat"][rows, turn]], return_inverse=True)
        _, firsts, copies = np.unique(rows * len(rows) + hands, return_index=True, return_inverse=True)
        rows, places, turn = rows[firsts], places[firsts], turn[firsts]
        then = views.earlier(rows, turn, deals[rows, places])
        credits[~alive & alive.any(axis=1, keepdims=True)] = -np.inf
        credits[alive] -= _surprises(agent, then, logs["cards"][rows, turn])[copies]
    # In the order of the deals, so that the first few are as fair a sample as all.
    kept = np.sort(np.argpartition(-credits, wanted - 1, axis=1)[:, :wanted], axis=1)
    return np.take_along_axis(deals, kept[..., None], axis=1)


def _surprises(agent: BatchAgent, views: ViewBatch, cards: Ints) -> Floats:
    """How much less likely the network is to play `cards` than its favourite move, in nats."""
    if not isinstance(agent, NetworkAgent):  # it has no probabilities
        return np.where(agent.choose_batch(views) == cards, 0, _GREATEST_SURPRISE).astype(np.float32)
    surprises = np.zeros(len(cards), np.float32)
    choices = views.choices()
    if len(free := np.flatnonzero(choices.counts > 1)):
        views, choices = views.take(free), choices.of_views(choices.counts > 1)
        log_probabilities, firsts = agent.outputs(views, choices)[0], choices.starts[:-1]
        made = np.where(choices.cards == cards[free][choices.owners], log_probabilities, -np.inf)
        surprises[free] = np.maximum.reduceat(log_probabilities, firsts) - np.maximum.reduceat(made, firsts)
    return np.minimum(surprises, _GREATEST_SURPRISE)
