"""`level:1` to `level:5`: a champion, with a beginner's habits at some share of its decisions."""

from typing import NamedTuple

import numpy as np

from big2.agents.base import BatchAgent
from big2.agents.champion import RELEASE_2, Champion
from big2.cards import RANKS
from big2.engine.jit import Ints
from big2.engine.picking import pick_best
from big2.engine.ranking import FLUSH, STRAIGHT
from big2.engine.views import ViewBatch
from big2.errors import AgentError, unknown
from big2.language import phrase, phrase_in
from big2.observations import EXTENDED, MOVES, misfit, move_features
from big2.plumbing.randomness import Randomness
from big2.rules import Rules


class Level(NamedTuple):
    title: str
    summary: str


# The opponents to offer a player, by agent name, from the weakest up.
LEVELS = {
    "level:1": Level(
        phrase_in("level", "Beginner"),
        phrase("Plays its lowest cards, overlooks straights, and sits on its 2s."),
    ),
    "level:2": Level(
        phrase_in("level", "Casual"), phrase("Has a plan now and then, and often breaks it up.")
    ),
    "level:3": Level(phrase_in("level", "Club"), phrase("Plays soundly, with about one slip in a game.")),
    "level:4": Level(phrase_in("level", "Expert"), phrase("Slips about once in two games.")),
    "level:5": Level(phrase_in("level", "Champion"), phrase("The strongest network, playing at a glance.")),
    "search:champion": Level(
        phrase_in("level", "Thinker"), phrase("The champion, working out who holds what before it moves.")
    ),
}
_LAPSES = {"level:1": 1.0, "level:2": 0.62, "level:3": 0.36, "level:4": 0.16, "level:5": 0.0}

_OVERLOOKED = 0.4  # the chance that a beginner sees no straight or flush at a turn
_FEW_CARDS = 5  # with more than these left afterwards, it would rather pass than spend a 2
_CARD_SHED = 1.5  # in ranks
# Each of these outweighs all before it.
_PASS, _SPENDS_TWO, _NOT_SEEN, _SURE_WIN = -20, -40, -80, 200


def _beginners_moves(views: ViewBatch, random: np.random.Generator) -> Ints:
    """It gets rid of its lowest cards, whatever that breaks up. It does see a win that nothing can stop."""
    choices = views.choices()
    features = MOVES.named(move_features(views, choices))
    ranks, left = features["move"]["ranks"], features["rest"]["cards_left"]
    size, lowest_rank = ranks.sum(axis=1), (ranks > 0).argmax(axis=1)
    scores = np.where(size > 0, _CARD_SHED * size - lowest_rank, _PASS)
    scores += _SPENDS_TWO * ((ranks[:, RANKS.index("2")] > 0) & (left > _FEW_CARDS))
    careless = (random.random(len(views.hands)) < _OVERLOOKED)[choices.owners]
    scores += _NOT_SEEN * (careless & np.isin(choices.kinds, (STRAIGHT, FLUSH)))
    scores += _SURE_WIN * (features["move"]["sure_win"].astype(float) + (left == 0))
    return choices.cards[pick_best(scores.astype(np.float32), choices.starts)]


class LevelAgent(BatchAgent):
    """Each decision is the beginner's with the chance `lapses`, and otherwise a champion's."""

    def __init__(self, name: str, lapses: float, seed: int | None) -> None:
        self.name = name
        self._lapses, self._latest, self._released = lapses, Champion(), Champion(RELEASE_2)
        self._randomness = Randomness(seed)

    def reseed(self, generator: np.random.Generator) -> None:
        self._randomness = Randomness(generator)

    def check_rules(self, rules: Rules) -> None:
        self._champion(rules).check_rules(rules)

    def _champion(self, rules: Rules) -> Champion:
        """People know themselves by the lower levels, so those keep release 2's networks where they fit."""
        return self._released if self._lapses and not misfit(EXTENDED, rules) else self._latest

    def choose_batch(self, views: ViewBatch) -> Ints:
        cards, random = np.empty(len(views.hands), np.int64), self._randomness.generator
        lapsed = random.random(len(cards)) < self._lapses
        cards[lapsed] = _beginners_moves(views.take(np.flatnonzero(lapsed)), random)
        cards[~lapsed] = self._champion(views.rules).choose_batch(views.take(np.flatnonzero(~lapsed)))
        return cards


def load_level(name: str, seed: int | None = None) -> LevelAgent:
    if name not in _LAPSES:
        raise AgentError(unknown("level", name, _LAPSES))
    return LevelAgent(name, _LAPSES[name], seed)
