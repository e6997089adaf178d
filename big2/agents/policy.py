"""`PolicyAgent`: a policy that was trained elsewhere, as an agent."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from big2.agents.base import BatchAgent
from big2.agents.forks import safe_in_a_fork
from big2.engine.actions import check_ids_fit
from big2.engine.jit import Ints
from big2.engine.views import ViewBatch
from big2.errors import AgentError, Big2Error
from big2.game import view_at
from big2.observations import check_playable, get_layout
from big2.observations.move_lists import Observations, Offer, list_length, observation_at
from big2.rules import Rules


class PolicyAgent(BatchAgent):
    """An agent from a function `policy(observation, mask)` that returns an action.

    The function gets what a `SoloEnv` with the same `observation`, `actions` and `max_moves` shows, and a
    bool mask of the legal actions. With `batched`, it gets many games at once and returns an action for each.
    In place of the function you may give a `MoveScorer`, which brings its own `observation` and `actions`.
    """

    def __init__(
        self,
        policy: Callable[[Any, NDArray[np.bool_]], Any],
        observation: str = "full",
        *,
        actions: str = "ids",
        max_moves: int | None = None,
        batched: bool = False,
        name: str = "policy",
    ) -> None:
        scorer: Any = policy  # known by its method, since importing its class would import torch
        if hasattr(scorer, "_best_rows"):
            policy, observation, actions, batched = scorer._best_rows, scorer.layout.name, "moves", True
        if not callable(policy):
            raise AgentError(f"a policy is a function of an observation and a mask, not {policy!r:.200}")
        self.name = name
        self._policy = policy
        self._layout = get_layout(observation)
        self._max_moves = list_length(actions, max_moves)
        self._batched = batched

    def check_rules(self, rules: Rules) -> None:
        try:
            if self._max_moves is None:
                check_ids_fit(rules, "it needs actions='moves'")
            check_playable(self.name, self._layout, rules)
        except Big2Error as error:
            raise AgentError(f"{self.name} cannot play: {error}") from None

    def choose_batch(self, views: ViewBatch) -> Ints:
        self.check_rules(views.rules)
        offer, rows = Offer(views, self._max_moves), np.arange(len(views.hands))
        observations, masks = offer.observations(self._layout), offer.mask.copy()  # it may write to its mask
        if self._batched:
            actions = self._ask(observations, masks, views, 0)
        else:
            answers = [self._ask(observation_at(observations, i), m, views, i) for i, m in enumerate(masks)]
            actions = np.array(answers)
        if not (allowed := offer.allows(actions)).all():
            row = int(allowed.argmin())
            error = offer.error(row, int(actions[row]))
            raise AgentError(f"{self.name} made a bad move: {error} ({view_at(views, row)})")
        return offer.cards(rows, actions)

    def _ask(self, observation: Observations, mask: NDArray[np.bool_], views: ViewBatch, row: int) -> Ints:
        try:
            with safe_in_a_fork():
                answer = self._policy(observation, mask)
        except (Exception, SystemExit) as error:
            where = f"in a batch of {len(mask)}; in the first, " if self._batched else ""
            raise AgentError(
                f"{self.name} raised {type(error).__name__}: {error} ({where}{view_at(views, row)})"
            ) from error
        try:
            # `tolist` also reads a tensor that is on a GPU.
            ids = np.asarray(answer.tolist() if hasattr(answer, "tolist") else answer)
            if ids.dtype.kind in "iu":
                return ids.astype(np.int64).reshape(mask.shape[:-1])
        except ValueError:  # ragged, or too many
            pass
        action = "action id" if self._max_moves is None else "row number"
        wanted = f"{len(mask)} integer {action}s" if self._batched else f"one integer {action}"
        raise AgentError(f"{self.name} must return {wanted}, not {' '.join(repr(answer).split()):.200}")
