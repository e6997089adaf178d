"""A share of an update's games, under one set of rules. One thread at a time moves it on."""

from typing import NamedTuple

import numpy as np
from torch import Tensor

from big2.agents.lineup import CALLER, Lineup
from big2.agents.networks.conventions import points_per_reward
from big2.agents.networks.inputs import upload
from big2.agents.playing import play_on
from big2.cards import SEATS
from big2.engine.batch import GameBatch
from big2.engine.jit import Floats, Ints
from big2.engine.picking import pick_sampled
from big2.rules import Rules

from .cast import Cast
from .learner import Learner


class Questions(NamedTuple):
    """Decisions that await the network, already on its device."""

    states: Tensor
    moves: Tensor
    counts: Tensor  # of each decision's moves
    history: Tensor | None
    hands: Tensor | None


class Answers(NamedTuple):
    """What was decided, for each decision."""

    players: Ints  # game * 4 + seat
    picks: Ints  # the move made, counted from the decision's first
    log_probabilities: Floats  # of the moves made
    values: Floats
    move_values: Floats  # of the moves made


class Shard:
    """Every seat learns, apart from those of `opponents`. `first` numbers its first game in the update."""

    def __init__(
        self, rules: Rules, first: int, count: int, opponents: Cast | None, random: np.random.Generator
    ) -> None:
        self._first, self._random = first, random
        self.games = GameBatch.for_practice(rules, count, random)
        self.lineup = opponents.seated(count, random) if opponents else Lineup([], np.full(SEATS, CALLER))
        self._rows = np.arange(count)

    def ask(self, learner: Learner) -> Questions | None:
        """Play on until a learning seat has a choice in every game. None once all are over."""
        self._rows = play_on(self.games, self.lineup, self._rows)
        if not len(self._rows):
            return None
        views = self.games.views(self._rows)
        self._seats, self._choices = views.seats, views.choices()
        encoded = learner.encoder.encode(views, self._choices)
        hands = self._opposing_hands() if learner.sees_hands else None
        arrays = (encoded.states, encoded.moves, self._choices.counts, encoded.history_bits, hands)
        return Questions._make(None if array is None else upload(array, learner.device) for array in arrays)

    def answer(self, log_probabilities: Floats, move_values: Floats, values: Floats) -> Answers:
        """Draw a move for each of the last questions, and make it."""
        rows, starts = self._rows, self._choices.starts
        made = pick_sampled(log_probabilities, starts, self._random.random(len(rows)))
        self.games.play(rows, self._choices.cards[made])
        players = (self._first + rows) * SEATS + self._seats
        return Answers(players, made - starts[:-1], log_probabilities[made], values.copy(), move_values[made])

    def rewards(self) -> Floats:
        """Games × 4."""
        return (self.games.scores() / points_per_reward(self.games.rules)).astype(np.float32)

    def _opposing_hands(self) -> Ints:
        """In turn order; an absent seat's is empty."""
        players, steps = self.games.rules.players, np.arange(1, SEATS)
        seats = np.where(steps < players, (self._seats[:, None] + steps) % players, steps)
        hands: Ints = self.games.hands[self._rows[:, None], seats]
        return hands
