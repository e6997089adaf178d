"""The calls that run in the agents' process, where the agents live."""

import numpy as np

from big2.agents.base import Agent, BatchAgent, Inspectable, ask
from big2.agents.loading import load_agent
from big2.agents.names import Kind, file_of, parse_name
from big2.engine.jit import Floats
from big2.engine.picking import pick_best
from big2.errors import AgentError, Big2Error
from big2.game import Game, View
from big2.language import cause, phrase
from big2.moves import Move
from big2.rules import Rules

from ..model.inspector import Reading
from ..model.words import PERSON

_agents: dict[tuple[str, int], Agent] = {}
_file_times: dict[str, int] = {}
_tried: set[str] = set()


def prepare(players: tuple[str, ...], rules: Rules, seed: int | None) -> list[str]:
    """Have the agents ready for a game, each from its newest file. Returns what the user should know."""
    notices = [notice for name in dict.fromkeys(players) if (notice := _refresh(name))]
    view = Game(0, rules).view()
    for seat, name in enumerate(players):
        if name == "random":
            _agents[name, 0] = load_agent(name, seed=seed)  # so that a seed gives the same game again
        if name != PERSON and isinstance(agent := _agent(name, seat), BatchAgent):
            agent.check_rules(rules)
            if name not in _tried:
                _try_out(name, agent, view)
            if parse_name(name).kind is Kind.LEVEL:
                agent.reseed(np.random.default_rng(seed))
    return notices


def choose(name: str, view: View) -> Move:
    return ask(_agent(name, view.seat), view)


def read(name: str, adviser: str, view: View) -> Reading:
    """What the network of the agent `name` makes of `view`, or else that of `adviser`."""
    for network, borrowed in ((name, False), (adviser, True)):
        if network != PERSON and isinstance(agent := _agent(network, view.seat), Inspectable):
            inspection = agent.inspect(view)
            return Reading(inspection, network, borrowed, _rank(inspection.probabilities))
    raise AgentError(
        phrase(
            "{adviser} has no network to inspect; name champion, a run, an agent file or 2018:PATH",
            adviser=adviser,
        )
    )


def _try_out(name: str, agent: BatchAgent, view: View) -> None:
    """Have the agent's kernels compiled now, and not in the middle of the game."""
    kind = parse_name(name).kind
    if kind in (Kind.LEVEL, Kind.SEARCH):
        agent.choose(view)
    if isinstance(network := _agent("champion", 0) if kind is Kind.LEVEL else agent, Inspectable):
        network.inspect(view)
    _tried.add(name)


def _rank(probabilities: Floats) -> list[int]:
    """Among moves that all but tie, the first is the one that an agent would play."""
    if not len(probabilities):
        return []
    with np.errstate(divide="ignore"):
        best = int(pick_best(np.log(probabilities), np.array([0, len(probabilities)]))[0])
    return sorted(range(len(probabilities)), key=lambda move: (move != best, -probabilities[move]))


def _agent(name: str, seat: int) -> Agent:
    key = (name, seat if parse_name(name).kind is Kind.BOT else 0)  # a bot may remember its own game
    if key not in _agents:
        _agents[key] = load_agent(name)
    return _agents[key]


def _refresh(name: str) -> str | None:
    """Load the agent if its file has changed. If the new file is unusable, the old agent plays on."""
    known = name in _file_times
    try:
        path = None if name == PERSON else file_of(name)
        modified = path.stat().st_mtime_ns if path and path.exists() else 0
        if path is None or modified == _file_times.get(name):
            return None
        _agents[name, 0], _file_times[name] = load_agent(name), modified
    except Big2Error as error:
        if known:
            return phrase("The agent loaded earlier plays on: {error}", error=cause(error))
        raise
    return phrase("Picked up the newest agent from {name}", name=name) if known else None
