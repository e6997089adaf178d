"""The fixed opponent that measures a run's progress."""

import dataclasses

import numpy as np
import torch
from torch import nn

from big2.agents.lineup import Lineup
from big2.agents.networks.agent import NetworkAgent
from big2.agents.networks.conventions import points_per_reward
from big2.agents.networks.hardware import CPU
from big2.arena.duplicates import MatchResult, Tally, play_duplicates

from ..ranks.group import Ranks
from ..ranks.watchdog import beat
from ..settings import Settings
from .watched import load_watched

# Always the same deals, so that two scores differ by skill more than by luck; and not those of `big2 eval`.
_EVAL_SEED = 2**62


class Yardstick:
    def __init__(self, settings: Settings, device: torch.device = CPU) -> None:
        self._rules, self._deals = settings.game_rules, settings.eval_deals
        self._opponent = load_watched(settings.eval_opponent, self._rules, device)
        self.last_result: MatchResult | None = None

    def score(self, network: nn.Module, ranks: Ranks) -> MatchResult:
        """An evaluation against the fixed opponent, its deals shared out among the ranks."""
        first, end = (self._deals * rank // ranks.size for rank in (ranks.rank, ranks.rank + 1))
        tallies = ranks.gather(dataclasses.astuple(self.play(network, range(first, end))))
        self.last_result = Tally(*map(sum, zip(*tallies, strict=True))).result()
        return self.last_result

    def play(self, network: nn.Module, deals: range) -> Tally:
        agent = NetworkAgent("the agent in training", network, points_per_reward(self._rules))
        Lineup.of([self._opponent]).draw_from(np.random.default_rng(deals.start))
        tally = Tally()
        for games, seats in play_duplicates(agent, self._opponent, self._rules, _EVAL_SEED, deals):
            beat()
            tally.count(games, seats)
        return tally
