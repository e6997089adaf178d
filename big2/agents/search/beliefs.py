"""Who holds the unseen cards: each card's chances, and whole deals, from a seat's view alone."""

import functools
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

from big2.agents.search.belief_model import BeliefModel
from big2.agents.search.dealing import NUM_RANKS, PLACES, card_chances, draw_deals, holding_chances
from big2.agents.search.tells import encode_tells
from big2.cards import DECK_SIZE, SEATS, card_id, from_bits
from big2.engine.batch import GameBatch
from big2.engine.bits import DECK
from big2.engine.counts import count_cards
from big2.engine.deals import check_seed
from big2.engine.dragons import is_dragon
from big2.engine.hidden import may_hold, sample_hands
from big2.engine.jit import Floats, Ints
from big2.engine.views import ViewBatch
from big2.game import MAX_SAMPLES, GameSequence, View, batch_of_views
from big2.plumbing.arguments import check_count
from big2.plumbing.files import package_file, user_path


class Hunches(NamedTuple):
    """What many views believe about three places: the opponents in turn order, and last any undealt cards."""

    views: ViewBatch
    weights: Floats  # views × places × ranks × holdings
    allowed: Ints  # views × places: the cards that the rules let lie there
    sizes: Ints

    def deal(self, view: int, how_many: int, random: np.random.Generator) -> Ints:
        """The hands now held (how_many × 4) in deals drawn for one view."""
        if not self.views.tables["turns"][view]:  # nothing has been given away, but for who must open
            return sample_hands(self.views.take(np.array([view])), random, how_many)
        # Stratified, so that even a few deals put each 2 and ace in each hand about as often as they should.
        strata = random.permuted(np.tile(np.arange(how_many), (NUM_RANKS, 1)), axis=1).T
        draws = np.ascontiguousarray(strata + random.random(strata.shape)) / how_many
        deals = draw_deals(self.weights[view], self.allowed[view], self.sizes[view], draws)
        seat, players = self.views.seats[view], self.views.rules.players
        hands = np.zeros((how_many, SEATS), np.int64)
        hands[:, seat] = self.views.hands[view]
        hands[:, (seat + np.arange(1, players)) % players] = deals[:, : players - 1]
        if (
            self.views.rules.dragon
        ):  # the game would not have begun; these are rare, so any other deal will do
            dragons = is_dragon(hands | self.views.tables["played"][view]).any(axis=1)
            hands[dragons] = sample_hands(self.views.take(np.array([view])), random, int(dragons.sum()))
        return hands


class Beliefs:
    """A model of the hidden cards, given what everyone has played and passed on. `load_beliefs` gives one."""

    def __init__(self, model: BeliefModel) -> None:
        self._model = model

    def chances(self, view: View) -> dict[str, tuple[float, ...]]:
        """Each unseen card's chance of being in each seat's hand. At a small table, it may be in none."""
        rules, hunches = view.rules, hunches_of(self, batch_of_views(view))
        by_seat = np.zeros((rules.players, DECK_SIZE))
        chances, _ = holding_chances(hunches.weights, hunches.allowed, hunches.sizes)
        by_seat[1:] = card_chances(chances)[0, : rules.players - 1].clip(0, 1)
        by_seat = np.roll(by_seat, view.seat, axis=0)
        unseen = from_bits(np.bitwise_or.reduce(hunches.allowed[0]), rules.suits)
        return {card: tuple(by_seat[:, card_id(card, rules.suits)].tolist()) for card in unseen}

    def sample_games(self, view: View, n: int, seed: int | None = None) -> GameSequence:
        """Like `View.sample_games`, but a deal that the model finds likelier comes up more often."""
        views, random = batch_of_views(view), np.random.default_rng(check_seed(seed))
        hands = hunches_of(self, views).deal(0, check_count(n, "the number of games", MAX_SAMPLES), random)
        return GameSequence(GameBatch.at(views.rules, hands, views.tables.repeat(len(hands)), views.logs))


def load_beliefs(path: str | os.PathLike[str] | None = None) -> Beliefs:
    """The shipped belief model, or one that `big2 train-beliefs` saved."""
    return _shipped() if path is None else Beliefs(BeliefModel(user_path(path)))


def shipped_file() -> Path:
    return package_file("big2.checkpoints", "beliefs.safetensors")


@functools.cache
def _shipped() -> Beliefs:
    return load_beliefs(shipped_file())


def hunches_of(beliefs: Beliefs, views: ViewBatch) -> Hunches:
    weights = beliefs._model.weights(encode_tells(views), views.rules.players)
    return Hunches(views, weights, *certainties(views))


def by_place(views: ViewBatch, by_seat: Ints, undealt: Ints | int) -> Ints:
    """An array by seat (views × 4) as one by place. Under four players there are no undealt cards."""
    players = views.rules.players
    places = np.zeros((len(by_seat), PLACES), np.int64)
    places[:, -1] = undealt
    opponents = (views.seats[:, None] + np.arange(1, players)) % players
    places[:, : players - 1] = np.take_along_axis(by_seat, opponents, axis=1)
    return places


def certainties(views: ViewBatch) -> tuple[Ints, Ints]:
    """The cards that may lie in each place, and how many do (both views × places)."""
    unseen = DECK ^ views.hands ^ np.bitwise_or.reduce(views.tables["played"], axis=1)
    undealt = count_cards(unseen | views.hands) - views.cards_left.sum(axis=1)
    return by_place(views, may_hold(views), unseen), by_place(views, views.cards_left, undealt)
