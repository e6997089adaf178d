"""Compiling the kernels, or loading them, from the moment that the window opens.

The two processes share the cache on disk. Each step calls kernels of its own, and starts only when those that
it borrows have been saved, so none is compiled twice. The steps import late, to let the window open.
"""

import contextlib
from collections.abc import Callable
from concurrent.futures import Future

from big2.errors import Big2Error
from big2.rules import PRESETS

from .process import AgentProcess

_RULES = PRESETS["standard"]
_FEW_WORLDS = 16


class Warming:
    def __init__(self, players: AgentProcess, coach: AgentProcess) -> None:
        self._steps: list[tuple[Future[None], float]] = []
        dealing = self._add(players, _dealing, 4.5)
        self._add(coach, _network, 3.5)
        self.engine = self._add(players, _playing, 3)  # the window may play once this is done
        coach.hold_until(dealing)
        champion = self._add(coach, _champion, 5)
        beliefs = self._add(players, _beliefs, 6.5)
        players.hold_until(champion)
        coach.hold_until(self.engine)
        self._add(coach, _rollouts, 3)
        coach.hold_until(beliefs)
        self._add(coach, _advice, 2)

    @property
    def share(self) -> float:
        """Of the work that is done. It moves only when a step has ended."""
        done = sum(seconds for step, seconds in self._steps if step.done())
        return done / sum(seconds for _, seconds in self._steps)

    def load_engine(self) -> None:
        """Into the window's own process, once it has been compiled, so that the first move drops no frame."""
        self.engine.result()
        _playing()

    def _add(self, process: AgentProcess, step: Callable[[], None], seconds: float) -> Future[None]:
        """`seconds` is about what the step takes from an empty cache."""
        self._steps.append((process.submit(step), seconds))
        return self._steps[-1][0]


def _dealing() -> None:
    from big2.game import Game

    Game(0, _RULES).view().legal_moves()


def _playing() -> None:
    """With `_dealing`, every kernel that the window itself calls."""
    from big2.game import Game
    from big2.record import Record

    game = Game(0, _RULES)
    with contextlib.suppress(Big2Error):
        game.view().move("pass")
    game.play(game.legal_moves()[0])
    _ = game.scores, Record.from_game(game).view(0, 0).plays, game.view().plays


def _network() -> None:
    """On a move that is all zeros, since no cards can be dealt yet."""
    import numpy as np

    from big2.agents.champion import champion_file
    from big2.agents.networks.agent_file import read_agent
    from big2.agents.networks.kernel.forward import run_packed
    from big2.agents.networks.kernel.packing import pack
    from big2.observations import LAYOUTS, MOVES

    weights, description = read_agent(champion_file(_RULES))
    network = pack(description.architecture, weights.floats(), integers=False)
    layouts = LAYOUTS[description.architecture.observation], MOVES
    state, move = (np.zeros((1, layout.size), np.int8) for layout in layouts)
    run_packed(network, state, move, np.array([0, 1]))


def _champion() -> None:
    from big2.agents.champion import Champion
    from big2.game import Game

    for rules in (_RULES, PRESETS["classic"]):  # their networks have different layouts
        Champion().choose(Game(0, rules).view())


def _beliefs() -> None:
    from big2.agents.search.beliefs import load_beliefs
    from big2.game import Game

    game = Game(0, _RULES)
    for _ in range(2):  # before anyone has played, cards are dealt by another kernel
        load_beliefs().sample_games(game.view(), 1)
        game.play(game.legal_moves()[0])


def _rollouts() -> None:
    from big2.arena.playouts import play_games

    play_games("champion", games=1, seed=0, rules=_RULES)


def _advice() -> None:
    from big2.agents.search.beliefs import load_beliefs
    from big2.analysis.advice import analyse
    from big2.game import Game

    view = Game(0, _RULES).view()
    analyse(view, worlds=_FEW_WORLDS)
    load_beliefs().chances(view)
