"""`analyse`: the price of every legal move, in points, from a seat's view alone."""

from dataclasses import dataclass, replace
from functools import cached_property

from big2.agents.base import AgentLike, require_turn
from big2.agents.networks.agent import NetworkAgent
from big2.agents.search.beliefs import load_beliefs
from big2.agents.search.rollouts import stakes
from big2.agents.search.trials import Dealer, check_worlds
from big2.agents.trained import load_network_agent
from big2.analysis.prices import DEFAULT_WORLDS, VERDICTS, Prices, gather_evidence, price_moves
from big2.analysis.reasons import Flaw, fault_of
from big2.analysis.reasons.endings import forced_win
from big2.analysis.reasons.facts import Situation
from big2.analysis.reasons.wording import name_move, ranks_of
from big2.analysis.remembered import ForgetfulDealer, RememberedView
from big2.engine.deals import check_seed
from big2.errors import Big2Error
from big2.game import View, batch_of_views
from big2.language import phrase, sentences
from big2.moves import Move, MoveLike

_ODDS_WORLDS = 128  # are played to their end, for a reason that says how often something happens
# Costs in classic points: the first is too small to matter, and the second too small to have a reason.
_AS_GOOD, _TIED = 0.2, 0.02
_MOST_EXPLAINED = 100  # moves; a reason may need games of its own, and 18 cards can have over 1,000 moves
_RIVALS = 3  # the next best moves, one of which a hint is set against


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
    analysis = Analysis(view, seed=seed, worlds=worlds, agent=agent)
    explained = [analysis.advice_on(priced.move) for priced in analysis.priced[:_MOST_EXPLAINED]]
    return explained + analysis.priced[_MOST_EXPLAINED:]


class Analysis:
    """One position. Its moves are priced at once, and each reason is worked out when it is asked for."""

    def __init__(
        self,
        view: View,
        *,
        seed: int = 0,
        worlds: int = DEFAULT_WORLDS,
        agent: AgentLike = "champion",
        prices: Prices | None = None,
    ) -> None:
        if not isinstance(view, View):
            raise Big2Error(f"analyse takes a View, such as game.view(), not {type(view).__name__}")
        require_turn(view)
        seed, worlds = check_seed(seed), check_worlds(worlds)
        network = load_network_agent(agent, "the coach").under(view.rules)
        prices = prices or _price(view, network, seed, worlds)
        self._at = Situation(view, network.for_rollouts(), _dealer(view, seed), min(worlds, _ODDS_WORLDS))
        self._options = {option.move: option for option in self._at.options}
        self.priced = [self._advice(prices, index) for index in prices.order]  # the best first; no reasons
        self.wins_by_force = bool(prices.sure_wins[prices.order[0]])

    @cached_property
    def _rival(self) -> tuple[Advice, Flaw] | None:
        """The next best move with a flaw to name. Those about as good as the best come last, if at all."""
        best, *others = self.priced
        peers = [other for other in others if self._is_as_good(other)]
        alike = {ranks_of(peer.move) for peer in peers} - {ranks_of(best.move)}
        rivals = [other for other in others[len(peers) :] if ranks_of(other.move) not in alike]
        rivals = rivals or [peer for peer in peers if not self._is_as_good(peer, _TIED)]
        for rival in rivals[:_RIVALS]:
            if flaw := fault_of(self._at, self._options[rival.move], self._options[best.move]):
                return rival, flaw
        return None

    @property
    def merit(self) -> Flaw | None:
        """What is wrong with the next best move."""
        return self._rival[1] if self._rival else None

    def hint(self) -> Advice:
        """The best move, with what sets it apart from the next best."""
        best, *others = self.priced
        if self.wins_by_force:
            return replace(best, reason=forced_win(self._options[best.move]))
        if not others:
            return replace(best, reason=phrase("It is your only legal move."))
        peer = phrase("It is a close call: you do about as well with {move}.", move=name_move(others[0].move))
        if self._rival and self._is_as_good(self._rival[0]):
            peer = phrase("The difference is small.")
        reason = sentences(self.merit and self.merit.reason, peer if self._is_as_good(others[0]) else None)
        return replace(best, reason=reason or None)

    def advice_on(self, move: MoveLike) -> Advice:
        """As `analyse` gives it, with a reason only for the best move and for a faulted one."""
        priced = self._price_of(move)
        return priced if priced.verdict == "fine" and priced is not self.priced[0] else self.explained(move)

    def explained(self, move: MoveLike) -> Advice:
        """Any legal move with its reason. A move that is fine gets one too, and no `kind`."""
        best, priced = self.priced[0], self._price_of(move)
        if priced is best:
            return self.hint()
        if self._is_as_good(priced):
            return replace(priced, reason=phrase("It is about as good as {best}.", best=name_move(best.move)))
        if not (flaw := fault_of(self._at, self._options[priced.move], self._options[best.move])):
            return priced
        return replace(priced, kind=None if priced.verdict == "fine" else flaw.kind, reason=flaw.reason)

    def candidates(self, most: int | None = None) -> list[Advice]:
        """The legal moves with their reasons, the best first. A large hand can have over a thousand."""
        return [self.explained(priced.move) for priced in self.priced[:most]]

    def _price_of(self, move: MoveLike) -> Advice:
        move = self._at.view.move(move)
        return next(priced for priced in self.priced if priced.move == move)

    def _is_as_good(self, priced: Advice, within: float = _AS_GOOD) -> bool:
        return priced.cost < within * stakes(self._at.view.rules)

    def _advice(self, prices: Prices, index: int) -> Advice:
        option = self._at.options[index]
        return Advice(
            move=option.move,
            points=float(prices.points[index]),
            ci95=float(prices.ci95[index]),
            cost=float(prices.costs[index]),
            cost_ci95=float(prices.costs_ci95[index]),
            verdict=VERDICTS[prices.verdicts[index]],
            kind=None,
            reason=None,
            plan=option.plan,
        )


def _dealer(view: View, seed: int) -> Dealer:
    kind = ForgetfulDealer if isinstance(view, RememberedView) else Dealer
    return kind(load_beliefs(), batch_of_views(view), seed)


def _price(view: View, network: NetworkAgent, seed: int, worlds: int) -> Prices:
    dealer = _dealer(view, seed)
    evidence = gather_evidence(network, dealer, worlds)
    if isinstance(dealer, ForgetfulDealer):
        evidence = evidence._replace(values=dealer.values(network))
    return price_moves(batch_of_views(view), evidence)
