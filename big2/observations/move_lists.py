"""Legal moves as a policy gets them: a mask over the action ids, or a list with features for each move."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from big2.engine.actions import ACTION_OF_SLOTS, NUM_ACTIONS, SLOTS_OF_ACTION, action_ids, check_ids_fit
from big2.engine.bits import cards_in, slots_of
from big2.engine.jit import Bytes, Floats, Ints, kernel
from big2.engine.ranking import PASS
from big2.engine.verdicts import action_error
from big2.engine.views import Choices, ViewBatch
from big2.errors import Big2Error, IllegalMoveError, InvalidMoveError, unknown
from big2.observations import MOVES, Layout, encode, get_layout, move_features
from big2.observations.plans import STRONGEST
from big2.rules import Rules

Bools: TypeAlias = NDArray[np.bool_]
Observations: TypeAlias = Floats | dict[str, NDArray[Any]]
_ACTIONS = ("ids", "moves")
_DEFAULT_MAX_MOVES = 32
_ALWAYS_KEPT = 2  # the pass, and the move that goes out


@dataclass(frozen=True, eq=False)
class LegalMoves:
    """The legal moves of many games, end to end. Game i has the rows `starts[i]` to `starts[i + 1]`.

    A game's rows are in the order of `legal_moves()`: from the weakest single up, with a pass last.
    """

    starts: Ints
    actions: Ints  # each move's action id; -1 under rules that deal more than 13 cards
    cards: Ints  # each move's cards, with bit `rank * 4 + suit` set for each; 0 for a pass
    features: Bytes  # a row of the `moves` layout for each move
    dropped: Ints  # for each game, the legal moves that were left out to fit `max_moves`

    @property
    def counts(self) -> Ints:
        """The number of rows of each game."""
        return self.starts[1:] - self.starts[:-1]

    @property
    def owners(self) -> Ints:
        """The game of each row."""
        return np.repeat(np.arange(len(self.starts) - 1), self.counts)

    def padded(self, max_moves: int) -> Bytes:
        """The features as games × `max_moves` × features, with rows of zeros after each game's moves."""
        counts = self.counts
        if counts.max() > max_moves:
            raise Big2Error(
                f"game {counts.argmax()} has {counts.max()} moves, which do not fit in {max_moves} rows: "
                f"make the environment with actions='moves' and max_moves={max_moves}"
            )
        padded = np.zeros((len(counts), max_moves, self.features.shape[1]), np.int8)
        padded[np.arange(max_moves) < counts[:, None]] = self.features
        return padded


def list_length(actions: str, max_moves: int | None) -> int | None:
    """The length of the padded list that these two arguments ask for, or None for action ids."""
    if actions not in _ACTIONS:
        raise Big2Error(unknown("value of actions", actions, _ACTIONS))
    if actions == "ids":
        if max_moves is not None:
            raise Big2Error("max_moves is the length of the list of moves, so it needs actions='moves'")
        return None
    if max_moves is None:
        return _DEFAULT_MAX_MOVES
    if not isinstance(max_moves, int | np.integer) or not _ALWAYS_KEPT <= max_moves <= NUM_ACTIONS:
        raise Big2Error(
            f"max_moves must be a whole number from {_ALWAYS_KEPT} to {NUM_ACTIONS:,}, not {max_moves!r:.200}"
        )
    return int(max_moves)


def layout_and_length(
    rules: Rules, observation: str, actions: str, max_moves: int | None
) -> tuple[Layout, int | None]:
    """What a policy is shown and offered, if both fit `rules`."""
    if (length := list_length(actions, max_moves)) is None:
        check_ids_fit(rules, "use actions='moves' and observation='general'")
    return get_layout(observation, rules), length


