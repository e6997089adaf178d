"""`PolicyAgent`: a policy that was trained elsewhere, as an agent."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from big2.agents.base import BatchAgent
from big2.cards import HAND_SIZE, from_bits
from big2.engine.actions import NUM_ACTIONS
from big2.engine.jit import Floats, Ints
from big2.engine.verdicts import action_error
from big2.engine.views import ViewBatch
from big2.errors import AgentError, Big2Error
from big2.observations import encode, get_layout
from big2.rules import Rules


class PolicyAgent(BatchAgent):
    """An agent from a function `policy(observation, mask)` that returns an action id.

    The function gets the float32 array of the `observation` layout, as in the environments, and a bool mask.
    With `batched`, it gets a row of each for many games at once, and returns an action id for each row.
    """

    def __init__(
        self,
        policy: Callable[[Floats, NDArray[np.bool_]], Any],
        observation: str = "full",
        *,
        batched: bool = False,
        name: str = "policy",
    ) -> None:
        if not callable(policy):
            raise AgentError(f"a policy is a function of an observation and a mask, not {policy!r:.200}")
        self.name = name
        self._policy = policy
        self._layout = get_layout(observation)
        self._batched = batched

    def check_rules(self, rules: Rules) -> None:
        try:
            get_layout(self._layout.name, rules)
        except Big2Error as error:
            raise AgentError(f"{self.name} cannot play: {error}") from None

    def choose_batch(self, views: ViewBatch) -> Ints:
        self.check_rules(views.rules)
        choices = views.choices()
        observations = encode(self._layout, views).astype(np.float32)
        masks = np.zeros((len(observations), NUM_ACTIONS), np.bool_)
        masks[choices.owners, choices.actions] = True
        if self._batched:
            actions = self._ask(observations, masks, views, 0)
        else:
            actions = np.array([self._ask(observations[i], masks[i], views, i) for i in range(len(masks))])
        # Checked against the moves themselves, since the policy may have written to its mask.
        legal = np.logical_or.reduceat(actions[choices.owners] == choices.actions, choices.starts[:-1])
        if not legal.all():
            row = int(legal.argmin())
            table = views.tables[row : row + 1]
            error = action_error(int(actions[row]), int(views.hands[row]), table, views.rules)
            raise AgentError(f"{self.name} made a bad move: {error} ({_position(views, row)})")
        return actions

    def _ask(self, observation: Floats, mask: NDArray[np.bool_], views: ViewBatch, row: int) -> Ints:
        try:
            answer = self._policy(observation, mask)
        except (Exception, SystemExit) as error:
            where = f"in a batch of {len(mask)}; in the first, " if self._batched else ""
            raise AgentError(
                f"{self.name} raised {type(error).__name__}: {error} ({where}{_position(views, row)})"
            ) from error
        try:
            # `tolist` also reads a tensor that is on a GPU.
            ids = np.asarray(answer.tolist() if hasattr(answer, "tolist") else answer)
            if ids.dtype.kind in "iu":
                return ids.astype(np.int64).reshape(mask.shape[:-1])
        except ValueError:  # ragged, or too many
            pass
        wanted = f"{len(mask)} integer action ids" if self._batched else "one integer action id"
        raise AgentError(f"{self.name} must return {wanted}, not {' '.join(repr(answer).split()):.200}")


def _position(views: ViewBatch, row: int) -> str:
    def text(cards: int) -> str:
        return " ".join(from_bits(cards, views.rules.suits))

    table = views.tables[row]
    top = f"to beat {text(table['top_cards'])}" if table["top_cards"] else "nothing to beat"
    left = " ".join(str(HAND_SIZE - played.bit_count()) for played in table["played"].tolist())
    return f"seat {views.seats[row]} holds {text(views.hands[row])}; {top}; cards left {left}"
