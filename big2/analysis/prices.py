"""The coach's arithmetic: what each legal move of many views is worth, and how sure that is."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from big2.agents.networks.agent import NetworkAgent
from big2.agents.search.dealing import Doubles
from big2.agents.search.rollouts import stakes, sure_wins
from big2.agents.search.trials import Dealer, Trials
from big2.engine.jit import Floats, Ints
from big2.engine.rulebook import rulebook
from big2.engine.views import Choices, ViewBatch

DEFAULT_WORLDS = 512
VERDICTS = ("fine", "inaccuracy", "mistake", "blunder")
# Points here are classic points; under other rules they grow with the stakes.
LEAST_COSTS = (1.0, 2.5, 5.0)  # of an inaccuracy, a mistake and a blunder
_VALUE_ERROR = 0.55  # what cutting rollouts short adds to a difference of two moves, however many worlds
# A *glance* is the difference of two moves by the network's own move values, with no rollout at all.
_GLANCE_ERROR = 1.4
_GLANCE_SHARE = 0.25  # the weight that the glance typically ends up with
_FIRST_ROLLOUTS = 4  # times `worlds`, shared among all of a view's moves; only close calls get more
_FEWEST_WORLDS = 16
_Z_95 = 1.96
# The network's errors grow with a move's cost, and a few are large. These two make the intervals wide enough
# for `benchmarks/coach.py prices`.
_COST_WIDENING = 0.75  # how far an interval grows towards its cost, on a logarithmic scale
_POINTS_WIDENING = 2.0


class Evidence(NamedTuple):
    """What the network and the rollouts say of each legal move. A view's *leader* did best in the race."""

    log_probabilities: Floats
    values: Floats
    sure_wins: NDArray[np.bool_]
    leads: NDArray[np.bool_]
    means: Doubles  # of its points in the worlds that it met
    errors: Doubles  # standard errors
    gaps: Doubles  # its points less the leader's, in those worlds
    gap_errors: Doubles
    guessed: Doubles  # the share of its rollouts that were cut short


class Prices(NamedTuple):
    """The arrays have an entry for each of `choices`. Each `ci95` is the half-width of a 95% interval."""

    choices: Choices
    order: Ints  # of the choices, so that each view's moves run from the best to the worst
    points: Doubles
    ci95: Doubles
    costs: Doubles
    costs_ci95: Doubles
    verdicts: Ints  # indexes into VERDICTS
    sure_wins: NDArray[np.bool_]


def gather_evidence(network: NetworkAgent, dealer: Dealer, worlds: int) -> Evidence:
    """This takes nearly all of the coach's time."""
    views, choices = dealer.views, dealer.views.choices()
    owners = choices.owners
    log_probabilities, values = network.outputs(views, choices)
    trials = Trials(network, dealer, owners, choices.cards)
    fewest = np.minimum(worlds // 4, _FIRST_ROLLOUTS * worlds // choices.counts)[owners]
    head_starts = values.astype(np.float64) * _GLANCE_SHARE / (1 - _GLANCE_SHARE)
    leaders = trials.race(head_starts, _rounds(int(fewest.min()), worlds), fewest // 2 + 1)[owners]
    points = trials.outcomes["points"]
    return Evidence(
        log_probabilities,
        values,
        sure_wins(views, choices),
        leaders == np.arange(len(leaders)),
        trials.mean(points),
        trials.error(points),
        *trials.differences(leaders),
        trials.mean(trials.outcomes["guessed"]),
    )


def price_moves(views: ViewBatch, evidence: Evidence) -> Prices:
    choices, unit = views.choices(), stakes(views.rules)
    owners, certain = choices.owners, evidence.sure_wins
    points, errors, gap_errors = _weigh(evidence, np.flatnonzero(evidence.leads)[owners], unit)
    if not rulebook(views.rules)[0]["bombs_double"]:  # else a riskier win can be worth more
        ceilings = np.maximum.reduceat(np.where(certain, points, -np.inf), choices.starts[:-1])[owners]
        points = np.where(np.isfinite(ceilings), np.minimum(points, ceilings), points)
    order = np.lexsort((-evidence.log_probabilities, ~certain, -points.round(6), owners))
    best = order[choices.starts[:-1]][owners]
    costs = (points[best] - points).clip(min=0)
    costs_ci95 = _Z_95 * np.maximum(gap_errors[best], gap_errors) * (best != np.arange(len(best)))
    # So a cost that was clear of zero stays clear, and an exact one stays exact.
    costs_ci95 = costs_ci95 ** (1 - _COST_WIDENING) * np.maximum(costs, costs_ci95) ** _COST_WIDENING
    verdicts = np.searchsorted(LEAST_COSTS, costs / unit, side="right") * (costs > costs_ci95)
    ci95 = _POINTS_WIDENING * _Z_95 * errors
    return Prices(choices, order, points, ci95, costs, costs_ci95, verdicts, certain)


def _rounds(first: int, last: int) -> list[int]:
    """The worlds tried by the end of each round. They double, from `first` or a little less, up to `last`."""
    rounds = [last]
    while rounds[0] > first and rounds[0] // 2 >= _FEWEST_WORLDS:
        rounds.insert(0, rounds[0] // 2)
    return rounds


def _weigh(evidence: Evidence, leaders: Ints, unit: float) -> tuple[Doubles, Doubles, Doubles]:
    """Each move's points, their standard error, and that of their difference from its view's leader's.

    Rollouts alone would overrate the move that was luckiest in these worlds, so they are weighed against the
    glance by how far each can be trusted. Where they are certain, as in a forced win, they alone count.
    """
    gaps, guessed = evidence.gaps, evidence.guessed
    value_doubt = (_VALUE_ERROR * unit) ** 2 * np.maximum(guessed, guessed[leaders])
    doubt = (evidence.gap_errors**2 + value_doubt) * ~evidence.leads
    glance = evidence.values - evidence.values[leaders]
    # The network has seldom tried a terrible move, so a wide disagreement counts against its glance.
    glance_doubt = (_GLANCE_ERROR * unit) ** 2 + ((gaps - glance) / 2) ** 2
    share = doubt / (doubt + glance_doubt)
    points = evidence.means[leaders] + gaps + share * (glance - gaps)
    gap_errors = np.sqrt(share * glance_doubt)
    level_doubt = evidence.errors[leaders] ** 2 + value_doubt[leaders]
    return points, np.sqrt(level_doubt + gap_errors**2), gap_errors
