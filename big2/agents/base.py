"""What an agent is, and how one is asked for its moves."""

import os
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self, TypeAlias, runtime_checkable

import numpy as np

from big2.agents.forks import safe_in_a_fork
from big2.cards import from_bits, to_bits
from big2.engine.batch import GameBatch
from big2.engine.jit import Bytes, Floats, Ints
from big2.engine.picking import pick_best, pick_sampled
from big2.engine.views import Choices, ViewBatch
from big2.errors import AgentError, Big2Error, IllegalMoveError
from big2.game import View, batch_of_views
from big2.moves import Move, MoveLike
from big2.observations import Layout
from big2.plumbing.randomness import Randomness
from big2.rules import Rules


@runtime_checkable
class Agent(Protocol):
    def choose(self, view: View) -> MoveLike:
        """The move to make: a `Move`, its text or its action id."""


AgentLike: TypeAlias = Agent | str | os.PathLike[str]


class BatchAgent(ABC):
    """An agent that also chooses for many games at once."""

    name: str

    @property
    def deterministic(self) -> bool:
        """Whether its move depends on the view alone, so that an evaluation may ask it in any order."""
        return False

    @abstractmethod
    def choose_batch(self, views: ViewBatch) -> Ints:
        """The cards to play in each view; 0 is a pass."""

    def check_rules(self, rules: Rules) -> None:  # noqa: B027 (most agents play under any)
        """Raise an AgentError if this agent cannot play under `rules`."""

    def under(self, rules: Rules) -> Any:
        """The agent that really makes the moves under `rules`. Most agents are the same under any."""
        self.check_rules(rules)
        return self

    def for_rollouts(self) -> "BatchAgent":
        """The same agent in its fastest precision, which may now and then choose another move."""
        return self

    def reseed(self, generator: np.random.Generator) -> None:  # noqa: B027 (many agents draw nothing)
        """Take every random draw from `generator` from now on."""

    def choose(self, view: View) -> Move:
        require_turn(view)
        cards = self.choose_batch(batch_of_views(view))[0]
        return view.move(" ".join(from_bits(cards, view.rules.suits)) or "pass")


class ScoringAgent(BatchAgent):
    """Scores each legal move, then plays the best, or with `sample` draws from the scores' softmax."""

    def __init__(self, name: str, *, sample: bool = False, seed: int | None = None) -> None:
        self.name = name
        self.sample = sample
        self._randomness = Randomness(seed)

    @property
    def deterministic(self) -> bool:
        return not self.sample

    def reseed(self, generator: np.random.Generator) -> None:
        self._randomness = Randomness(generator)

    @abstractmethod
    def score(self, views: ViewBatch, choices: Choices) -> Floats:
        """A number for each of `choices`; higher is better."""

    def choose_batch(self, views: ViewBatch) -> Ints:
        self.check_rules(views.rules)
        choices = views.choices()
        cards = choices.cards[choices.starts[:-1]]
        undecided = choices.counts > 1  # a forced move needs no score
        if not undecided.any():
            return cards
        if not undecided.all():
            views, choices = views.take(np.flatnonzero(undecided)), choices.of_views(undecided)
        scores = self.score(views, choices)
        if self.sample:
            picks = pick_sampled(scores, choices.starts, self._randomness.generator.random(len(views.seats)))
        else:
            picks = pick_best(scores, choices.starts)
        cards[undecided] = choices.cards[picks]
        return cards


class _InspectionTuple(NamedTuple):
    layout: Layout
    observation: Bytes
    moves: list[Move]  # empty when it is not the seat's turn
    move_layout: Layout | None  # None for a network that reads no move features
    move_features: Bytes | None  # a row for each move
    probabilities: Floats
    value: float | None  # the points that the seat expects; None where the network cannot say


class Inspection(_InspectionTuple):
    """The arrays that a network was given for one view, and what it gave back.

    `move_values` are the points that the seat expects after each move, or None where the network cannot say.
    They are an attribute and not an eighth item, so that programs which unpack seven keep working.
    """

    move_values: Floats | None = None
    extras: tuple[tuple[Layout, Bytes], ...] = ()  # what else the network was given, such as past turns

    def __new__(cls, *items: Any, move_values: Floats | None = None, **named: Any) -> Self:
        inspection = super().__new__(cls, *items, **named)
        inspection.move_values = move_values
        return inspection

    if TYPE_CHECKING:

        def __init__(self, *items: Any, move_values: Floats | None = None, **named: Any) -> None: ...


@runtime_checkable
class Inspectable(Protocol):
    def inspect(self, view: View) -> Inspection: ...


def require_turn(view: View) -> None:
    if view.to_move != view.seat:
        reason = "the game is over" if view.to_move is None else f"it is the turn of seat {view.to_move}"
        raise IllegalMoveError(f"seat {view.seat} has no move to choose: {reason}")


def name_of(agent: object) -> str:
    return str(getattr(agent, "name", type(agent).__name__))


def is_deterministic(agent: Agent) -> bool:
    """False for a user's bot, which may draw at random or keep a state."""
    return isinstance(agent, BatchAgent) and agent.deterministic


def ask(agent: Agent, view: View) -> Move:
    """The agent's move, which is legal. A failure is an AgentError with its name and the position."""
    try:
        with safe_in_a_fork():
            answer = agent.choose(view)
    except AgentError:
        raise
    except (Exception, SystemExit) as error:
        raise AgentError(f"{name_of(agent)} raised {type(error).__name__}: {error} ({view})") from error
    try:
        return view.move(answer)
    except Big2Error as error:
        raise AgentError(f"{name_of(agent)} made a bad move: {error} ({view})") from error


def ask_all(agent: Agent, games: GameBatch, rows: Ints) -> Ints:
    """The agent's cards in each of these games, as one batch where it can."""
    if isinstance(agent, BatchAgent):
        return agent.choose_batch(games.views(rows))
    views = (View(games.views(rows[index : index + 1]), games.log(row)) for index, row in enumerate(rows))
    return np.array([to_bits(ask(agent, view).cards, games.rules.suits) for view in views], np.int64)