def list_moves(views: ViewBatch, choices: Choices, max_moves: int | None = None) -> LegalMoves:
    """`choices` with their features, and at most `max_moves` of them for each view."""
    features, counts = move_features(views, choices), choices.counts
    if max_moves is not None and counts.max() > max_moves:
        kept = np.ones(len(features), np.bool_)
        for view in np.flatnonzero(counts > max_moves):
            rows = slice(choices.starts[view], choices.starts[view + 1])
            kept[rows][_by_priority(features[rows])[max_moves:]] = False
        choices, features = choices.only(kept), features[kept]
    actions = action_ids(choices.cards, views.hands.repeat(choices.counts), views.rules)
    return LegalMoves(choices.starts, actions, choices.cards, features, counts - choices.counts)


class Offer:
    """The actions open to a policy in each of many views: action ids, or with `max_moves` rows of a list.

    A view whose game is `stopped` has none, as has a view of a seat that is not on turn.
    """

    def __init__(self, views: ViewBatch, max_moves: int | None, stopped: Bools | None = None) -> None:
        self.views = views
        choices = views.choices()
        if stopped is not None and stopped.any():
            choices = choices.only(~stopped[choices.owners])
        if max_moves is None:
            self.moves, self.mask = None, _mask_of(choices.starts, choices.cards, views.hands)
        else:
            self.moves = list_moves(views, choices, max_moves)
            self.mask = np.arange(max_moves) < self.moves.counts[:, None]

    def observations(self, layout: Layout) -> Observations:
        """What the policy sees, as new arrays. Float32, since some libraries fail on the engine's int8."""
        seen = encode(layout, self.views).astype(np.float32)
        if self.moves is None:
            return seen
        moves = self.moves.padded(self.mask.shape[1]).astype(np.float32)
        return {"observation": seen, "moves": moves, "action_mask": self.mask.astype(np.int8)}

    def in_range(self, actions: Ints) -> Bools:
        in_range: Bools = (actions >= 0) & (actions < self.mask.shape[1])
        return in_range

    def allows(self, actions: Ints) -> Bools:
        in_range = self.in_range(actions)
        allowed: Bools = in_range & self.mask[np.arange(len(actions)), np.where(in_range, actions, 0)]
        return allowed

    def cards(self, rows: Ints, actions: Ints) -> Ints:
        """The cards of `actions`, which the views in `rows` allow."""
        if self.moves is None:
            return _cards_of(actions, self.views.hands[rows])
        return self.moves.cards.take(self.moves.starts[rows] + actions)

    def error(self, row: int, action: int) -> Big2Error:
        """Why one view does not allow `action`."""
        views, length = self.views, self.mask.shape[1]
        if self.moves is None:
            return action_error(action, int(views.hands[row]), views.tables[row : row + 1], views.rules)
        if not 0 <= action < length:
            return InvalidMoveError(
                f"action {action} is out of range: with actions='moves' it is a row from 0 to {length - 1}"
            )
        last = self.moves.counts[row] - 1
        return IllegalMoveError(f"action {action} is illegal: the list of moves ends at row {last}")


def observation_at(observations: Observations, row: int) -> Observations:
    if isinstance(observations, dict):
        return {name: array[row] for name, array in observations.items()}
    observation: Floats = observations[row]
    return observation


def _by_priority(features: Bytes) -> Ints:
    """One view's rows, from the first to keep to the first to drop. Among equals the earlier row is kept."""
    named = MOVES.named(features)
    ordinary = (named["move"]["kind"][:, PASS] == 0) & (named["rest"]["cards_left"] > 0)
    risk_left = named["plans"]["total_risk"][:, STRONGEST]
    return np.lexsort((risk_left, 1 - named["move"]["sure_win"], ordinary))  # by the last key first


@kernel
def _mask_of(starts: Ints, cards: Ints, hands: Ints) -> Bools:
    mask = np.zeros((len(starts) - 1, NUM_ACTIONS), np.bool_)
    for view in range(len(mask)):
        for move in range(starts[view], starts[view + 1]):
            mask[view, ACTION_OF_SLOTS[slots_of(cards[move], hands[view])]] = True
    return mask


@kernel
def _cards_of(actions: Ints, hands: Ints) -> Ints:
    cards = np.empty(len(hands), np.int64)
    for view, hand in enumerate(hands):
        cards[view] = cards_in(SLOTS_OF_ACTION[actions[view]], hand)
    return cards
