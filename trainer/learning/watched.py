"""Loading a run's fixed agents so that the watchdog sees their progress."""

import numpy as np
import torch

from big2.agents.base import Agent, BatchAgent, name_of
from big2.agents.loading import load_agent, load_lineup
from big2.agents.names import parse_name
from big2.agents.networks.agent import NetworkAgent
from big2.agents.networks.building import NetworkClass
from big2.agents.networks.hardware import CPU
from big2.agents.search.agent import SearchAgent
from big2.engine.jit import Ints
from big2.engine.views import ViewBatch
from big2.game import View
from big2.moves import MoveLike
from big2.rules import Rules

from ..ranks.watchdog import inside

_SEARCHES_PER_BEAT, _MOVES_PER_BEAT = 8, 4096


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


def load_watched(name: str, rules: Rules, device: torch.device, network: NetworkClass | None = None) -> Agent:
    with inside(f"the bot {name}"):
        (agent,) = load_lineup(load_agent(name, network=network), 1, rules).agents
    if not isinstance(agent, BatchAgent):
        return _WatchedBot(agent)
    if isinstance(agent, NetworkAgent) and device != CPU:
        agent.network.to(device)
    elif isinstance(agent, NetworkAgent) and not (network or parse_name(name).code):
        return agent  # it runs no code of the user's, and alone it plays on inside a kernel
    return _WatchedBatch(agent, _SEARCHES_PER_BEAT if isinstance(agent, SearchAgent) else _MOVES_PER_BEAT)
