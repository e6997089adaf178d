"""`search:AGENT`: a network that tries its likeliest moves out before it plays one."""

import math
import os
import time
from collections.abc import Iterator

import numpy as np

from big2.agents.base import AgentLike, BatchAgent, Inspection
from big2.agents.names import parse_name
from big2.agents.networks.agent import NetworkAgent
from big2.agents.search.beliefs import Beliefs, load_beliefs
from big2.agents.search.rollouts import stakes
from big2.agents.search.trials import MAX_WORLDS, Dealer, Trials, check_worlds
from big2.agents.trained import load_network_agent
from big2.engine.deals import MAX_SEED, check_seed
from big2.engine.jit import Ints
from big2.engine.picking import pick_best
from big2.engine.views import ViewBatch
from big2.errors import AgentError, Big2Error
from big2.game import View
from big2.rules import Rules

DEFAULT_WORLDS = 128
MAX_SECONDS = 3600
_FIRST_ROUND = 16  # worlds
_DEALS_PER_WORLD = 48  # are sifted. That costs more than the rollouts, and gains more than extra worlds would
_CANDIDATES = 4
_LONGEST_ODDS = 13.0  # in nats: a move that is so much less likely than the favourite is not tried
# What one classic point is worth in log-probability. The worlds are noisy and the beliefs imperfect, so
# trusting the points alone throws away most of the gain. Both numbers suit the champion's policy, which
# grows sharper with its training.
_NATS_PER_POINT = 8.0
_WORLDS_AT_ONCE = 16_384  # over all the views that are searched together, which bounds the memory


class SearchAgent(BatchAgent):
    """Searches over a network: the champion, a run or an agent file.

    A close call is tried in up to `worlds` deals of the unseen cards, and a clear one in few or none. With
    `seconds`, it also stops after about that long a move, so a seed no longer repeats its play.
    """

    _opponents: BatchAgent | None = None  # who plays the other seats in its worlds, if not its own network

    def __init__(
        self,
        agent: AgentLike = "champion",
        *,
        worlds: int | None = None,
        seconds: float | None = None,
        beliefs: Beliefs | str | os.PathLike[str] | None = None,
        seed: int | None = None,
    ) -> None:
        if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds <= MAX_SECONDS):
            raise Big2Error(f"seconds must be above 0 and at most {MAX_SECONDS}, not {seconds!r:.200}")
        default = DEFAULT_WORLDS if seconds is None else MAX_WORLDS
        self._worlds, self._seconds = check_worlds(default if worlds is None else worlds), seconds
        self._seed = None if seed is None else check_seed(seed)
        self._agent = load_network_agent(agent, "a search")
        self._beliefs = beliefs if isinstance(beliefs, Beliefs) else load_beliefs(beliefs)
        self.name = f"search:{self._agent.name}"

    @property
    def deterministic(self) -> bool:
        return self._seed is not None and self._seconds is None

    def reseed(self, generator: np.random.Generator) -> None:
        self._seed = int(generator.integers(MAX_SEED))

    def check_rules(self, rules: Rules) -> None:
        self._agent.check_rules(rules)

    def inspect(self, view: View) -> Inspection:
        """What the network makes of the view, before any search."""
        return self._agent.inspect(view)

    def choose_batch(self, views: ViewBatch) -> Ints:
        rows, cards = np.arange(len(views.seats)), np.empty(len(views.seats), np.int64)
        # With a budget of time, each move has its own clock.
        step = max(1, _WORLDS_AT_ONCE // self._worlds) if self._seconds is None else 1
        for first in rows[::step]:
            cards[first : first + step] = self._choose(views.take(rows[first : first + step]))
        return cards

    def _choose(self, views: ViewBatch) -> Ints:
        started = time.perf_counter()
        network, choices = self._agent.under(views.rules), views.choices()
        log_probabilities, _ = network.outputs(views, choices)
        favourites = pick_best(log_probabilities, choices.starts)
        owners, cards = choices.owners, choices.cards[favourites]
        odds = log_probabilities[favourites][owners] - log_probabilities
        odds[favourites] = -1e-3  # so that it comes first, and a tie goes to the network's own choice
        likeliest = np.lexsort((odds, owners))
        ranks = np.arange(len(odds)) - choices.starts[owners]
        moves = likeliest[(ranks < _CANDIDATES) & (odds[likeliest] < _LONGEST_ODDS)]
        moves = moves[np.bincount(owners[moves])[owners[moves]] > 1]
        if len(moves):
            unclear, places = np.unique(owners[moves], return_inverse=True)
            tried = choices.cards[moves]
            dealer = Dealer(self._beliefs, views.take(unclear), check_seed(self._seed))
            trials = Trials(
                network,
                dealer,
                places,
                tried,
                short=False,
                sifted=_DEALS_PER_WORLD,
                opponents=self._opponents,
            )
            head_starts = -odds[moves].astype(np.float64) * stakes(views.rules) / _NATS_PER_POINT
            cards[unclear] = tried[trials.race(head_starts, self._rounds(started))]
        return cards

    def _rounds(self, started: float) -> Iterator[int]:
        """The worlds tried by the end of each round. They double, as far as the clock allows."""
        done, worlds = 0, min(_FIRST_ROUND, self._worlds)
        while worlds > done:
            before = time.perf_counter()
            yield worlds
            now = time.perf_counter()
            affordable = worlds
            if self._seconds is not None:
                affordable = math.floor((started + self._seconds - now) / (now - before) * (worlds - done))
            done, worlds = worlds, min(worlds + min(worlds, affordable), self._worlds)


class InformedSearch(SearchAgent):
    """A search that knows who its opponents are: they sift its worlds, and play in its rollouts."""

    def __init__(self, agent: NetworkAgent, opponents: BatchAgent | None, *, worlds: int, seed: int) -> None:
        super().__init__(agent, worlds=worlds, seed=seed)
        self._opponents = None if opponents is agent else opponents


def network_under(search: SearchAgent, rules: Rules) -> NetworkAgent:
    return search._agent.under(rules)


def load_search(name: str, seed: int | None = None) -> SearchAgent:
    """The agent for a name such as `search:champion,worlds=64`."""
    parsed = parse_name(name)
    options = dict(parsed.options)
    if len(options) < len(parsed.options):
        raise AgentError(f"{name} sets an option twice")
    if parse_name(parsed.argument).sample:
        raise AgentError(f"in {name}, sample: would change nothing, since a search plays its best move")
    try:
        worlds = int(options["worlds"]) if "worlds" in options else None
        seconds = float(options["seconds"]) if "seconds" in options else None
    except ValueError:
        raise AgentError(f"in {name}, worlds must be a whole number and seconds a number") from None
    try:
        agent = SearchAgent(
            parsed.argument, worlds=worlds, seconds=seconds, beliefs=options.get("beliefs"), seed=seed
        )
    except Big2Error as error:
        raise AgentError(f"{name}: {error}") from None
    agent.name = name
    return agent
