"""The calls that run in the coach's process."""

from typing import NamedTuple

from big2.agents.search.beliefs import load_beliefs
from big2.analysis.advice import Advice, Analysis
from big2.analysis.plans import plan_for
from big2.analysis.practice import Puzzle, puzzle_at, right_moves
from big2.analysis.ratings import Digest
from big2.analysis.reviews import Review
from big2.game import Game, View
from big2.moves import Move
from big2.observations.plans import SHORTEST, STRONGEST
from big2.record import AnyRecord

from ..model.practice_book import OwnMistake, view_of

_ANALYSES_KEPT = 4
_MOST_MOVES = 60  # of a mistake to practise, since each needs its reason at once
_analyses: dict[str, Analysis] = {}


class Takeaways(NamedTuple):
    """What the table keeps of a review."""

    digest: Digest
    mistakes: list[OwnMistake]  # those that are clear enough to practise


def hint(view: View) -> Advice:
    return Analysis(view).hint()


def prices(key: str, view: View) -> list[Advice]:
    """Every legal move, the best first, without reasons. `key` names the position for later calls."""
    return _analysis(key, view).priced


def explain(key: str, view: View, move: Move) -> Advice:
    return _analysis(key, view).explained(move)


def _analysis(key: str, view: View) -> Analysis:
    _analyses[key] = _analyses.pop(key) if key in _analyses else Analysis(view)
    if len(_analyses) > _ANALYSES_KEPT:
        del _analyses[next(iter(_analyses))]
    return _analyses[key]


def takeaways(record: AnyRecord, review: Review) -> Takeaways:
    mistakes = []
    for decision in review.worst(len(review.decisions)):
        view = record.view(review.seat, decision.turn)
        if len(view.legal_moves()) <= _MOST_MOVES:
            right = right_moves(Analysis(view).priced, view.rules)
            mistakes += (
                [OwnMistake.at(view, decision.played)] if right and decision.played not in right else []
            )
    return Takeaways(Digest.of(review, record.rules), mistakes)


def own_puzzle(position: str, played: str) -> Puzzle | None:
    """None if the position is damaged, or if today's coach no longer finds it clear."""
    view = view_of(position)
    return puzzle_at(view, played) if view and played in map(str, view.legal_moves()) else None


def beliefs(view: View) -> dict[str, tuple[float, ...]]:
    return load_beliefs().chances(view)


def deal_around(view: View) -> Game:
    """A game that gives this view, with hidden cards that suit the play so far."""
    return load_beliefs().sample_games(view, 1)[0]


def plans_after(view: View, move: Move) -> dict[str, tuple[Move, ...]]:
    """The two plans that the move's features describe, by their names in the layout."""
    aims = {"shortest plan": SHORTEST, "strongest plan": STRONGEST}
    return {name: plan_for(view, move, aim) for name, aim in aims.items()}
