"""`review`: what each of a seat's decisions cost, and where its score came from."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from big2.agents.base import AgentLike
from big2.agents.search.beliefs import load_beliefs
from big2.agents.search.rollouts import roll_out
from big2.agents.search.trials import Dealer, check_worlds
from big2.agents.trained import load_network_agent
from big2.analysis.advice import Analysis
from big2.analysis.prices import DEFAULT_WORLDS
from big2.analysis.reasons.facts import as_if_leading
from big2.engine.deals import check_seed
from big2.errors import Big2Error
from big2.game import Game, View, batch_of_views
from big2.moves import Move, Play
from big2.record import AnyRecord, Record, SeatRecord, load_record

_MANY_PLAYS = 150  # a hand with more is tried in fewer deals, since each deal weighs all its plays
_DEAL_WORLDS = 2  # times `worlds`: one hand's worth is noisier than the difference of two moves


@dataclass(frozen=True)
class Decision:
    """A turn at which the seat had a choice, judged by what it could know then."""

    turn: int  # the index of the move in the record's `moves`
    hand: tuple[str, ...]
    to_beat: Play | None
    cards_left: tuple[int, ...]
    played: Move
    best: Move
    points: float  # the final score to expect after the best move
    cost: float  # the points that the move played gave away
    ci95: float  # the half-width of the cost's 95% interval
    verdict: str  # fine, inaccuracy, mistake or blunder
    kind: str | None  # a few words for what was wrong, to count mistakes by
    reason: str | None
    plan: tuple[Move, ...]  # the rest of the hand after the best move


@dataclass(frozen=True)
class Review:
    """One seat's game. `score` is `deal + mistakes + rest`."""

    seat: int
    decisions: tuple[Decision, ...]
    score: int | None  # None if the record does not tell
    deal: float  # the score to expect from this hand before any move, among champions

    @property
    def mistakes(self) -> float:
        """Minus the costs of all decisions whose verdict is not "fine"."""
        return 0.0 - sum(decision.cost for decision in self.decisions if decision.verdict != "fine")

    @property
    def rest(self) -> float | None:
        """How the hidden cards lay, how the others played, and costs too small to be sure of."""
        return None if self.score is None else self.score - self.deal - self.mistakes

    def worst(self, count: int = 3) -> list[Decision]:
        """The costliest decisions that were not fine, the worst first."""
        costly = [decision for decision in self.decisions if decision.verdict != "fine"]
        return sorted(costly, key=lambda decision: -decision.cost)[:count]

    @classmethod
    def of(cls, record: AnyRecord, seat: int, deal: float, decisions: Iterable[Decision]) -> Self:
        """A review from its pieces, for a program that works them out one at a time."""
        in_order = tuple(sorted(decisions, key=lambda decision: decision.turn))
        return cls(seat, in_order, record.score_of(seat), deal)


def review(
    record: AnyRecord | Game | str | os.PathLike[str],
    seat: int | None = None,
    *,
    seed: int = 0,
    worlds: int = DEFAULT_WORLDS,
    agent: AgentLike = "champion",
) -> Review:
    """Judge each of a seat's decisions, as `analyse` does. A game or a record's path will do for a record.

    By default the seat is the one whose hand a one-hand record gives, or else seat 0.
    """
    record = _as_record(record)
    seat, agent = seat_to_review(record, seat), load_network_agent(agent, "the coach")
    decisions = [
        review_decision(record, seat, turn, seed=seed, worlds=worlds, agent=agent)
        for turn in decision_turns(record, seat)
    ]
    return Review.of(record, seat, deal_value(record, seat, seed=seed, worlds=worlds, agent=agent), decisions)


def seat_to_review(record: AnyRecord, seat: int | None) -> int:
    seat = record.seats[0] if seat is None else seat
    return record.view(seat, 0).seat


def decision_turns(record: AnyRecord, seat: int) -> list[int]:
    """The indexes in `record.moves` at which the seat had more than one legal move."""
    return [len(view.plays) for view in record.views(seat)[:-1] if len(view.legal_moves()) > 1]


def is_dragon_game(record: AnyRecord) -> bool:
    return record.view(record.seats[0], 0).to_move is None


def view_to_advise(record: AnyRecord, seat: int) -> View | None:
    """The last position, if the record stops at the seat's turn."""
    view = record.view(seat)
    return view if view.to_move == seat else None


def review_decision(
    record: AnyRecord,
    seat: int,
    turn: int,
    *,
    seed: int = 0,
    worlds: int = DEFAULT_WORLDS,
    agent: AgentLike = "champion",
) -> Decision:
    view = record.view(seat, turn)
    analysis = Analysis(view, seed=seed, worlds=worlds, agent=agent)
    best, chosen = analysis.priced[0], analysis.advice_on(record.moves[turn])
    return Decision(
        turn=turn,
        hand=view.hand,
        to_beat=view.to_beat,
        cards_left=view.cards_left,
        played=chosen.move,
        best=best.move,
        points=best.points,
        cost=chosen.cost,
        ci95=chosen.cost_ci95,
        verdict=chosen.verdict,
        kind=chosen.kind,
        reason=chosen.reason,
        plan=best.plan,
    )


def deal_value(
    record: AnyRecord,
    seat: int,
    *,
    seed: int = 0,
    worlds: int = DEFAULT_WORLDS,
    agent: AgentLike = "champion",
) -> float:
    """The score to expect from the seat's hand before any move, if the agent played in every seat.

    A dragon leaves nothing to play for, so then it is the score itself.
    """
    view, deals = record.view(seat, 0), _DEAL_WORLDS * check_worlds(worlds)
    if is_dragon_game(record) and (score := record.score_of(seat)) is not None:
        return float(score)
    plays = len(as_if_leading(view).choices().cards)
    deals = math.ceil(deals * _MANY_PLAYS / max(plays, _MANY_PLAYS))
    dealer = Dealer(load_beliefs(), batch_of_views(view), check_seed(seed))
    games = dealer.games(np.zeros(deals, np.int64), dealer.deal(0, deals))
    network = load_network_agent(agent, "the coach").under(record.rules)
    points, _ = roll_out(network.for_rollouts(), games, np.full(deals, view.seat))
    return float(points.mean())


def _as_record(record: object) -> AnyRecord:
    if isinstance(record, Game):
        return Record.from_game(record)
    if isinstance(record, str | os.PathLike):
        return load_record(record)
    if not isinstance(record, Record | SeatRecord):
        raise Big2Error(f"review takes a record, its path or a Game, not {type(record).__name__}")
    return record
