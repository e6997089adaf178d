"""Positions to practise on, from a player's own mistakes or dealt afresh, and when a mistake comes back."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
from numpy.typing import NDArray

from big2.agents.baselines import GreedyAgent
from big2.agents.heuristic import HeuristicAgent
from big2.agents.lineup import Lineup
from big2.agents.playing import play_on
from big2.agents.search.dealing import Doubles
from big2.agents.search.rollouts import stakes
from big2.agents.trained import load_network_agent
from big2.analysis.advice import Advice, Analysis
from big2.analysis.themes import THEMES, fit_theme
from big2.engine.batch import GameBatch
from big2.engine.deals import check_seed
from big2.engine.picking import pick_best
from big2.errors import Big2Error, unknown
from big2.game import View, batch_of_views, view_at
from big2.language import phrase
from big2.moves import Move, MoveLike
from big2.rules import Rules, RulesLike, load_rules

# In classic points. No move of a practice position has a cost between the first two.
_MOST_IF_RIGHT = 0.5
_LEAST_IF_WRONG = 1.8
_MOST_DOUBT = 0.88  # a wrong move's interval, as a share of its cost
_GAMES_AT_ONCE = 64
_MOST_ROUNDS = 20
_MOST_MOVES = 30  # each needs its reason

_RETRY = timedelta(minutes=10)
_INTERVALS = tuple(timedelta(days=days) for days in (1, 3, 7, 21))


@dataclass(frozen=True)
class Puzzle:
    """A position in which the right moves are clearly ahead of all the others."""

    view: View
    advice: tuple[Advice, ...]  # on every legal move, with its reason; the best first
    right: tuple[Move, ...]

    def is_right(self, move: MoveLike) -> bool:
        return self.view.move(move) in self.right

    def advice_on(self, move: MoveLike) -> Advice:
        move = self.view.move(move)
        return next(advice for advice in self.advice if advice.move == move)


def puzzle_at(view: View, mistake: MoveLike | None = None) -> Puzzle | None:
    """The position as a puzzle, if it qualifies, and if the player's `mistake` is among its wrong moves."""
    analysis = Analysis(view)
    right = right_moves(analysis.priced, view.rules)
    if not right or (mistake is not None and view.move(mistake) in right):
        return None
    return Puzzle(view, tuple(analysis.candidates()), right)


def new_puzzle(theme: str, rules: RulesLike = "classic", seed: int | None = None) -> Puzzle:
    """A position from a game among champions, in which a player of simple habits would go wrong."""
    if theme not in THEMES:
        raise Big2Error(unknown("theme", theme, THEMES))
    rules, random = load_rules(rules), np.random.default_rng(check_seed(seed))
    for _ in range(_MOST_ROUNDS):
        for view in _promising_views(theme, rules, random):
            analysis = Analysis(view)
            if right := right_moves(analysis.priced, rules):
                pair = (
                    np.array([view.legal_moves().index(analysis.priced[place].move)])
                    for place in (0, len(right))
                )
                if fit_theme(theme, batch_of_views(view), *pair)[0]:
                    return Puzzle(view, tuple(analysis.candidates()), right)
    raise Big2Error(phrase("the coach found no clear position on this theme under these rules"))


def right_moves(priced: list[Advice], rules: Rules) -> tuple[Move, ...]:
    """The moves that count as right, or none if the position does not qualify."""
    unit = stakes(rules)
    right = tuple(each.move for each in priced if each.cost <= _MOST_IF_RIGHT * unit)
    wrong = priced[len(right) :]
    clear = (each.cost >= max(_LEAST_IF_WRONG * unit, each.cost_ci95 / _MOST_DOUBT) for each in wrong)
    return right if wrong and all(clear) else ()


def next_return(streak: int, right: bool) -> tuple[int, timedelta | None]:
    """After an answer to one's own mistake: the right answers in a row, and the wait; None once solved."""
    if not right:
        return 0, _RETRY
    return streak + 1, _INTERVALS[streak] if streak < len(_INTERVALS) else None


def _promising_views(theme: str, rules: Rules, random: np.random.Generator) -> Iterator[View]:
    """Those of some new games that would qualify, if the network's own values were their prices."""
    champion = load_network_agent("champion", "practice").under(rules)
    games = GameBatch.for_practice(rules, _GAMES_AT_ONCE, random)
    play_on(games, Lineup.alone(champion))
    views, _ = games.turns_so_far()
    counts = views.choices().counts
    views = views.take(random.permutation(np.flatnonzero((counts > 1) & (counts <= _MOST_MOVES))))
    choices = views.choices()
    values = champion.outputs(views, choices)[1] / np.float32(stakes(rules))
    best = pick_best(values, choices.starts)
    costs: Doubles = values[best][choices.owners] - values.astype(np.float64)
    wrong: NDArray[np.bool_] = costs > _MOST_IF_RIGHT
    traps = pick_best(np.where(wrong, values, -np.inf).astype(np.float32), choices.starts)
    tempted = np.zeros(len(best), np.bool_)
    for simple in (GreedyAgent(), HeuristicAgent()):
        tempted |= wrong[choices.cards == simple.choose_batch(views)[choices.owners]]
    for row in np.flatnonzero(
        tempted & (costs[traps] >= _LEAST_IF_WRONG) & fit_theme(theme, views, best, traps)
    ):
        yield view_at(views, int(row))
