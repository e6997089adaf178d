"""Henry Charlesworth's 2018 network, given the inputs and the moves that it was trained on.

That program had three faults. The network learnt with them, so a fair evaluation keeps them, here only.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import overload

import numpy as np
from numpy.typing import NDArray

from big2.agents.base import Inspection, ScoringAgent
from big2.agents.weights_2018 import read_weights
from big2.cards import RANKS, SEATS, SUITS
from big2.engine import ranking
from big2.engine.actions import action_ids
from big2.engine.jit import Bytes, Floats
from big2.engine.views import Choices, ViewBatch
from big2.errors import AgentError
from big2.game import View, batch_of_views
from big2.language import phrase
from big2.moves import legal_moves_of
from big2.observations import CLASSIC, encode
from big2.rules import PRESETS, Rules

_POINTS_PER_VALUE = 5
_OMITTED_TRIPLE = sum(1 << SUITS.index(suit) for suit in "DCS")


def faulty_inputs(views: ViewBatch) -> Bytes:
    """The classic observation with fault 1: a plain straight is also taken for a full house."""
    inputs = encode(CLASSIC, views)
    named = CLASSIC.named(inputs)
    opponents = (views.seats[:, None] + np.arange(1, SEATS)) % SEATS
    straights = np.take_along_axis(views.tables["kinds_played"][:, :, ranking.STRAIGHT], opponents, axis=1)
    named["opponents"]["full_house"] |= straights > 0
    table, misread = named["table"], views.tables["top_key"] >> ranking.KIND_SHIFT == ranking.STRAIGHT
    table["kind"][misread, ranking.FULL_HOUSE - ranking.SINGLE] = 1
    table["rank"][misread] = np.roll(table["rank"][misread], -2, axis=1)  # the middle card's
    table["suit"][misread] = 0
    return inputs


def omitted_moves(views: ViewBatch, choices: Choices) -> NDArray[np.bool_]:
    """Fault 2: any reply to a straight flush. Fault 3: the three D C S, from a hand with all four."""
    top_kinds, hands = (
        views.tables["top_key"][choices.owners] >> ranking.KIND_SHIFT,
        views.hands[choices.owners],
    )
    omitted: NDArray[np.bool_] = (top_kinds == ranking.STRAIGHT_FLUSH) & (choices.cards != 0)
    for shift in range(0, 4 * len(RANKS), 4):
        omitted |= (hands >> shift & 0xF == 0xF) & (choices.cards >> shift & 0xF == _OMITTED_TRIPLE)
    return omitted


class Agent2018(ScoringAgent):
    def __init__(self, name: str, path: Path, *, sample: bool = False, seed: int | None = None) -> None:
        super().__init__(name, sample=sample, seed=seed)
        arrays = read_weights(path)
        self._fc1, self._fc2, pi, self._fc3, self._vf = zip(arrays[::2], arrays[1::2], strict=True)
        self._action_weights, self._action_biases = np.ascontiguousarray(pi[0].T), pi[1]

    def check_rules(self, rules: Rules) -> None:
        if rules != PRESETS["classic"]:
            raise AgentError(
                phrase(
                    "the 2018 agent cannot play the rules '{rules}': "
                    "its inputs describe the classic rules only",
                    rules=str(rules),
                )
            )

    def score(self, views: ViewBatch, choices: Choices) -> Floats:
        return self._logits(_layer(faulty_inputs(views), self._fc1), views, choices)

    @overload
    def inspect(self, view: View) -> Inspection: ...

    @overload
    def inspect(self, view: Iterable[View]) -> list[Inspection]: ...

    def inspect(self, view: View | Iterable[View]) -> Inspection | list[Inspection]:
        """What the network makes of one view, or of each of a list. It has no value for a single move."""
        if isinstance(view, View):
            return self.inspect([view])[0]
        listed = list(view)
        if not listed:
            return []
        views = batch_of_views(listed)
        self.check_rules(views.rules)
        inputs, choices = faulty_inputs(views), views.choices()
        hidden = _layer(inputs, self._fc1)
        logits = np.split(self._logits(hidden, views, choices), choices.starts[1:-1])
        values = (_layer(hidden, self._fc3) @ self._vf[0] + self._vf[1])[:, 0] * _POINTS_PER_VALUE
        rows = zip(inputs, legal_moves_of(views, choices), logits, values.tolist(), strict=True)
        return [
            Inspection(CLASSIC, cells, moves, None, None, _softmax(own), value if moves else None)
            for cells, moves, own, value in rows
        ]

    def _logits(self, hidden: Floats, views: ViewBatch, choices: Choices) -> Floats:
        """Of the legal moves only, a few of the 1,695."""
        features = _layer(hidden, self._fc2)[choices.owners]
        actions = action_ids(choices.cards, views.hands[choices.owners], views.rules)
        logits: Floats = np.einsum("ij,ij->i", features, self._action_weights[actions])
        logits += self._action_biases[actions]
        logits[omitted_moves(views, choices)] = -np.inf
        return logits


def _layer(inputs: Floats | Bytes, layer: tuple[Floats, Floats]) -> Floats:
    outputs: Floats = inputs.astype(np.float32, copy=False) @ layer[0]
    outputs += layer[1]
    return np.maximum(outputs, 0, out=outputs)


def _softmax(logits: Floats) -> Floats:
    weights: Floats = np.exp(logits - logits.max(initial=-np.inf))
    weights /= weights.sum()
    return weights
