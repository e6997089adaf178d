"""`analyse`: the price of every legal move, in points, from a seat's view alone."""

from dataclasses import dataclass

import numpy as np

from big2.agents.base import AgentLike, require_turn
from big2.agents.search.trials import check_worlds
from big2.agents.trained import load_network_agent
from big2.analysis.plans import plan_for
from big2.analysis.prices import DEFAULT_WORLDS, VERDICTS, Prices, price_moves
from big2.analysis.reasons import Facts, fault_of, merit_of
from big2.engine.deals import check_seed
from big2.errors import Big2Error
from big2.game import View, batch_of_views
from big2.moves import Move
from big2.observations.plans import SAFEST, SHORTEST


@dataclass(frozen=True)
class Advice:
    """One legal move. Each `ci95` is the half-width of a 95% interval."""

    move: Move
    points: float  # the final score that the seat can expect after it
    ci95: float
    cost: float  # the points that it gives away beside the best move
    cost_ci95: float
    verdict: str  # one of VERDICTS; "fine" unless the cost is both large enough and clear of the noise
    kind: str | None  # a few words for what is wrong with it, if `reason` says so
    reason: str | None  # a sentence on why the best move is good, or on what is wrong with a costly one
    plan: tuple[Move, ...]  # the rest of the hand in the fewest plays, or in those that win by force


def analyse(
    view: View, *, seed: int = 0, worlds: int = DEFAULT_WORLDS, agent: AgentLike = "champion"
) -> list[Advice]:
    """Every legal move with its price, the best first. The same view and seed give the same advice.

    The close calls are tried in `worlds` deals of the unseen cards, with `agent` playing on in every seat.
    """
    if not isinstance(view, View):
        raise Big2Error(f"analyse takes a View, such as game.view(), not {type(view).__name__}")
    require_turn(view)
    seed, worlds = check_seed(seed), check_worlds(worlds)
    network = load_network_agent(agent, "the coach").under(view.rules)
    prices = price_moves(network, batch_of_views(view), seed, worlds)
    facts, advice = _gather_facts(view, prices), []
    best = facts[prices.order[0]]
    for index in prices.order:
        own, kind, reason = facts[index], None, None
        if own is best:
            reason = merit_of(view, best, facts)
        elif prices.verdicts[index] and (fault := fault_of(view, own, best)):
            kind, reason = fault
        advice.append(
            Advice(
                move=own.move,
                points=float(prices.points[index]),
                ci95=float(prices.ci95[index]),
                cost=float(prices.costs[index]),
                cost_ci95=float(prices.costs_ci95[index]),
                verdict=VERDICTS[prices.verdicts[index]],
                kind=kind,
                reason=reason,
                plan=own.plan,
            )
        )
    return advice


def _gather_facts(view: View, prices: Prices) -> list[Facts]:
    mean, outcomes = prices.trials.mean, prices.trials.outcomes
    stands, pays = mean(outcomes["stands"]), mean(outcomes["pays"])
    lets_out = np.stack([mean(outcomes["lets_out"] == steps) for steps in range(1, view.rules.players)], 1)
    facts = []
    for index, move in enumerate(view.legal_moves()):
        wins = bool(prices.sure_wins[index])
        plan = plan_for(view, move, SAFEST if wins else SHORTEST)
        facts.append(Facts(move, plan, wins, stands[index], tuple(lets_out[index]), pays[index]))
    return facts
