"""The fixed agents of a run: those that it trains against, if any, and the one that measures it."""

import dataclasses

import numpy as np
import torch
from torch import nn

from big2.agents.base import Agent, BatchAgent, name_of
from big2.agents.loading import load_agent
from big2.agents.networks.agent import NetworkAgent
from big2.agents.networks.hardware import CPU
from big2.agents.networks.outputs import points_per_reward
from big2.analysis.search import SearchAgent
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
_SEARCHES_PER_BEAT = 8


class Opponents:
    def __init__(self, settings: Settings, device: torch.device = CPU) -> None:
        self._rules, self._deals = settings.game_rules, settings.eval_deals
        self._players = [_load(name, self._rules, device) for name in settings.opponents]
        self._yardstick = _load(settings.eval_opponent, self._rules, device)
        self.last_result: MatchResult | None = None

    def for_games(self, random: np.random.Generator) -> list[Agent]:
        for agent in self._players:
            _draw_from(agent, random)
        return self._players

    def score(self, network: nn.Module, ranks: Ranks) -> MatchResult:
        """A duplicate match against the fixed opponent, its deals shared out among the ranks."""
        first, end = (self._deals * rank // ranks.size for rank in (ranks.rank, ranks.rank + 1))
        tallies = ranks.gather(dataclasses.astuple(self.play(network, range(first, end))))
        self.last_result = Tally(*map(sum, zip(*tallies, strict=True))).result()
        return self.last_result

    def play(self, network: nn.Module, deals: range) -> Tally:
        agent = NetworkAgent("the agent in training", network, points_per_reward(self._rules))
        _draw_from(self._yardstick, np.random.default_rng(deals.start))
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


class _WatchedSearch(BatchAgent):
    """A search of thousands of moves takes minutes, so every few of them count as progress."""

    def __init__(self, search: SearchAgent) -> None:
        self.name, self._search = search.name, search

    def reseed(self, generator: np.random.Generator) -> None:
        self._search.reseed(generator)

    def choose_batch(self, views: ViewBatch) -> Ints:
        rows, actions = np.arange(len(views.seats)), np.empty(len(views.seats), np.int64)
        for first in rows[::_SEARCHES_PER_BEAT]:
            some = rows[first : first + _SEARCHES_PER_BEAT]
            with inside(self.name):
                actions[some] = self._search.choose_batch(views.take(some))
        return actions


def _load(name: str, rules: Rules, device: torch.device) -> Agent:
    with inside(f"the bot {name}"):
        agent = load_agent(name, rules=rules)
    if isinstance(agent, SearchAgent):
        return _WatchedSearch(agent)
    if not isinstance(agent, BatchAgent):
        return _WatchedBot(agent)
    if isinstance(player := agent.under(rules), NetworkAgent):
        player.network.to(device)
    return agent


def _draw_from(agent: Agent, random: np.random.Generator) -> None:
    """An agent that draws its moves must carry no random state across a resume."""
    if isinstance(agent, BatchAgent):
        agent.reseed(random)
