"""The calls that run in the coach's process."""

from big2.agents.search.beliefs import load_beliefs
from big2.analysis.advice import Advice, analyse
from big2.analysis.plans import plan_for
from big2.game import Game, View
from big2.moves import Move
from big2.observations.plans import SHORTEST, STRONGEST


def hint(view: View) -> Advice:
    return analyse(view)[0]


def beliefs(view: View) -> dict[str, tuple[float, ...]]:
    return load_beliefs().chances(view)


def deal_around(view: View) -> Game:
    """A game that gives this view, with hidden cards that suit the play so far."""
    return load_beliefs().sample_games(view, 1)[0]


def plans_after(view: View, move: Move) -> dict[str, tuple[Move, ...]]:
    """The two plans that the move's features describe, by their names in the layout."""
    aims = {"shortest plan": SHORTEST, "strongest plan": STRONGEST}
    return {name: plan_for(view, move, aim) for name, aim in aims.items()}
