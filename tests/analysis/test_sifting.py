"""Sifting keeps the worlds in which the network would have played as the opponents did."""

import dataclasses
import random

import numpy as np
import pytest

import big2
from big2.agents.base import ask_all
from big2.agents.search.sifting import sift
from big2.engine.batch import GameBatch
from big2.engine.deals import seeded_deals
from big2.engine.hidden import sample_hands

from support.tables import random_rules

GAMES, DEALS = 12, 200


def under_way(rules, turns, opponent="champion"):
    games, agent = GameBatch(rules, seeded_deals(0, 0, GAMES)), big2.load_agent(opponent, seed=0)
    for turn in range(turns):  # the games get histories of different lengths
        rows = np.flatnonzero(~games.over & (np.arange(GAMES) % 3 < turns - turn))
        games.play(rows, ask_all(agent, games, rows))
    games = games.take(np.flatnonzero(~games.over))
    views = games.views(np.arange(len(games)))
    return games, views, sample_hands(views, np.random.default_rng(0), DEALS).reshape(-1, DEALS, 4)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_real_deal_outlasts_the_others_when_the_network_played_the_opponents(players):
    rules = dataclasses.replace(random_rules(random.Random(players)), players=players)
    games, views, deals = under_way(rules, 16)
    deals[:, DEALS // 2] = games.hands
    credits = np.full(deals.shape[:2], 0.01)
    credits[:, DEALS // 2] = 0.009  # so it loses a tie
    kept = sift(big2.load_agent("champion").under(rules), views, deals, credits, DEALS // 4)
    assert (kept == games.hands[:, None]).all(axis=2).any(axis=1).all()


@pytest.mark.parametrize("turns", [0, 3, 16])
def test_enough_distinct_worlds_remain_however_strangely_the_opponents_played(turns):
    _, views, deals = under_way(big2.Rules(), turns, "random")
    credits = np.random.default_rng(0).exponential(size=deals.shape[:2])
    kept = sift(big2.load_agent("champion").under(views.rules), views, deals, credits, 8)
    for own, offered in zip(kept.tolist(), deals.tolist(), strict=True):
        assert len(set(map(tuple, own))) == 8
        assert all(world in offered for world in own)
