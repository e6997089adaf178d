"""The fixed agents of a run: those that it trains against, if any, and the one that measures it."""

import dataclasses

import numpy as np
import torch
from torch import nn

from big2.agents.base import Agent, BatchAgent, name_of
from big2.agents.lineup import Lineup
from big2.agents.loading import load_lineup
from big2.agents.networks.agent import NetworkAgent
from big2.agents.networks.conventions import points_per_reward
from big2.agents.networks.hardware import CPU
from big2.agents.search.agent import SearchAgent
from big2.arena.duplicates import MatchResult, Tally, play_duplicates
from big2.engine.jit import Ints
from big2.engine.views import ViewBatch
from big2.game import View
from big2.moves import MoveLike
from big2.rules import Rules

from ..ranks.group import Ranks
from ..ranks.watchdog import beat, inside
from ..settings import Settings

# Always the same deals, so that two scores differ by skill more than by luck; and not those of `big2 eval`.
_EVAL_SEED = 2**62
_SEARCHES_PER_BEAT, _MOVES_PER_BEAT = 8, 4096


class Opponents:
    def __init__(self, settings: Settings, device: torch.device = CPU) -> None:
        self._rules, self._deals = settings.game_rules, settings.eval_deals
        self._pool = Lineup.of([_load(name, self._rules, device) for name in settings.opponents])
        self._yardstick = _load(settings.eval_opponent, self._rules, device)
        self.last_result: MatchResult | None = None

    def for_games(self, random: np.random.Generator) -> Lineup | None:
        self._pool.draw_from(random)  # so that no random state need outlast a resume
        return self._pool if self._pool.agents else None

    def score(self, network: nn.Module, ranks: Ranks) -> MatchResult:
        """An evaluation against the fixed opponent, its deals shared out among the ranks."""
        first, end = (self._deals * rank // ranks.size for rank in (ranks.rank, ranks.rank + 1))
        tallies = ranks.gather(dataclasses.astuple(self.play(network, range(first, end))))
        self.last_result = Tally(*map(sum, zip(*tallies, strict=True))).result()
        return self.last_result

    def play(self, network: nn.Module, deals: range) -> Tally:
        agent = NetworkAgent("the agent in training", network, points_per_reward(self._rules))
        Lineup.of([self._yardstick]).draw_from(np.random.default_rng(deals.start))
        tally = Tally()
        for games, seats in play_duplicates(agent, self._yardstick, self._rules, _EVAL_SEED, deals):
            beat()
            tally.count(games, seats)
        return tally


class _WatchedBot:
    """A slow bot is not a hung one: each of its moves is progress. One that does hang is named."""

    def __init__(self, bot: Agent) -> None:
        self.name, self._bot = name_of(bot), bot

    def choose(self, view: View) -> MoveLike:
        with inside(f"the bot {self.name}"):
            return self._bot.choose(view)


class _WatchedBatch(BatchAgent):
    """Every `at_once` moves count as progress: a search of thousands takes minutes."""

    def __init__(self, agent: BatchAgent, at_once: int) -> None:
        self.name, self._agent, self._at_once = agent.name, agent, at_once

    @property
    def deterministic(self) -> bool:
        return self._agent.deterministic

    def reseed(self, generator: np.random.Generator) -> None:
        self._agent.reseed(generator)

    def choose_batch(self, views: ViewBatch) -> Ints:
        rows, cards = np.arange(len(views.seats)), np.empty(len(views.seats), np.int64)
        for first in rows[:: self._at_once]:
            some = rows[first : first + self._at_once]
            with inside(f"the opponent {self.name}"):
                cards[some] = self._agent.choose_batch(views.take(some))
        return cards


def _load(name: str, rules: Rules, device: torch.device) -> Agent:
    with inside(f"the bot {name}"):
        (agent,) = load_lineup(name, 1, rules).agents
    if not isinstance(agent, BatchAgent):
        return _WatchedBot(agent)
    if isinstance(agent, NetworkAgent) and device != CPU:
        agent.network.to(device)
    return _WatchedBatch(agent, _SEARCHES_PER_BEAT if isinstance(agent, SearchAgent) else _MOVES_PER_BEAT)
